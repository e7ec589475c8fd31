import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { createScriptedModel } from "../server/model.js";
import { cutShort, resumeThread } from "./resume.js";
import { connect, getHistoryPath, readHistory, startServer, verifyHistory } from "./support.js";

test.each([
  { position: "inside a character", keep: (bytes) => bytes.indexOf("✓") + 1, items: 0 },
  { position: "inside the turn's end", keep: (bytes) => bytes.length - 20, items: 2 },
  { position: "before its line break", keep: (bytes) => bytes.length - 1, items: 2 },
])("a last line that is truncated $position is ignored", async ({ keep, items }) => {
  const server = startServer({ model: createScriptedModel([{ say: "Done.", outcome: "final_answer" }]) });
  const { startThread, runTurn } = await connect(server.openTransport());
  const [home, threadId] = [server.home, await startThread()];
  const { id } = await runTurn(threadId, "test ✓");
  const file = getHistoryPath(home, threadId);
  truncateSync(file, keep(Buffer.from(readHistory(home, threadId))));

  expect(await resumeThread({ home, threadId })).toMatchObject([
    { turn: { id, ...cutShort }, items: { length: items } },
  ]);
  expect(await verifyHistory(file)).toEqual([]);
});

test("a turn that is still running is not marked cutShort, and closing the server ends it", async () => {
  const server = startServer({ model: createScriptedModel([{ say: "Hm" }, "hang"]) });
  const { client, startThread } = await connect(server.openTransport());
  const threadId = await startThread();
  const writing = client.until("item/agentMessage/delta");
  const { turn } = await client.request("turn/start", { threadId, text: "go" });
  await writing;
  expect((await client.request("thread/resume", { threadId })).turns[0].turn).toEqual(turn);
  await expect(client.request("turn/start", { threadId, text: "again" })).rejects.toThrow("already running");

  await server.close();
  const [resumed] = await resumeThread({ home: server.home, threadId });
  expect(resumed.turn).toEqual({ id: turn.id, status: "interrupted" });
  expect(resumed.items[1]).toMatchObject({ text: "Hm", outcome: "interrupted" });
});

test("only a stored thread can be resumed", async () => {
  const { client, startThread } = await connect(startServer().openTransport());
  const threadId = `../threads/${await startThread()}`;
  await expect(client.request("thread/resume", { threadId })).rejects.toThrow(`There is no thread ${threadId}.`);
});

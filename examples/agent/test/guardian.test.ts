import { expect, test } from "vitest";
import { spawnTransport } from "../../../generated/typescript/node.js";
import { createScriptedModel } from "../server/model.js";
import {
  bundleServer,
  connect,
  getHistoryPath,
  verifyHistory,
  createHome,
  startServer,
  readHistory,
} from "./support.js";

const warningText = /guardian|in a row/i;

test("three denials in a row give one warning, which does not survive a restart", async () => {
  const [main, home] = [await bundleServer(), createHome()];
  const before = await connect(spawnTransport(process.execPath, [main, home]));
  const threadId = await before.startThread();
  const turn = await before.runTurn(threadId, "clean up");
  await before.client.close();

  const message = "Automatic review denied 3 commands in a row, the last because it asks for administrator rights.";
  expect(before.getParams("guardianWarning")).toEqual([{ threadId, message }]);
  // The turn's id is the `Event.id` of the warning.
  expect(turn.id).not.toBe(threadId);
  expect(before.received.filter(({ method }) => method !== "heartbeat").slice(-2)).toMatchObject([
    { method: "guardianWarning" },
    { method: "turn/completed", params: { turn: { id: turn.id, status: "interrupted" } } },
  ]);

  expect(readHistory(home, threadId)).toContain(`"id":"${turn.id}","payload":{"type":"turn_complete"`);
  expect(readHistory(home, threadId)).not.toMatch(warningText);
  expect(await verifyHistory(getHistoryPath(home, threadId))).toEqual([]);

  const after = await connect(spawnTransport(process.execPath, [main, home]));
  const resumed = await after.client.request("thread/resume", { threadId });
  const declined = { type: "commandExecution", status: "declined" };
  expect(resumed.turns).toMatchObject([
    { turn, items: [{ type: "userMessage" }, { type: "agentMessage" }, declined, declined, declined] },
  ]);
  expect(await after.runTurn(threadId, "hello")).toMatchObject({ status: "completed" });
  const resumedAgain = await after.client.request("thread/resume", { threadId });
  expect(resumedAgain.turns).toHaveLength(2);
  expect(JSON.stringify([resumed, after.received, resumedAgain])).not.toMatch(warningText);
});

test.each([
  { commands: ["sudo a", "sudo b"], ran: [], status: "completed", warnings: 0 },
  { commands: ["sudo a", "sudo b", "ls", "sudo c"], ran: ["ls"], status: "completed", warnings: 0 },
  { commands: ["sudo a", "sudo b", "sudo c", "sudo d", "ls"], ran: [], status: "interrupted", warnings: 1 },
])("$commands ends $status", async ({ commands, ...expected }) => {
  const ran = [];
  const server = startServer({
    model: createScriptedModel(commands.map((run) => ({ run }))),
    runCommand: async (command) => ({ output: String(ran.push(command)), exitCode: 0 }),
  });
  const { startThread, runTurn, getParams } = await connect(server.openTransport());
  const { status } = await runTurn(await startThread(), "go");
  expect({ ran, status, warnings: getParams("guardianWarning").length }).toEqual(expected);
});

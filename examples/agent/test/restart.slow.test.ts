import { once } from "node:events";
import { expect, test } from "vitest";
import { spawnTransport } from "../../../generated/typescript/node.js";
import { cutShort, resumeThread } from "./resume.js";
import { bundleServer, connect, createHome, getHistoryPath, readHistory, verifyHistory } from "./support.js";

const killer = new URL("restart-killer.js", import.meta.url).href;
const completeTurn = [
  { type: "userMessage", text: "test ✓" },
  { type: "agentMessage", text: "I will run the tests.", outcome: "commentary" },
  { type: "commandExecution", command: "npm test", status: "completed" },
  { type: "agentMessage", text: "That is all.", outcome: "finalAnswer" },
];

/** Runs a turn in a process that is killed after `writes` writes, unless the turn has fewer. */
async function runUntilKilled(main, writes) {
  const home = createHome();
  const env = { ...process.env, KILL_AFTER_WRITE: String(writes) };
  const transport = spawnTransport(process.execPath, ["--import", killer, main, home], { env });
  const exited = once(transport.process, "exit");
  const { client, startThread, runTurn, getParams } = await connect(transport, { cut: true });
  const threadId = await startThread();
  await runTurn(threadId, "test ✓").catch((error) => expect(error.name).toBe("ConnectionClosedError"));
  await client.close();
  const [, signal] = await exited;
  return { home, threadId, getParams, killed: signal === "SIGKILL" };
}

test("after kill -9 at each write of a turn, resume is consistent and marks the turn cutShort", async () => {
  const main = await bundleServer();
  const files = [];
  const lineCounts = new Set();
  for (let writes = 1; ; writes++) {
    const run = await runUntilKilled(main, writes);
    if (!run.killed) break;
    const stored = readHistory(run.home, run.threadId);
    const lines = stored.split("\n").length - 1;
    const [{ turn, items }, ...others] = await resumeThread(run);

    expect(others).toEqual([]);
    expect(items).toMatchObject(completeTurn.slice(0, lines - 1));
    // Each item that the client received as completed is in the history.
    const completedItems = run.getParams("item/completed").map(({ item }) => item);
    expect(items.slice(0, completedItems.length)).toEqual(completedItems);
    if (stored.includes("turn_complete")) expect(turn).toEqual({ id: turn.id, status: "completed" });
    else expect(turn).toEqual({ id: turn.id, ...cutShort });
    for (const params of run.getParams("turn/completed")) expect(turn).toEqual(params.turn);
    lineCounts.add(lines);
    files.push(getHistoryPath(run.home, run.threadId));
  }
  expect([...lineCounts]).toEqual([1, 2, 3, 4, 5, 6]);
  expect(await verifyHistory(...files)).toEqual([]);
});

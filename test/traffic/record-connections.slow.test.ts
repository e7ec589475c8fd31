import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { runCli, readFiles, createTempDirectory, startCli } from "../support/cli.js";
import { isRunning, killAfterTest, launchers, serverFiles } from "../support/processes.js";

const getRecordArgs = (command, ...options) => ["record", "--no-mask", "-o", "t.jsonl", ...options, "--", ...command];
const formatMessage = (method) => `${JSON.stringify({ method })}\n`;

/** The method of the first message in each file of `cwd`. */
const readMethods = (cwd) =>
  Object.fromEntries(Object.entries(readFiles(cwd)).map(([path, text]) => [path, /"method":"(\w+)"/.exec(text)?.[1]]));

/** Starts `record`, and resolves when it has recorded one message. */
async function openConnection(cwd, method, ...options) {
  const child = startCli(getRecordArgs(["cat"], ...options), { cwd });
  onTestFinished(() => void child.kill());
  child.stdin.write(formatMessage(method));
  await once(child.stdout, "data");
  return child;
}

async function closeConnection(child) {
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
}

test("each later connection gets the next number, which stderr names", async () => {
  const cwd = createTempDirectory();
  const results = [];
  for (const method of ["a", "b", "c"]) {
    results.push(await runCli(getRecordArgs(["cat"]), { cwd, input: formatMessage(method) }));
  }
  expect(results).toMatchObject([
    { status: 0, stderr: "" },
    { status: 0, stderr: expect.stringContaining("Recording to t.2.jsonl.") },
    { status: 0, stderr: expect.stringContaining("Recording to t.3.jsonl.") },
  ]);
  expect(readMethods(cwd)).toEqual({ "t.jsonl": "a", "t.2.jsonl": "b", "t.3.jsonl": "c" });
});

test.each([[[]], [["--force"]]])("connections that start at once get a file each, with %j", async (options) => {
  const cwd = createTempDirectory();
  const children = await Promise.all(["a", "b", "c"].map((method) => openConnection(cwd, method, ...options)));
  await Promise.all(children.map(closeConnection));
  const methods = readMethods(cwd);
  expect(Object.keys(methods)).toEqual(["t.2.jsonl", "t.3.jsonl", "t.jsonl"]);
  expect(Object.values(methods).toSorted()).toEqual(["a", "b", "c"]);
});

test("--force replaces the trace of a killed record, and removes its lock", async () => {
  const cwd = createTempDirectory();
  const killed = await openConnection(cwd, "a", "--force");
  killed.kill("SIGKILL");
  await once(killed, "exit");
  await closeConnection(await openConnection(cwd, "b", "--force"));
  expect(readMethods(cwd)).toEqual({ "t.jsonl": "b" });
});

test.each([
  ["SIGKILL", "no launcher"],
  ["SIGKILL", "a launcher that ignores SIGTERM"],
  ["SIGKILL", "a launcher that detaches it with an empty environment"],
  ["SIGTERM", "a shell that does not forward signals"],
  ["SIGTERM", "a launcher that detaches it with an empty environment"],
])("%s to record leaves no server behind %s", async (signal, launcherName) => {
  const child = startCli(getRecordArgs(launchers[launcherName]), { cwd: createTempDirectory(serverFiles) });
  const pid = Number(await once(child.stdout, "data"));
  killAfterTest(pid);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
  await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
});

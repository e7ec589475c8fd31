import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { launcher, runCli, readFiles, createTempDirectory, startCli } from "../support/cli.js";
import { echo, getRecordArgs, getTraceMode, readSentBy, readTrace } from "./record-support.js";

test("a paused reader applies backpressure, and an oversized line is forwarded but not recorded", async () => {
  const cwd = createTempDirectory();
  const child = startCli(getRecordArgs(echo), { cwd });
  const bytes = Buffer.concat([Buffer.alloc(65 * 2 ** 20, "x"), Buffer.from("\n{}\n")]);
  child.stdin.end(bytes);
  await once(child.stdout, "readable");
  await setTimeout(700);
  expect(child.stdin.writableLength).toBeGreaterThan(0);
  expect((await buffer(child.stdout)).equals(bytes)).toBe(true);
  expect(readSentBy("server", cwd)).toEqual([expect.stringContaining("over the limit of 64 MB"), {}]);
});

test("a slow client gets all that the server wrote before it exited", async () => {
  const child = startCli(getRecordArgs("process.stdout.write('x'.repeat(4e5))"), { cwd: createTempDirectory() });
  await once(child.stdout, "readable");
  child.stdout.on("readable", () => {});
  await setTimeout(500);
  expect((await buffer(child.stdout)).length).toBe(4e5);
});

test.each([
  ["process.exit(7)", [7, null]],
  ["process.kill(process.pid, 'SIGTERM')", [null, "SIGTERM"]],
  ["process.kill(process.pid, 'SIGKILL')", [null, "SIGKILL"]],
  [
    "child_process.spawn(process.execPath, ['-e', 'setTimeout(() => {}, 5000)'], { stdio: [0, 1, 'ignore'] }); process.exit(3)",
    [3, null],
  ],
])("it exits with the server's status, while the client's stream is open: %s", async (script, expected) => {
  expect(await once(startCli(getRecordArgs(script), { cwd: createTempDirectory() }), "exit")).toEqual(expected);
});

test.each(["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1"])("%s reaches the server", async (signal) => {
  const script = `process.on("${signal}", () => process.exit(9)); console.log("{}"); process.stdin.resume()`;
  const child = startCli(getRecordArgs(script), { cwd: createTempDirectory() });
  await once(child.stdout, "data");
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([9, null]);
});

test("each side finds a stream closed when the other closes it", async () => {
  const closedByServer = startCli(getRecordArgs("fs.closeSync(1); process.stdin.resume()"), {
    cwd: createTempDirectory(),
  });
  expect(await text(closedByServer.stdout)).toBe("");
  closedByServer.stdin.end();
  const script =
    "process.stdout.on('error', () => process.exit(5)); setInterval(() => process.stdout.write('{}\\n'), 5)";
  const closedByClient = startCli(getRecordArgs(script), { cwd: createTempDirectory() });
  closedByClient.stdout.destroy();
  expect(await Promise.all([once(closedByServer, "exit"), once(closedByClient, "exit")])).toEqual([
    [0, null],
    [5, null],
  ]);
});

test("--force makes a private file, and never writes through a link", async () => {
  const [plain, linked, dangling] = [
    createTempDirectory({ "t.jsonl": "old" }),
    createTempDirectory({ target: "old" }),
    createTempDirectory(),
  ];
  chmodSync(join(plain, "t.jsonl"), 0o666);
  for (const cwd of [linked, dangling]) symlinkSync("target", join(cwd, "t.jsonl"));
  for (const cwd of [plain, linked, dangling]) {
    expect((await runCli(getRecordArgs(echo), { cwd })).stderr).toContain("Recording to t.2.jsonl.");
    await runCli(getRecordArgs(echo, "--force"), { cwd, input: "{}\n" });
    expect([readSentBy("server", cwd), getTraceMode(cwd)]).toEqual([[{}], 0o600]);
  }
  expect([readFiles(linked).target, readdirSync(dangling)]).toEqual(["old", ["t.2.jsonl", "t.jsonl"]]);
});

test("a trace that cannot grow is reported once, and the connection continues", () => {
  const input = '{"method":"a"}\n'.repeat(500);
  const args = ["-c", 'ulimit -f 1; exec "$@"', "sh", process.execPath, launcher, ...getRecordArgs(echo)];
  const { status, stdout, stderr } = spawnSync("sh", args, { cwd: createTempDirectory(), input, encoding: "utf8" });
  expect([status, stdout, stderr]).toEqual([2, input, expect.stringMatching(/^protocol: Cannot write the trace.*\n$/)]);
});

test("never-close keeps it running after the server exits, until a signal arrives", async () => {
  const child = startCli(getRecordArgs(echo, "--fault", "never-close"), { cwd: createTempDirectory() });
  child.stdin.end("{}\n");
  await once(child.stdout, "data");
  await setTimeout(500);
  expect([child.exitCode, child.stdout.readableEnded]).toEqual([null, false]);
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
});

test("part of a line is passed on at once, and a line that arrived survives SIGKILL", async () => {
  const cwd = createTempDirectory();
  const child = startCli(getRecordArgs(echo), { cwd });
  const bytes = Buffer.from('{"a":"é"}\n');
  for (const part of [bytes.subarray(0, 7), bytes.subarray(7)]) {
    child.stdin.write(part);
    expect(await once(child.stdout, "data")).toEqual([part]);
  }
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(readTrace(cwd).map(({ message }) => message)).toEqual([{ a: "é" }, { a: "é" }]);
});

test("faults combine, and the trace shows what the client received", async () => {
  const cwd = createTempDirectory();
  const args = getRecordArgs(echo, "--fault", "delay:slow:300", "--fault", "unknown");
  const { status, stdout } = await runCli(args, { cwd, input: '{"method":"slow"}\n{"method":"fast"}\n' });
  const received = stdout.match(/.+/g).map((line) => JSON.parse(line));
  expect(received).toEqual(["fast", "slow"].map((method) => ({ method, fieldFromTheFuture: "unknown" })));
  expect([status, readSentBy("server", cwd)]).toEqual([0, received]);
});

test("the kill fault makes it exit on SIGKILL", async () => {
  const child = startCli(getRecordArgs(echo, "--fault", "kill:2"), { cwd: createTempDirectory() });
  child.stdin.write("{}\n");
  expect(await Promise.all([text(child.stdout), once(child, "exit")])).toEqual(["{}\n", [null, "SIGKILL"]]);
});

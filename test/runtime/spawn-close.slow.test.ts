import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { spawnTransport } from "../../src/runtime/stdio.js";
import { launcher, root, createTempDirectory } from "../support/cli.js";
import { isRunning, killAfterTest, launchers, serverFiles } from "../support/processes.js";

const pollOptions = { timeout: 30_000 };

/** Starts a command whose first line of output is a pid. */
async function startServer([command, ...args]) {
  const cwd = createTempDirectory(serverFiles);
  const transport = spawnTransport(command, args, { cwd, stderr: "ignore" });
  const [firstMessage, closed] = [Promise.withResolvers(), Promise.withResolvers()];
  transport.listen({ message: firstMessage.resolve, closed: closed.resolve });
  const pid = Number(await firstMessage.promise);
  killAfterTest(pid);
  return { transport, pid, closed: closed.promise, readEvents: () => readFileSync(join(cwd, "events.log"), "utf8") };
}

const record = (command) => [process.execPath, launcher, "record", "--no-mask", "-o", "t.jsonl", "--", ...command];

test.each([
  ...Object.entries(launchers),
  ["record", record(launchers["no launcher"])],
  ["record and a shell", record(launchers["a shell that does not forward signals"])],
])("close ends the input, then sends SIGTERM, then SIGKILL, behind %s", async (_, command) => {
  const { transport, pid, closed, readEvents } = await startServer(command);
  transport.close();
  await closed;
  expect(isRunning(pid)).toBe(false);
  expect(readEvents()).toMatch(/^end\n(SIGTERM\n)+$/);
});

test.each(Object.entries(launchers))("destroy kills the server behind %s", async (_, command) => {
  const { transport, pid } = await startServer(command);
  transport.destroy();
  await expect.poll(() => isRunning(pid), pollOptions).toBe(false);
});

test("a server that exits within timeoutMs gets no signal", async () => {
  const script = 'console.log(process.pid); process.stdin.on("end", () => setTimeout(() => {}, 3000)).resume()';
  const { transport, closed } = await startServer([process.execPath, "-e", script]);
  transport.close({ timeoutMs: Infinity });
  expect([await closed, transport.process.exitCode]).toEqual([undefined, 0]);
});

test("a server whose launcher was killed is terminated, and no other server is", async () => {
  const command = launchers["a shell that does not forward signals"];
  const [orphan, other] = await Promise.all([startServer(command), startServer(command)]);
  orphan.transport.process.kill("SIGKILL");
  expect((await orphan.closed).message).toBe("sh was ended by SIGKILL.");
  await expect.poll(() => isRunning(orphan.pid), pollOptions).toBe(false);
  expect(isRunning(other.pid)).toBe(true);
});

test("a daemon outlives a server that exits by itself", async () => {
  const script = `const daemon = child_process.spawn("sleep", ["120"], { detached: true, stdio: "ignore" });
    daemon.unref(); console.log(daemon.pid); process.stdin.resume()`;
  const { transport, pid, closed } = await startServer([process.execPath, "-e", script]);
  transport.close({ timeoutMs: 60_000 });
  expect([await closed, isRunning(pid)]).toEqual([undefined, true]);
});

test("Ctrl-C, which signals the client's process group, ends the server", async () => {
  const cwd = createTempDirectory(serverFiles);
  const [command, ...args] = launchers["a shell that does not forward signals"];
  const contents = `import { spawnTransport } from "./src/runtime/stdio.ts";
    spawnTransport(${JSON.stringify(command)}, ${JSON.stringify(args)}).listen({ message: console.log, closed() {} });`;
  buildSync({ stdin: { contents, resolveDir: root }, bundle: true, format: "esm", outfile: join(cwd, "client.mjs") });
  const client = spawn(process.execPath, ["client.mjs"], { cwd, detached: true });
  const pid = Number(await once(client.stdout, "data"));
  killAfterTest(pid);
  process.kill(-client.pid, "SIGINT");
  await expect.poll(() => isRunning(pid), pollOptions).toBe(false);
});

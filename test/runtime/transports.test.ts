import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { PassThrough, Writable } from "node:stream";
import { setImmediate as tick, setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { inProcess } from "../../src/runtime/in-process.js";
import { spawnTransport } from "../../src/runtime/stdio.js";
import { streamTransport } from "../../src/runtime/streams.js";
import { isOverByteLimit, MessageTooLargeError } from "../../src/runtime/transport.js";
import { webSocketTransport } from "../../src/runtime/web-socket.js";
import { root, createTempDirectory } from "../support/cli.js";

/** Returns everything that `transport` delivers. It waits briefly after the end, to detect later calls. */
async function collectCalls(transport) {
  const calls = [];
  await new Promise((resolve) => {
    const closed = (error) => resolve(calls.push({ closed: error?.message }));
    transport.listen({ message: (text) => calls.push(text), closed });
  });
  await sleep(2);
  return calls;
}

const cleanClose = { closed: undefined };
const createTooLargeClose = (limit) => ({
  closed: `An incoming message exceeds maxMessageBytes (${limit} bytes). Raise that option of the transport, or send less.`,
});

function createStreamPair(options) {
  const [toRemote, toLocal] = [new PassThrough(), new PassThrough()];
  return [streamTransport(toLocal, toRemote, options), streamTransport(toRemote, toLocal, options)];
}

async function createSocketPair(options) {
  const server = createServer({ allowHalfOpen: true }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const local = connect(server.address().port, "127.0.0.1");
  const [remote] = await once(server, "connection");
  return [local, remote].map((socket) => streamTransport(socket, socket, options));
}

/** Returns both ends of a WebSocket. The local end is still connecting. */
async function openWebSockets(serverOptions = {}) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0, ...serverOptions });
  await once(server, "listening");
  onTestFinished(() => server.close());
  const local = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  return { local, remote: once(server, "connection").then(([socket]) => socket) };
}

async function createWebSocketPair(options) {
  const { local, remote } = await openWebSockets();
  const ends = [webSocketTransport(local, options), webSocketTransport(await remote, options)];
  await once(local, "open");
  return ends;
}

describe.each([
  ["in process", inProcess],
  ["streams", createStreamPair],
  ["a socket", createSocketPair],
  ["a WebSocket", createWebSocketPair],
])("%s", (_, createPair) => {
  test("delivers, in order, description was sent before close and before listen", async () => {
    const [local, remote] = await createPair();
    const texts = Array.from({ length: 3000 }, (_, index) => `"${index} 世界 🙂"`);
    for (const text of texts) local.send(text);
    local.close();
    local.close();
    local.send('"late"');
    await sleep(10);
    expect(await Promise.all([collectCalls(remote), collectCalls(local)])).toEqual([
      [...texts, cleanClose],
      [cleanClose],
    ]);
  });

  test("throws for a message over maxMessageBytes, and stays open", async () => {
    const [local, remote] = await createPair({ maxMessageBytes: 8 });
    expect(() => local.send('"世界a"')).toThrow(MessageTooLargeError);
    local.send('"世界"');
    local.close();
    expect(await collectCalls(remote)).toEqual(['"世界"', cleanClose]);
  });

  const text = `"${"x".repeat(100_000)}"`;

  /** Sends until a send stays unresolved. */
  async function sendUntilBlocked(transport) {
    for (let count = 1; count < 1000; count++) {
      const wait = transport.send(text);
      if (wait && (await Promise.race([wait, sleep(50, "stuck")]))) return { count, wait };
    }
    throw new Error("The transport accepted 100 MB without backpressure.");
  }

  test("applies backpressure while the receiver is paused, and loses nothing", async () => {
    const [local, remote] = await createPair();
    const calls = collectCalls(remote);
    remote.pause();
    const { count, wait } = await sendUntilBlocked(local);
    remote.resume();
    await wait;
    local.close();
    expect((await calls).map((call) => call === text || call)).toEqual([...Array(count).fill(true), cleanClose]);
  });

  test("releases a waiting sender when the connection ends", async () => {
    const [local, remote] = await createPair();
    const { wait } = await sendUntilBlocked(local);
    local.destroy();
    await wait;
    expect(await collectCalls(local)).toEqual([cleanClose]);
    remote.destroy();
  });
});

test("exceeds counts as UTF-8 does", async () => {
  const matchesByteLength = (text, limit) => isOverByteLimit(text, limit) === Buffer.byteLength(text) > limit;
  await fc.assert(fc.property(fc.string({ unit: "binary" }), fc.nat(40), matchesByteLength), {
    seed: 1,
    numRuns: 1000,
  });
});

describe("lines", () => {
  function startReader(options) {
    const input = new PassThrough();
    return { input, calls: collectCalls(streamTransport(input, new PassThrough(), options)) };
  }

  test("are the same for every chunk size", async () => {
    const bytes = Buffer.from('\ufeff"é世🙂"\r\n\r\n \n"a\u2028b"\n"last"');
    for (let size = 1; size <= bytes.length; size++) {
      const { input, calls } = startReader({ maxMessageBytes: 14 });
      for (let offset = 0; offset < bytes.length; offset += size)
        await tick(input.write(bytes.subarray(offset, offset + size)));
      input.end();
      expect(await calls).toEqual(['"é世🙂"', '"a\u2028b"', '"last"', cleanClose]);
    }
  });

  test.each([
    ["whole", ['1\n"世界世"\n2\n']],
    ["that never ends", ['1\n"世', "界", "世"]],
  ])("over the limit end the connection: one %s", async (_, chunks) => {
    const { input, calls } = startReader({ maxMessageBytes: 8 });
    for (const chunk of chunks) await tick(input.write(chunk));
    expect(await calls).toEqual(["1", createTooLargeClose(8)]);
  });

  test.each([
    [new Error("Unplugged."), "Unplugged."],
    [undefined, "The input was closed before its end."],
  ])("end with an error when the input is destroyed with %s", async (error, closed) => {
    const { input, calls } = startReader();
    input.destroy(error);
    expect(await calls).toEqual([{ closed }]);
  });

  test("end at once on an input that has already ended", async () => {
    const input = new PassThrough().end().resume();
    await once(input, "close");
    expect(await collectCalls(streamTransport(input, new PassThrough()))).toEqual([
      { closed: "The stream was already closed." },
    ]);
  });

  test("of one tick share a write, but the first does not wait", async () => {
    const writes = [];
    const output = new Writable({ write: (chunk, _, done) => done(void writes.push(String(chunk))) });
    const transport = streamTransport(new PassThrough(), output);
    for (const text of ["1", "[\n2]", "3"]) transport.send(text);
    expect(writes).toEqual(["1\n"]);
    await tick();
    expect(writes).toEqual(["1\n", "[ 2]\n3\n"]);
  });
});

describe("a child process", () => {
  const spawnNode = (script, options) => spawnTransport(process.execPath, ["-e", script], options);
  const createExitClose = (description) => ({ closed: `${process.execPath} ${description}.` });
  const keepRunning = "setInterval(() => {}, 1000);";

  test.each([
    ["process.stdout.write('1')", cleanClose],
    ["console.log(1); process.exitCode = 3", createExitClose("exited with status 3")],
    ["console.log(1); process.kill(process.pid, 'SIGKILL')", createExitClose("was ended by SIGKILL")],
    [`fs.writeSync(1, '1\\n'); fs.closeSync(1); ${keepRunning}`, createExitClose("closed its standard output")],
    [`console.log(1); process.stdout.write('x'.repeat(99)); ${keepRunning}`, createTooLargeClose(50)],
  ])("%s", async (script, expected) => {
    const transport = spawnNode(script, { maxMessageBytes: 50 });
    const exited = once(transport.process, "exit");
    expect(await collectCalls(transport)).toEqual(["1", expected]);
    await exited;
  });

  test("that cannot start", async () => {
    const missing = join(createTempDirectory(), "missing");
    const transport = spawnTransport(missing);
    transport.send("1");
    expect(await collectCalls(transport)).toEqual([{ closed: expect.stringMatching(/could not be started.*ENOENT/) }]);
  });

  test("that closes its input", async () => {
    const transport = spawnNode(`fs.closeSync(0); ${keepRunning}`);
    const sending = setInterval(() => transport.send("1"), 10);
    onTestFinished(() => clearInterval(sending));
    expect(await collectCalls(transport)).toEqual([createExitClose("closed its standard input")]);
  });

  test("that dies while its own child holds the output open", async () => {
    const transport =
      spawnNode(`child_process.spawn(process.execPath, ["-e", "setInterval(() => process.stdout.write(' '), 20)"],
      { stdio: ["ignore", 1, "ignore"] }); process.exit(4)`);
    expect(await collectCalls(transport)).toEqual([createExitClose("exited with status 4")]);
  });

  test("that ignores close is ended by destroy", async () => {
    const transport = spawnNode(keepRunning);
    transport.close();
    transport.destroy();
    expect(await once(transport.process, "exit")).toEqual([null, "SIGKILL"]);
    expect(await collectCalls(transport)).toEqual([cleanClose]);
  });

  function spawnEchoServer(onMessage) {
    const outfile = join(createTempDirectory(), "server.mjs");
    const contents = `import { stdioTransport } from "./src/runtime/stdio.ts";
      const transport = stdioTransport();
      transport.listen({ message(text) { transport.send(text); transport.send(text); ${onMessage} }, closed() {} });`;
    buildSync({ stdin: { contents, resolveDir: root }, bundle: true, format: "esm", outfile });
    return spawnTransport(process.execPath, [outfile]);
  }

  test.each(["transport.close()", "process.exit()"])("on stdioTransport sends all before %s", async (lastStatement) => {
    const transport = spawnEchoServer(lastStatement);
    transport.send("1");
    expect(await collectCalls(transport)).toEqual(["1", "1", cleanClose]);
  });

  test("on stdioTransport responds in full, then exits, when its input ends", async () => {
    const transport = spawnEchoServer("");
    const text = `"${"世".repeat(1_000_000)}"`;
    transport.send(text);
    transport.close();
    expect((await collectCalls(transport)).map((call) => call === text || call)).toEqual([true, true, cleanClose]);
  });
});

describe("a WebSocket", () => {
  test("that is still connecting sends its queued messages, then closes", async () => {
    const { local, remote } = await openWebSockets();
    const transport = webSocketTransport(local);
    transport.send("1");
    transport.close();
    expect(await collectCalls(webSocketTransport(await remote))).toEqual(["1", cleanClose]);
  });

  test.each([
    ["a binary frame", (remote) => remote.send(Buffer.from("世"), () => remote.close()), ["世", cleanClose]],
    ["an oversized frame", (remote) => remote.send("世界世"), [createTooLargeClose(8)]],
    [
      "an error code",
      (remote) => remote.close(1011, "Broken."),
      [{ closed: "The WebSocket closed with code 1011: Broken." }],
    ],
    ["no close frame", (remote) => remote.terminate(), [{ closed: "The WebSocket closed with code 1006." }]],
  ])("that gets %s", async (_, action, expected) => {
    const { local, remote } = await openWebSockets();
    const calls = collectCalls(webSocketTransport(local, { maxMessageBytes: 8 }));
    await once(local, "open");
    action(await remote);
    expect(await calls).toEqual(expected);
  });

  test("whose handshake is rejected reports the status", async () => {
    const { local } = await openWebSockets({ verifyClient: () => false });
    expect(await collectCalls(webSocketTransport(local))).toEqual([{ closed: expect.stringContaining("401") }]);
  });
});

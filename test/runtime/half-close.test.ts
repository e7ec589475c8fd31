import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { generateProject } from "../support/project.js";
import { flushEvents, rejectOnAbort, startServer } from "./raw-peer.js";

const definition = `
  wire: { jsonrpc: false }
  generate: { targets: [typescript] }
  serverNotifications:
    progress: {}
  clientRequests:
    work: {}
  serverRequests:
    roots: { wait: block }
`;
let api, streamTransport;
beforeAll(async () => {
  const { module, dir } = await generateProject(definition);
  api = module;
  ({ streamTransport } = await import(join(dir, "generated/typescript/node.ts")));
}, 60_000);

const formatRequests = (count) => Array.from({ length: count }, (_, id) => `{"id":${id},"method":"work"}`).join("\n");
const readMessages = async (stream) =>
  (await text(stream))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Sends `requestCount` requests to a server, and then ends its input. */
function sendAndEnd(work, options = {}, requestCount = 1) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const connection = startServer(api, { work }, options).server.accept(streamTransport(input, output));
  input.end(formatRequests(requestCount));
  return { connection, output };
}

test("responses and notifications are written after the input ends", async () => {
  const { connection, output } = sendAndEnd(async (_, context) => {
    await sleep(20, undefined, { signal: context.signal });
    await context.connection.notify("progress");
    return "done";
  });
  expect(await readMessages(output)).toEqual([{ method: "progress" }, { id: 0, result: "done" }]);
  expect(await connection.closed).toBeUndefined();
});

test("requests that backpressure has queued get their responses too", async () => {
  const { output } = sendAndEnd(() => "x".repeat(10_000), {}, 200);
  await sleep(20);
  expect((await readMessages(output)).map(({ id }) => id)).toEqual([...Array(200).keys()]);
});

test("requests to the client reject once its input has ended, so that their handler can respond", async () => {
  const { output } = sendAndEnd(async (_, { connection }) => {
    const requestRoots = () => connection.request("roots").catch(({ name }) => name);
    return [await requestRoots(), await requestRoots()];
  });
  expect((await readMessages(output)).at(-1).result).toEqual(["ConnectionClosedError", "ConnectionClosedError"]);
});

test("drainTimeoutMs aborts the signals, and a handler that continues still has its result written", async () => {
  const work = (_, { id, signal }) =>
    id === 0 ? rejectOnAbort(signal) : once(signal, "abort").then(() => sleep(5, "late"));
  const { output } = sendAndEnd(work, { drainTimeoutMs: 1 }, 2);
  expect(await readMessages(output)).toEqual([
    { id: 0, error: { code: -32603, message: expect.stringContaining("drainTimeoutMs") } },
    { id: 1, result: "late" },
  ]);
});

test("the connection ends when its output closes during the wait", async () => {
  let signal;
  const { connection, output } = sendAndEnd((_, context) => new Promise(() => (signal = context.signal)));
  await flushEvents();
  expect(signal.aborted).toBe(false);
  output.destroy();
  expect([await connection.closed, signal.aborted]).toEqual([undefined, true]);
});

test("a TCP socket with default options gets its response after it ends its output", async () => {
  const { server } = startServer(api, { work: () => sleep(20, "done") });
  const listener = createServer((socket) => server.accept(streamTransport(socket, socket))).listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  const socket = connect(listener.address().port, "127.0.0.1").end(formatRequests(1));
  expect(await readMessages(socket)).toEqual([{ id: 0, result: "done" }]);
});

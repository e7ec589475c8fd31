import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { writeFiles } from "../support/cli.js";
import { generateProject } from "../support/project.js";
import { flushEvents, startServer } from "./raw-peer.js";

const withdrawal = "withdrawnBy: { message: resolved, id: params.requestId }";
const definition = `
  wire: { jsonrpc: false, optIn: { request: hello, path: params.beta } }
  generate: { targets: [typescript] }
  scopes: { thread: params.threadId }
  events:
    progressed: { payload: { step: integer }, persistence: durable, projection: progress }
  serverNotifications:
    progress: { params: { step: integer }, scope: todo }
    news: { params: { text: string, mood?: { type: string, experimental: true } }, scope: global }
    said: { params: { threadId: string }, scope: thread }
    counted: { params: { threadId: { type: integer, bigint: true } }, scope: thread }
    resolved: { params: { requestId: string }, scope: todo }
  clientRequests:
    hello: { params: { beta?: boolean }, result: {} }
  serverRequests:
    roots: { result: { name: string }, scope: todo, wait: block, ${withdrawal} }
    timed: { result: { name: string }, scope: todo, wait: { timeoutMs: 1000, otherwise: { name: none } } }
    durable: { result: { name: string }, scope: todo, wait: suspend }
    shared: { result: { name: string }, scope: global, wait: suspend, ${withdrawal} }
    preview: { result: {}, scope: global, wait: block, experimental: true }
`;
let api, project;
beforeAll(async () => {
  project = await generateProject(definition);
  api = project.module;
}, 60_000);
afterEach(() => void vi.useRealTimers());

const progressEvent = { id: "e", msg: { type: "progressed", step: 1 } };
const listMethods = (peer) => peer.getMessages().map(({ method }) => method);

describe("a message without a scope", () => {
  test.each([
    ["notify", (server) => server.notify("progress", { step: 1 })],
    ["notify", (server) => server.emit(progressEvent, {})],
    ["request", (server) => server.request("roots")],
    ["request", (server) => server.request("durable")],
    ["restore", async (server) => server.restore({ id: "a", method: "durable" })],
  ])("is rejected with two connections, and the error names connection.%s (%#)", async (method, send) => {
    const { server, connect, saved } = startServer(api);
    const peers = [connect(), connect()];
    await expect(send(server)).rejects.toThrow(new RegExp(`scope: global.*connection\\.${method}`));
    expect([peers[0].texts, peers[1].texts, saved.size]).toEqual([[], [], 0]);
  });

  test("is rejected when the definition has no scopes at all", async () => {
    const { module } = await generateProject("serverNotifications: { tick: {} }");
    const { server, connect } = startServer(module);
    const first = connect();
    await server.notify("tick");
    connect();
    await expect(server.notify("tick")).rejects.toThrow("it has no scope");
    expect(listMethods(first)).toEqual(["tick"]);
  }, 60_000);

  test("is rejected while a handler of a closed connection, which may be its sender, is running", async () => {
    const handling = Promise.withResolvers();
    const { server, connect } = startServer(api, { hello: () => handling.promise });
    const [first, second] = [connect(), connect()];
    first.send({ id: 1, method: "hello", params: {} });
    first.disconnect();
    await flushEvents();
    await expect(server.notify("progress", { step: 1 })).rejects.toThrow("it has no scope");
    handling.resolve({});
    await flushEvents();
    await server.notify("progress", { step: 2 });
    expect(second.getMessages()).toEqual([{ method: "progress", params: { step: 2 } }]);
  });

  test("goes to the connection that was open at the call, even behind a slow store", async () => {
    const storing = Promise.withResolvers();
    const { server, connect } = startServer(api, {}, { store: () => storing.promise });
    const first = connect();
    const calls = [server.emit(progressEvent, {}), server.notify("progress", { step: 2 })];
    first.disconnect();
    await flushEvents();
    const second = connect();
    storing.resolve();
    await Promise.all(calls);
    expect(second.texts).toEqual([]);
  });

  test.each([
    ["timed", 0],
    ["timed", 1],
    ["durable", 1],
  ])("%s, sent with %i connections, is not replayed to a later one", async (method, connectionCount) => {
    const { server, connect } = startServer(api, { hello: () => ({}) });
    const first = connectionCount === 1 ? connect() : undefined;
    const response = server.request(method).catch((error) => error);
    await flushEvents();
    const later = connect();
    later.send({ id: 1, method: "hello", params: {} });
    later.connection.subscribe("thread", "t");
    await flushEvents();
    expect(later.getMessages()).toEqual([{ id: 1, result: {} }]);
    if (first) expect(listMethods(first)).toEqual([method]);
    await server.close();
    await response;
  });

  test("with wait: suspend is rejected, and not saved, when no connection is open", async () => {
    const { server, saved } = startServer(api);
    await expect(server.request("durable")).rejects.toThrow("0 connections are open");
    expect(saved.size).toBe(0);
  });
});

describe("a connection's own methods", () => {
  test("reach only that connection, in call order, while scope: global reaches all", async () => {
    const storing = Promise.withResolvers();
    const { server, connect } = startServer(api, {}, { store: () => storing.promise });
    const first = connect();
    const calls = [server.emit(progressEvent, {})];
    const second = connect();
    calls.push(first.connection.notify("said", { threadId: "t" }), server.notify("news", { text: "a" }));
    calls.push(second.connection.notify("news", { text: "b", mood: "m" }));
    storing.resolve();
    await Promise.all(calls);
    expect(listMethods(first)).toEqual(["progress", "said", "news"]);
    expect(second.getMessages().map(({ params }) => params)).toEqual([{ text: "a" }, { text: "b" }]);
  });

  test("accept a response only from that connection, and withdraw only there", async () => {
    const { connect } = startServer(api);
    const [first, second] = [connect(), connect()];
    const response = first.connection.request("roots");
    const { id } = first.getMessages()[0];
    second.send({ id, result: { name: "second" } });
    first.send({ id, result: { name: "first" } });
    expect(await response).toEqual({ name: "first" });

    const controller = new AbortController();
    const aborted = first.connection.request("roots", undefined, { signal: controller.signal });
    controller.abort();
    await expect(aborted).rejects.toThrow(api.InterruptedError);
    expect([listMethods(first), second.texts]).toEqual([["roots", "roots", "resolved"], []]);
  });

  test("honour the opt-in and the timeout, and reject once the connection has ended", async () => {
    vi.useFakeTimers();
    const peer = startServer(api).connect();
    await expect(peer.connection.request("preview")).rejects.toThrow("opt-in");
    const response = peer.connection.request("timed");
    await vi.advanceTimersByTimeAsync(1000);
    expect([await response, listMethods(peer)]).toEqual([{ name: "none" }, ["timed"]]);
    peer.disconnect();
    await peer.connection.closed;
    await expect(peer.connection.request("timed")).rejects.toThrow(api.ConnectionClosedError);
    await expect(peer.connection.notify("news", { text: "a" })).rejects.toThrow(api.ConnectionClosedError);
  });

  test("keep a suspended request saved when the connection ends, and restore it on one connection only", async () => {
    const { server, connect, saved } = startServer(api);
    const first = connect();
    const response = first.connection.request("shared");
    await flushEvents();
    first.disconnect();
    await expect(response).rejects.toThrow(api.ConnectionClosedError);

    const [stored] = saved.values();
    const [second, third] = [connect(), connect()];
    expect(() => server.restore(stored)).toThrow("connection.restore");
    const { answer } = second.connection.restore(stored);
    second.send({ id: stored.id, result: { name: "second" } });
    expect(await answer).toEqual({ name: "second" });
    expect([second.getMessages(), third.texts, saved.size]).toEqual([[{ id: stored.id, method: "shared" }], [], 0]);
  });

  test("are typed", () => {
    const source = `import type { ServerConnection } from "./generated/typescript/index.js";
      declare const connection: ServerConnection;
      export const response: Promise<{ name: string }> = connection.request("roots");
      void connection.notify("progress", { step: 1 });
      connection.subscribe("thread", 1n);
      // @ts-expect-error
      void connection.notify("progress", { step: "1" });
      // @ts-expect-error
      void connection.request("progress", { step: 1 });`;
    writeFiles(project.dir, { "use.ts": source });
    expect(project.typecheck()).toBe("");
  }, 60_000);
});

test("a bigint scope key reaches its own subscribers", async () => {
  const { server, connect } = startServer(api);
  const keys = [7n, 2n ** 53n, 2n ** 53n + 1n];
  const peers = keys.map(() => connect());
  keys.forEach((key, index) => peers[index].connection.subscribe("thread", key));
  for (const threadId of keys) await server.notify("counted", { threadId });
  expect(peers.map(({ texts }) => texts)).toEqual(
    keys.map((key) => [`{"method":"counted","params":{"threadId":${key}}}`]),
  );
});

describe("a connection that stops reading", () => {
  async function isSettledAfter(promise, ms) {
    let isSettled = false;
    void promise.then(() => (isSettled = true));
    await vi.advanceTimersByTimeAsync(ms);
    return isSettled;
  }

  function startWithStalledPeer() {
    vi.useFakeTimers();
    const { server, connect } = startServer(api);
    const stalled = connect();
    stalled.drained = new Promise(() => {});
    stalled.connection.subscribe("thread", "t");
    return { server, connect, stalled };
  }

  test("does not block a message that has another recipient", async () => {
    const { server, connect } = startWithStalledPeer();
    connect();
    expect(await isSettledAfter(server.notify("news", { text: "a" }), 0)).toBe(true);
  });

  test("blocks its own scope only once and briefly while another connection is writable", async () => {
    const { server, connect } = startWithStalledPeer();
    connect();
    const first = server.notify("said", { threadId: "t" });
    expect([await isSettledAfter(first, 249), await isSettledAfter(first, 1)]).toEqual([false, true]);
    expect(await isSettledAfter(server.notify("said", { threadId: "t" }), 0)).toBe(true);
  });

  test("blocks the sender when it is the only connection, and always blocks its own notify", async () => {
    const { server, connect, stalled } = startWithStalledPeer();
    expect(await isSettledAfter(server.notify("news", { text: "a" }), 1000)).toBe(false);
    connect();
    expect(await isSettledAfter(stalled.connection.notify("news", { text: "a" }), 1000)).toBe(false);
  });
});

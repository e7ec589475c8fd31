import * as fc from "fast-check";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { toJsonValue } from "../../src/runtime/json-value.js";
import { generateProject } from "../support/project.js";
import { flushEvents, startClient, startServer } from "./raw-peer.js";

const values = `{ count?: integer, ratio?: number | null, extra?: unknown, text?: string, labels?: { type: object, additionalProperties: { type: string } }, total?: { type: integer, bigint: true }, hint?: { type: string, lenient: true } }`;
const definition = `
  wire: { jsonrpc: false, optIn: { request: hello, path: params.capabilities.beta } }
  generate: { targets: [typescript] }
  types:
    Values: { fields: ${values} }
    Capabilities: { fields: { beta?: boolean } }
  events:
    measured: { payload: Values, persistence: durable, projection: none }
  serverNotifications:
    report: { params: Values, scope: global }
  clientNotifications:
    log: { params: Values }
  clientRequests:
    hello: { params: { capabilities?: Capabilities | null }, result: {} }
    echo: { params: Values, result: Values }
    list: { params?: { cursor?: string }, result: { count: integer } }
    ping: { result: Values | null }
  serverRequests:
    sample: { params: Values, result: Values, scope: global, wait: block }
`;
let api;
beforeAll(async () => void (api = (await generateProject(definition)).module), 60_000);

const circular = {};
circular.self = circular;

describe.each([
  [{ count: Number.NaN }, "/count"],
  [{ count: "1" }, "/count"],
  [{ ratio: Number.POSITIVE_INFINITY }, "/ratio"],
  [{ extra: { "a/b": [1, Number.NaN] } }, "/extra/a~1b/1"],
  [{ undeclared: Number.NaN }, "/undeclared"],
  [{ extra: new Map([[1, 2]]) }, "/extra"],
  [{ extra: new Date(Number.NaN) }, "/extra"],
  [{ labels: new Date(0) }, "/labels"],
  [{ hint: 1 }, "/hint"],
])("the invalid outgoing value %o", (value, path) => {
  const createError = (prefix) => ({ name: "InvalidMessageError", errors: [{ path: prefix + path }] });

  test("is not sent or stored", async () => {
    const store = vi.fn();
    const { server, connect } = startServer(api, {}, { store });
    const { connection, texts } = connect();
    const { client, peer } = startClient(api);
    const senders = [
      () => client.request("echo", value),
      () => client.notify("log", value),
      () => server.notify("report", value),
      () => server.request("sample", value),
      () => connection.notify("report", value),
      () => connection.request("sample", value),
    ];
    for (const send of senders) await expect(send()).rejects.toMatchObject(createError("/params"));
    await expect(server.emit({ id: "e", msg: { type: "measured", ...value } }, {})).rejects.toMatchObject(
      createError(""),
    );
    expect([texts, peer.texts, store.mock.calls]).toEqual([[], [], []]);
  });

  test("as a result gives -32603 and reaches onError", async () => {
    const serverSide = startServer(api, { echo: () => value });
    const clientSide = startClient(api, { sample: async () => value });
    const rawClient = serverSide.connect();
    rawClient.send({ id: 1, method: "echo", params: {} });
    clientSide.peer.send({ id: 1, method: "sample", params: {} });
    await flushEvents();
    const response = { id: 1, error: { code: -32603, message: "Internal error" } };
    expect([...rawClient.getMessages(), ...clientSide.peer.getMessages()]).toEqual([response, response]);
    expect([...serverSide.errors, ...clientSide.errors]).toMatchObject([
      createError("/result"),
      createError("/result"),
    ]);
  });
});

test("a circular value, and NaN in an error's data, are rejected", async () => {
  await expect(startClient(api).client.notify("log", { extra: circular })).rejects.toThrow(api.InvalidMessageError);
  const { connect, errors } = startServer(api, { ping: () => Promise.reject(new api.RpcError(1, "No", [Number.NaN])) });
  const peer = connect();
  peer.send({ id: 1, method: "ping" });
  await flushEvents();
  expect([peer.getMessages()[0].error.code, errors[0].errors[0].path]).toEqual([-32603, "/error/data/0"]);
});

test("undefined members, toJSON and bigints are sent as JSON", async () => {
  const { client, peer } = startClient(api);
  await client.notify("log", { count: undefined, text: new Date(0), labels: { a: undefined }, total: 2n ** 60n });
  expect(peer.texts).toEqual([
    '{"method":"log","params":{"text":"1970-01-01T00:00:00.000Z","labels":{},"total":1152921504606846976}}',
  ]);
});

test("toJsonValue agrees with JSON.stringify, and does not copy plain JSON", () => {
  const leaves = [
    fc.integer(),
    fc.string(),
    fc.constant(undefined),
    fc.constant(null),
    fc.date({ noInvalidDate: true }),
  ];
  const anything = fc.anything({
    values: leaves,
    withBoxedValues: true,
    withNullPrototype: true,
    withSparseArray: true,
  });
  const property = fc.property(fc.array(anything), (value) => {
    const parsed = JSON.parse(JSON.stringify(value));
    expect(structuredClone(toJsonValue(value, "The value"))).toStrictEqual(parsed);
    expect(toJsonValue(parsed, "The value")).toBe(parsed);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

describe("null", () => {
  test.each(["list", "ping"])("as the params of %s is read as absent", async (method) => {
    const handler = vi.fn(() => ({ count: 1 }));
    const peer = startServer(api, { [method]: handler }).connect();
    peer.send({ id: 1, method, params: null });
    await flushEvents();
    expect([handler.mock.calls[0][0], peer.getMessages()]).toEqual([undefined, [{ id: 1, result: { count: 1 } }]]);
  });

  test("as required params is invalid", async () => {
    const peer = startServer(api, { echo: () => ({}) }).connect();
    peer.send({ id: 1, method: "echo", params: null });
    await flushEvents();
    expect(peer.getMessages()[0].error.code).toBe(-32602);
  });

  test("as a result is {} only where null is invalid and no field is required", async () => {
    const { client, peer } = startClient(api);
    const responses = [
      client.request("echo", {}),
      client.request("ping"),
      client.request("list").catch(({ name }) => name),
    ];
    for (const id of [1, 2, 3]) peer.send({ id, result: null });
    expect(await Promise.all(responses)).toEqual([{}, null, "InvalidMessageError"]);
  });

  test("is {} for a server too, in both directions", async () => {
    const peer = startServer(api, { echo() {} }).connect();
    const response = peer.connection.request("sample", {});
    peer.send({ id: peer.getMessages()[0].id, result: null });
    peer.send({ id: 1, method: "echo", params: {} });
    await flushEvents();
    expect([await response, peer.getMessages()[1]]).toEqual([{}, { id: 1, result: {} }]);
  });
});

test("a response with neither result nor error rejects its request and gets no reply", async () => {
  const { client, peer } = startClient(api);
  const rawClient = startServer(api).connect();
  const responses = [client.request("list"), rawClient.connection.request("sample", {})];
  for (const each of [peer, rawClient]) each.send({ id: each.getMessages()[0].id });
  const expected = { reason: { name: "InvalidMessageError", errors: [{ path: "/result" }] } };
  expect(await Promise.allSettled(responses)).toMatchObject([expected, expected]);
  expect([peer.texts.length, rawClient.texts.length]).toEqual([1, 1]);
});

test("an error response without an id reaches onError, gets no reply and settles nothing", async () => {
  const { client, peer, errors } = startClient(api);
  const response = client.request("list");
  peer.send({ error: { code: -32700, message: "Parse error" } });
  peer.send({ id: 1, result: { count: 1 } });
  expect([await response, peer.texts.length]).toEqual([{ count: 1 }, 1]);
  expect(errors).toMatchObject([{ name: "RpcError", code: -32700 }]);
});

test("a result is the decoded value", async () => {
  const { client, peer } = startClient(api);
  const response = client.request("echo", {});
  peer.send({ id: 1, result: { total: 5, hint: 1 } });
  expect(await response).toEqual({ total: 5n });
});

test.each([
  ['"method":"echo","params":{}', '"result":{"text":"9007199254740993"}'],
  ['"method":"echo","params":{"count":"1"}', '"error":{"code":-32602'],
  ['"method":"other"', '"error":{"code":-32601'],
  ['"method":7', '"error":{"code":-32600'],
  ['"method":"list"', '"error":{"code":-32603'],
])("an id beyond 2^53 keeps its digits in the response to %s", async (request, response) => {
  const peer = startServer(api, { echo: (_, { id }) => ({ text: id }), list: () => ({}) }).connect();
  peer.send(`{"id":9007199254740993,${request}}`);
  await flushEvents();
  expect(peer.texts).toEqual([expect.stringContaining(`{"id":9007199254740993,${response}`)]);
});

test.each([{}, { capabilities: null }])("the opt-in flag is set in %j", (params) => {
  const { client, peer } = startClient(api, {}, { experimental: true });
  void client.request("hello", params);
  expect(peer.getMessages()[0].params).toEqual({ capabilities: { beta: true } });
});

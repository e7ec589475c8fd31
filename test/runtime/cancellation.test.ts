import { getEventListeners } from "node:events";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { generateProject } from "../support/project.js";
import { flushEvents, rejectOnAbort, startClient, startServer } from "./raw-peer.js";

const notifications = (extra) => `
    cancel: { params: { id: string | integer }${extra} }
    cancelInteger: { params: { id: integer }${extra} }
    end: { params: { id: string | integer }${extra} }`;
const requests = (extra) => `
    silent: { withdrawnBy: { message: cancel, id: params.id }${extra} }
    numbered: { withdrawnBy: { message: cancelInteger, id: params.id }${extra} }
    coded: { result: { done?: boolean }, withdrawnBy: { message: cancel, id: params.id, errorCode: -32800 }${extra} }
    listen: { cancelledBy: { message: end, id: params.id }${extra} }`;
const definition = `
  wire: { jsonrpc: false }
  generate: { targets: [typescript] }
  clientNotifications: ${notifications("")}
  serverNotifications: ${notifications(", scope: global")}
  clientRequests: ${requests("")}
  serverRequests: ${requests(", scope: global, wait: block")}
`;
let api;
beforeAll(async () => void (api = (await generateProject(definition)).module), 60_000);

/** Each returns the local end, with `request` and `notify`, and the raw peer that it is connected to. */
const sides = {
  client(handlers, options) {
    const { client, peer, errors } = startClient(api, handlers, options);
    return { local: client, peer, errors };
  },
  server(handlers, options) {
    const { connect, errors } = startServer(api, handlers, options);
    const peer = connect();
    return { local: peer.connection, peer, errors };
  },
};

describe.each(Object.entries(sides))("a %s", (_, start) => {
  const cancelled = { error: { code: -32800, message: "Request cancelled" } };

  test.each([
    ["throws", () => Promise.reject(new Error("Aborted")), cancelled],
    ["throws an RpcError", () => Promise.reject(new api.RpcError(1, "No")), cancelled],
    ["returns nothing", () => {}, cancelled],
    ["returns a result", () => ({ done: false }), { result: { done: false } }],
  ])("responds once to a request cancelled with errorCode whose handler %s", async (_case, finish, expected) => {
    const { peer, errors } = start({ coded: (_params, { signal }) => rejectOnAbort(signal).catch(finish) });
    peer.send({ id: 1, method: "coded" });
    for (let count = 0; count < 2; count++) peer.send({ method: "cancel", params: { id: 1 } });
    await flushEvents();
    expect([peer.getMessages(), errors]).toEqual([[{ id: 1, ...expected }], []]);
  });

  test("ignores the late response to a request that it cancelled", async () => {
    const { local, peer, errors } = start({});
    const controller = new AbortController();
    const response = local.request("coded", undefined, { signal: controller.signal });
    controller.abort();
    await expect(response).rejects.toThrow(api.InterruptedError);
    const [{ id }, withdrawal] = peer.getMessages();
    peer.send({ id, ...cancelled });
    await flushEvents();
    expect([withdrawal, peer.texts.length, errors]).toEqual([{ method: "cancel", params: { id } }, 2, []]);
  });

  test.each([
    ["silent", "cancel"],
    ["numbered", "cancelInteger"],
  ])("cancels exactly the %s request whose id is beyond 2^53", async (method, cancelMethod) => {
    const signals = [];
    const { peer } = start({ [method]: (_params, { signal }) => (signals.push(signal), rejectOnAbort(signal)) });
    const ids = ["9007199254740992", "9007199254740993", '"9007199254740993"'];
    for (const id of ids) peer.send(`{"id":${id},"method":"${method}"}`);
    peer.send(`{"method":"${cancelMethod}","params":{"id":9007199254740993}}`);
    await flushEvents();
    expect([signals.map(({ aborted }) => aborted), peer.texts]).toEqual([[false, true, false], []]);
  });

  test("rejects only a request that declares cancelledBy when the peer ends it", async () => {
    const { local, peer } = start({});
    const responses = Promise.allSettled([local.request("listen"), local.request("silent")]);
    const ids = peer.getMessages().map(({ id }) => id);
    for (const id of ids) peer.send({ method: "end", params: { id } });
    await flushEvents();
    peer.send({ id: ids[1], result: 1 });
    expect(await responses).toMatchObject([
      { reason: { name: "InterruptedError", cause: { method: "end" } } },
      { value: 1 },
    ]);
    expect(peer.texts).toHaveLength(2);
  });

  test.each(["1", "9007199254740993"])("sends no response to request %s after its cancelledBy message", async (id) => {
    let context;
    const { local, peer } = start({
      listen: (_params, handlerContext) => rejectOnAbort((context = handlerContext).signal),
    });
    peer.send(`{"id":${id},"method":"listen"}`);
    await flushEvents();
    await local.notify("end", { id: context.id });
    await flushEvents();
    expect([context.signal.aborted, peer.texts]).toEqual([true, [`{"method":"end","params":{"id":${id}}}`]]);
  });

  test("adds one listener to a shared signal, and withdraws each request", async () => {
    const { local, peer } = start({});
    const controller = new AbortController();
    const { signal } = controller;
    const responses = Promise.allSettled(
      Array.from({ length: 500 }, () => local.request("silent", undefined, { signal })),
    );
    expect(getEventListeners(signal, "abort")).toHaveLength(1);
    controller.abort();
    expect(new Set((await responses).map(({ reason }) => reason.name))).toEqual(new Set(["InterruptedError"]));
    expect([peer.texts.length, getEventListeners(signal, "abort")]).toEqual([1000, []]);
  });

  test("reads a withdrawal a constant number of times, however many requests are in progress", async () => {
    async function countLookups(requestCount) {
      const { peer } = start({ silent: () => new Promise(() => {}) });
      for (let id = 0; id < requestCount; id++) peer.send({ id, method: "silent" });
      await flushEvents();
      const isArray = vi.spyOn(Array, "isArray");
      peer.send({ method: "cancel", params: { id: 0 } });
      const lookupCount = isArray.mock.calls.filter(([value]) => value?.method === "cancel").length;
      isArray.mockRestore();
      return lookupCount;
    }
    const baseline = await countLookups(1);
    expect(baseline).toBeGreaterThan(0);
    expect(await countLookups(300)).toBe(baseline);
  });

  test("limits pending requests in each direction, and accepts more once one has settled", async () => {
    const { local, peer } = start({ silent: () => new Promise(() => {}) }, { maxPendingRequests: 1 });
    const first = local.request("silent");
    await expect(local.request("silent")).rejects.toThrow("raise maxPendingRequests");
    peer.send({ id: peer.getMessages()[0].id, result: 1 });
    await first;
    void local.request("silent");
    expect(peer.texts.splice(0)).toHaveLength(2);

    for (const id of [1, 2]) peer.send({ id, method: "silent" });
    peer.send({ method: "cancel", params: { id: 1 } });
    peer.send({ id: 3, method: "silent" });
    await flushEvents();
    const error = { code: -32603, message: expect.stringContaining("maxPendingRequests is 1") };
    expect(peer.getMessages()).toEqual([{ id: 2, error }]);
  });
});

test("a client withdraws its pending requests when it closes", async () => {
  const { client, peer } = startClient(api);
  const response = client.request("silent").catch(({ name }) => name);
  await client.close();
  expect([await response, peer.getMessages()[1]]).toEqual([
    "ConnectionClosedError",
    { method: "cancel", params: { id: 1 } },
  ]);
});

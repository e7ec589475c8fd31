import { beforeAll, expect, test, vi } from "vitest";
import { generateProject, runTypeChecker } from "../support/project.js";

const declareRequest = (message) =>
  `params: { topic: string }, result: {}, withdrawnBy: { message: ${message}, id: params.id }`;
const definition = `
  wire: { optIn: { request: hello, path: params.beta } }
  generate: { targets: [typescript] }
  clientNotifications:
    cancel: { params: { id: string | integer, topic: string } }
    cancelText: { params: { id: string } }
    cancelWhy: { params: { id: integer, why: string } }
    cancelBeta: { params: { id: integer }, experimental: true }
  clientRequests:
    hello: { params: { beta?: boolean }, result: {}, withdrawnBy: { message: cancelText, id: params.id } }
    work: { ${declareRequest("cancel")} }
    textual: { ${declareRequest("cancelText")} }
    unfillable: { ${declareRequest("cancelWhy")} }
    beta: { ${declareRequest("cancelBeta")} }
    plain: { params: { topic: string }, result: {} }
`;
let api, dir;
beforeAll(async () => void ({ module: api, dir } = await generateProject(definition)));

/** Starts a client and a server, whose handlers return when `finishHandlers` is called. */
function startPeers(options = {}) {
  const [signals, resolvers, wire] = [[], [], []];
  const handler = (_, { signal }) => (signals.push(signal), new Promise((resolve) => resolvers.push(resolve)));
  const methods = ["hello", "work", "textual", "unfillable", "beta", "plain"];
  const server = api.createServer({
    handlers: Object.fromEntries(methods.map((method) => [method, handler])),
    ignore: ["cancel", "cancelText", "cancelWhy", "cancelBeta"],
  });
  const [clientEnd, serverEnd] = api.inProcess().map((end) => ({
    listen: (receiver) => end.listen(receiver),
    send: (text) => (wire.push(JSON.parse(text)), end.send(text)),
    close: () => end.close(),
  }));
  const connection = server.accept(serverEnd);
  const client = api.createClient(clientEnd, { handlers: {}, ...options });
  const finishHandlers = async () => {
    resolvers.forEach((resolve) => resolve({}));
    await new Promise((resolve) => setTimeout(resolve));
  };
  return { client, connection, signals, wire, finishHandlers };
}

async function sendAndAbort({ client, signals }, method, params = { topic: "t" }) {
  const controller = new AbortController();
  const previousCount = signals.length;
  const response = client.request(method, params, { signal: controller.signal });
  await vi.waitFor(() => expect(signals).toHaveLength(previousCount + 1));
  controller.abort();
  await expect(response).rejects.toThrow(api.InterruptedError);
  await new Promise((resolve) => setTimeout(resolve));
}

test("the output compiles", () => expect(runTypeChecker(dir)).toBe(""));

test.each([
  ["work", { method: "cancel", params: { id: 2, topic: "t" } }],
  ["textual", { method: "cancelText", params: { id: "2" } }],
])("an aborted %s stops its own handler and gets no response", async (method, expected) => {
  const peers = startPeers();
  const other = peers.client.request("work", { topic: "t" });
  await vi.waitFor(() => expect(peers.signals).toHaveLength(1));
  await sendAndAbort(peers, method);
  await peers.finishHandlers();
  expect(await other).toEqual({});
  expect(peers.signals.map(({ aborted }) => aborted)).toEqual([false, true]);
  expect(peers.wire.slice(2)).toEqual([
    { jsonrpc: "2.0", ...expected },
    { jsonrpc: "2.0", id: 1, result: {} },
  ]);
});

test("a request that times out is withdrawn too", async () => {
  const { client, signals } = startPeers({ timeoutMs: 1 });
  await expect(client.request("work", { topic: "t" })).rejects.toThrow(api.PeerSilentError);
  await vi.waitFor(() => expect(signals[0].aborted).toBe(true));
});

test.each(["plain", "unfillable", "beta"])("an aborted %s sends no cancellation", async (method) => {
  const peers = startPeers();
  await sendAndAbort(peers, method);
  await peers.finishHandlers();
  expect(peers.wire).toMatchObject([{ method }, { id: 1, result: {} }]);
});

test("a withdrawn opt-in is reverted", async () => {
  const peers = startPeers({ experimental: true });
  await sendAndAbort(peers, "hello", {});
  expect(peers.connection.experimental).toBe(false);
});

import { beforeAll, expect, test, vi } from "vitest";
import { generateProject, runTypeChecker } from "../support/project.js";
import { writeFiles } from "../support/cli.js";

const definition = `
  generate: { targets: [typescript] }
  wire: { optIn: { request: init, path: params.can.beta } }
  tags: { keepalive: Shows that the peer is running. }
  serverNotifications:
    done: { params: { n: integer } }
    beat: { tags: [keepalive] }
    __proto__: {}
    constructor: {}
    resolved: { params: { requestId: integer } }
    novel: { experimental: true }
  serverRequests:
    ask: { params: { n: integer }, result: unknown, wait: block, withdrawnBy: { message: resolved, id: params.requestId } }
  clientRequests:
    init: { params: { can?: { fields: { beta?: boolean } } }, result: { n: integer } }
    ping: { result: { n: integer } }
    trial: { result: { n: integer }, experimental: true }
`;
const ignoredMethods = ["done", "beat", "__proto__", "constructor", "resolved"];
const waitForTimers = () => new Promise((resolve) => setTimeout(resolve));
let api, dir;
beforeAll(async () => void ({ module: api, dir } = await generateProject(definition)));

function startClient(ask = () => 1, options = {}) {
  const [sent, errors] = [[], []];
  let receiver;
  const transport = {
    listen: (listener) => (receiver = listener),
    send: (text) => void sent.push(JSON.parse(text)),
    close() {},
  };
  const client = api.createClient(transport, {
    handlers: { ask },
    ignore: ignoredMethods,
    onError: (error) => errors.push(error),
    ...options,
  });
  const sendToClient = (message) => receiver.message(JSON.stringify({ jsonrpc: "2.0", ...message }));
  return { client, sent, errors, sendToClient, receiver };
}

const requestText = '{"jsonrpc":"2.0","id":1,"method":"ask","params":{"n":1}}';
test.each([
  ["{", undefined, { id: null, error: { code: -32700 } }],
  ["[]", undefined, { id: null, error: { code: -32600 } }],
  ['{"id":1,"method":"ask"}', undefined, { id: 1, error: { code: -32600 } }],
  [requestText.replace("ask", "toString"), undefined, { error: { code: -32601 } }],
  [requestText.replace('"n":1', ""), undefined, { error: { code: -32602, data: { errors: [{ path: "/params/n" }] } } }],
  [requestText, () => Promise.reject(new Error("secret")), { error: { code: -32603, message: "Internal error" } }],
  [requestText, () => Symbol(), { error: { code: -32603 } }],
  [requestText, () => 1n, { result: 1 }],
  [`[${requestText},7]`, async () => 2, [{ error: { code: -32600 } }, { jsonrpc: "2.0", id: 1, result: 2 }]],
])("responds to %s (%#)", async (text, handler, expected) => {
  const { receiver, sent } = startClient(handler);
  receiver.message(text);
  await waitForTimers();
  expect(sent).toMatchObject([expected]);
});

test("each way that a request can fail has its own error", async () => {
  const { client, sendToClient, receiver } = startClient();
  const controller = new AbortController();
  const requestOptions = [{}, {}, { signal: controller.signal }, { timeoutMs: 1 }, {}];
  const failures = requestOptions.map((options) => client.request("ping", undefined, options).catch((error) => error));
  sendToClient({ id: 1, result: { n: "1" } });
  sendToClient({ id: 2, error: { code: 5, message: "no" } });
  sendToClient({ method: "beat" });
  controller.abort();
  await failures[3];
  receiver.closed();
  expect(await Promise.all(failures)).toMatchObject([
    { name: "InvalidMessageError", errors: [{ path: "/result/n" }] },
    { name: "RpcError", code: 5 },
    { name: "InterruptedError" },
    { name: "PeerSilentError", heardKeepalives: true },
    { name: "ConnectionClosedError" },
  ]);
});

test("until receives the notifications that share a read with a response", async () => {
  const { client, sendToClient } = startClient();
  const before = client.until("done");
  const later = client.request("ping").then(async () => [await client.until("done"), await client.until("done")]);
  const createDone = (n) => ({ method: "done", params: { n } });
  [createDone(1), { id: 1, result: { n: 0 } }, createDone(2), createDone(3)].forEach(sendToClient);
  expect([await before, ...(await later)]).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
});

test("a keepalive does not reset idleMs, and close times out if the peer never closes", async () => {
  const { client, sendToClient } = startClient();
  const keepaliveTimer = setInterval(() => sendToClient({ method: "beat" }), 1);
  await expect(client.until("done", { idleMs: 20 })).rejects.toMatchObject({ heardKeepalives: true });
  clearInterval(keepaliveTimer);
  await expect(client.close({ timeoutMs: 1 })).rejects.toThrow(api.PeerSilentError);
});

test("a withdrawn request is aborted and gets no response", async () => {
  const aborted = vi.fn();
  const { sendToClient, sent } = startClient((_, { signal }) =>
    new Promise((resolve) => (signal.onabort = resolve)).then(aborted),
  );
  sendToClient(JSON.parse(requestText));
  sendToClient({ method: "resolved", params: { requestId: 1 } });
  await waitForTimers();
  expect([aborted.mock.calls.length, sent]).toEqual([1, []]);
});

test("only options.experimental opts in, and it requires the experimental handlers", async () => {
  await expect(startClient().client.request("init", { can: { beta: true } })).rejects.toThrow("experimental: true");
  await expect(startClient().client.request("trial")).rejects.toThrow("experimental: true");
  expect(() => startClient(undefined, { experimental: true })).toThrow("options.handlers or options.ignore: novel.");
  const { client, sent } = startClient(undefined, { experimental: true, ignore: [...ignoredMethods, "novel"] });
  void client.request("init", {});
  expect(sent[0].params).toEqual({ can: { beta: true } });
});

test("TypeScript checks a client's handlers and calls against the definition", async () => {
  const preamble = `import { createClient, inProcess } from "./generated/typescript/index.js";
    const [t] = inProcess();
    const ignore = ${JSON.stringify(ignoredMethods)} as const;\n`;
  const invalidLines = [
    "createClient(t, { handlers: { ask() {}, nope() {} }, ignore })",
    "createClient(t, { handlers: { ask() {}, done() {} }, ignore })",
    "createClient(t, { handlers: { ask() {} }, ignore, experimental: true })",
    'client.request("trial")',
    'client.request("init")',
    'client.request("init", { can: { beta: true } })',
  ];
  const usage = `const client = createClient(t, { handlers: { ask: (params) => params.n }, ignore });
    export const n: number = (await client.request("ping")).n + (await client.until("done")).n;
    void client.request("init", { can: { beta: false } });
    void createClient(t, { handlers: { ask() {}, novel() {} }, ignore, experimental: true }).request("trial");
    ${invalidLines.map((line) => `// @ts-expect-error\n${line};`).join("\n")}`;
  writeFiles(dir, {
    "use.mts": preamble + usage,
    "missing.mts": `${preamble}createClient(t, { handlers: {}, ignore });`,
  });
  const diagnostics = runTypeChecker(dir);
  expect(diagnostics.match(/^\S+(?=\(\d)/gm), diagnostics).toEqual(["missing.mts"]);
  expect(diagnostics).toContain("Property 'ask' is missing");
});

// The client and server of each case in the rpc suite. Run as a program, this file is the server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const self = fileURLToPath(import.meta.url);
const ids = { threadId: "01a2e1de-cc86-72c1-bef4-7adedd170ebe", turnId: "01a2e1de-cc94-77a0-b123-915ca9a7bbb0" };
const [delta, interrupt, unsubscribe] = ["item/agentMessage/delta", "turn/interrupt", "thread/unsubscribe"];

/** The request that starts a stream carries its length where a thread's id would be. */
async function stream({ threadId: count }, notify) {
  for (let sent = 0; sent < Number(count); sent++)
    await notify(delta, { ...ids, itemId: "msg_1", delta: `word ${sent} ` });
  return { status: "unsubscribed" };
}

const createDriver = (request, close) => ({
  stream: (count) => request(unsubscribe, { threadId: String(count) }),
  roundTrip: () => request(interrupt, ids),
  close,
});

const createHandlerOptions = (methods, handlers) => ({
  handlers,
  ignore: methods.filter((method) => !(method in handlers)),
});

export const generatedPeers = {
  async serve(module) {
    const { createServer, stdioTransport, clientMethods } = await import(module);
    const notify = (method, params) => server.notify(method, params);
    const handlers = { [interrupt]: () => ({}), [unsubscribe]: (params) => stream(params, notify) };
    const server = createServer(createHandlerOptions(clientMethods, handlers));
    server.accept(stdioTransport());
  },
  async connect(onDelta, module) {
    const { createClient, spawnTransport, serverMethods } = await import(module);
    const transport = spawnTransport(process.execPath, [self, "generated", module]);
    const client = createClient(transport, createHandlerOptions(serverMethods, { [delta]: onDelta }));
    return createDriver(
      (method, params) => client.request(method, params),
      () => client.close(),
    );
  },
};

async function createVscodeConnection(input, output) {
  const { createMessageConnection, StreamMessageReader, StreamMessageWriter } = await import("vscode-jsonrpc/node");
  return createMessageConnection(new StreamMessageReader(input), new StreamMessageWriter(output));
}

export const vscode = {
  async serve() {
    const connection = await createVscodeConnection(process.stdin, process.stdout);
    const notify = (method, params) => connection.sendNotification(method, params);
    connection.onRequest(interrupt, () => ({}));
    connection.onRequest(unsubscribe, (params) => stream(params, notify));
    connection.listen();
  },
  async connect(onDelta) {
    const child = spawn(process.execPath, [self, "vscode"], { stdio: ["pipe", "pipe", "inherit"] });
    const connection = await createVscodeConnection(child.stdout, child.stdin);
    connection.onNotification(delta, onDelta);
    connection.listen();
    async function close() {
      connection.dispose();
      child.kill();
      await once(child, "exit");
    }
    return createDriver((method, params) => connection.sendRequest(method, params), close);
  },
};

if (process.argv[1] === self) await { generated: generatedPeers, vscode }[process.argv[2]].serve(process.argv[3]);

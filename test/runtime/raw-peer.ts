import { setImmediate as tick } from "node:timers/promises";

/** Lets promise callbacks and stream events run. */
export async function flushEvents() {
  for (let count = 0; count < 4; count++) await tick();
}

/** Returns a transport whose other end the test drives with JSON text. Set `drained` to simulate backpressure. */
function createRawPeer() {
  let receiver;
  const peer = {
    texts: [],
    drained: undefined,
    getMessages: () => peer.texts.map((text) => JSON.parse(text)),
    send: (message) => receiver.message(typeof message === "string" ? message : JSON.stringify(message)),
    disconnect: () => receiver.closed(),
    transport: {
      listen: (listener) => (receiver = listener),
      send: (text) => (peer.texts.push(text), peer.drained),
      close: () => peer.disconnect(),
    },
  };
  return peer;
}

const listUnhandled = (methods, handlers) => methods.filter((method) => !(method in handlers));

/** Starts a server that ignores each method without a handler. `connect` adds a raw client to it. */
export function startServer(api, handlers = {}, options = {}) {
  const errors = [];
  const saved = new Map();
  const server = api.createServer({
    handlers,
    ignore: listUnhandled(api.clientMethods, handlers),
    suspended: { save: (request) => saved.set(request.id, request), remove: (id) => saved.delete(id) },
    onError: (error) => errors.push(error),
    ...options,
  });
  function connect() {
    const peer = createRawPeer();
    return Object.assign(peer, { connection: server.accept(peer.transport) });
  }
  return { server, connect, errors, saved };
}

/** Starts a client that ignores each method without a handler, connected to a raw server. */
export function startClient(api, handlers = {}, options = {}) {
  const errors = [];
  const peer = createRawPeer();
  const client = api.createClient(peer.transport, {
    handlers,
    ignore: listUnhandled(api.serverMethods, handlers),
    onError: (error) => errors.push(error),
    ...options,
  });
  return { client, peer, errors };
}

/** Returns a promise that rejects when `signal` aborts, as an abortable operation does. */
export const rejectOnAbort = (signal) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(new Error("Aborted"))));

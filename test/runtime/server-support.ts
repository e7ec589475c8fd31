import { vi } from "vitest";

export const definition = `
  wire: { jsonrpc: false, optIn: { request: hello, path: params.beta } }
  generate: { targets: [typescript] }
  scopes: { thread: params.threadId }
  events:
    said: { payload: { threadId: string, text: string }, persistence: durable, projection: said }
    typing: { payload: { threadId: string, text: string }, persistence: transient, projection: said }
  serverNotifications:
    said: { params: { threadId: string, text: string, mood?: { type: string, experimental: true } }, scope: thread }
    resolved: { params: { threadId: string, requestId: string }, scope: thread }
    dropped: { params: { requestId: integer }, scope: global }
  clientRequests:
    hello: { params: { beta?: boolean, shouldFail?: boolean }, result: {} }
    echo:
      params: { text: string, mood?: { type: string, experimental: true } }
      result: { text: string, secret?: { type: string, experimental: true } }
    lab: { params: { n: integer }, result: {}, experimental: true, aliases: [oldLab] }
  serverRequests:
    timed:
      params: { threadId: string }
      result: { ok: boolean }
      scope: thread
      wait: { timeoutMs: 1000, otherwise: { ok: false } }
      withdrawnBy: { message: resolved, id: params.requestId }
    blocking:
      params: { threadId: string }
      result: { ok: boolean }
      scope: thread
      wait: block
      withdrawnBy: { message: dropped, id: params.requestId }
    lasting:
      params: { threadId: string }
      result: { ok: boolean }
      scope: thread
      wait: suspend
      withdrawnBy: { message: resolved, id: params.requestId }
`;

/** Advances the fake timers by `ms`, and runs the pending promise callbacks. */
export const advanceTime = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

/** Starts a server for `definition` that records its stored requests, its errors and the params of `echo`. */
export function startServer(module, options = {}) {
  const saved = new Map();
  const errors = [];
  const echoed = [];
  const server = module.createServer({
    handlers: {
      hello: async ({ shouldFail }) => {
        if (shouldFail) throw new module.RpcError(1, "No");
        return {};
      },
      echo: (params) => (echoed.push(params), { text: params.text, secret: "s" }),
      lab: () => ({}),
    },
    suspended: { save: (request) => saved.set(request.id, JSON.stringify(request)), remove: (id) => saved.delete(id) },
    onError: (error) => errors.push(error),
    ...options,
  });

  /** Connects a client that the test drives with raw messages, and subscribes it to `threadId`. */
  function connect(threadId?: string) {
    let receiver;
    const client = {
      texts: [],
      drained: undefined,
      connection: undefined,
      getMessages: () => client.texts.map((text) => JSON.parse(text)),
      send: (message) => receiver.message(JSON.stringify(message)),
      disconnect: () => receiver.closed(),
    };
    client.connection = server.accept({
      listen: (listener) => (receiver = listener),
      send: (text) => (client.texts.push(text), client.drained),
      close: client.disconnect,
    });
    if (threadId) client.connection.subscribe("thread", threadId);
    return client;
  }
  return { server, connect, saved, errors, echoed };
}

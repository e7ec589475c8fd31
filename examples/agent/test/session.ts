import { render } from "../client/render.js";
import { Session } from "../client/session.js";
import { traffic } from "./support.js";

/** Starts a client session on a test server. `tamper` wraps the transport between the promise checker and the client. */
export async function startSession(server, { tamper = (transport) => transport, cut = false, ...options } = {}) {
  const session = new Session({
    daemon: () => ({ name: "daemon", transport: tamper(traffic.wrap(server.openTransport(), { cut })), stop() {} }),
    embedded: () => ({ name: "embedded server", transport: traffic.wrap(server.openTransport()), stop() {} }),
    approve: async () => true,
    ...options,
  });
  await session.start();
  return session;
}

/** Returns the text on the screen for one thread. */
export const renderSession = (session, threadId = session.threadId) => render(session.screen, threadId);

/** Wraps a transport so that each server message is replaced with the messages that `change` returns. */
export const rewriteMessages = (change) => (transport) => ({
  listen: (receiver) =>
    transport.listen({
      message: (text) => change(JSON.parse(text)).forEach((message) => receiver.message(JSON.stringify(message))),
      closed: (error) => receiver.closed(error),
    }),
  send: (text) => transport.send(text),
  close: () => transport.close(),
});

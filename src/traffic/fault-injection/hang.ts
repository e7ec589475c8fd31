import type { Transport } from "../../runtime/transport.js";

/** Drops every message from the server, while the connection stays open. */
export const injectStalledHandshake = (transport: Transport): Transport => ({
  listen: (receiver) => transport.listen({ message() {}, closed: (error) => receiver.closed(error) }),
  send: (text) => transport.send(text),
  close: (closeOptions) => transport.close(closeOptions),
});

/** Hides the close from the client. The real connection does close, so that the server exits. */
export const injectNeverClose = (transport: Transport): Transport => ({
  listen: (receiver) => transport.listen({ message: (text) => receiver.message(text), closed() {} }),
  send: (text) => transport.send(text),
  async close(closeOptions) {
    await transport.close(closeOptions);
    await new Promise(() => {});
  },
});

import type { FrameCodec } from "../../ir/wire-binding.js";
import type { Receiver, Transport } from "../../runtime/transport.js";
import { decodeText } from "./frames.js";

/**
 * Kills the server after it forwards the message `at`: an operation's name, or a number. Messages are numbered from 1
 * in both directions, as the lines of a trace are.
 */
export function injectKill(
  transport: Transport,
  at: number | string,
  binding: FrameCodec,
  killServer: () => unknown,
): Transport {
  const listener = Promise.withResolvers<Receiver>();
  let messageCount = 0;
  let isClosed = false;

  function forwardMessage<Result>(text: string, deliver: () => Result): Result | undefined {
    if (isClosed) return undefined;
    messageCount++;
    if (messageCount !== at && decodeText(binding, text).name !== at) return deliver();
    isClosed = true;
    const error = new Error(`The server was killed at ${typeof at === "number" ? `message ${at}` : at}.`);
    try {
      return deliver();
    } finally {
      // The client receives only `error`, whatever error the real connection closes with.
      Promise.try(killServer).catch(() => {});
      void listener.promise.then((receiver) => receiver.closed(error));
    }
  }

  return {
    listen(receiver) {
      listener.resolve(receiver);
      transport.listen({
        message: (text) => forwardMessage(text, () => receiver.message(text)),
        closed(error) {
          if (isClosed) return;
          isClosed = true;
          receiver.closed(error);
        },
      });
    },
    send: (text) => forwardMessage(text, () => transport.send(text)),
    close: (closeOptions) => transport.close(closeOptions),
  };
}

import { defaultMaxMessageBytes, isOverByteLimit, Inbox, MessageTooLargeError, DrainSignal } from "./transport.js";
import type { Transport, TransportOptions } from "./transport.js";

const backlogLimit = 64 * 1024;

/** Creates both ends of a connection within one process. Messages are passed as text, as in any other transport. */
export function inProcess(options: TransportOptions = {}): [client: Transport, server: Transport] {
  const { maxMessageBytes = defaultMaxMessageBytes } = options;
  const [toClient, toServer] = [createDirection(), createDirection()];

  function close() {
    for (const { inbox, drainSignal } of [toServer, toClient]) {
      inbox.end();
      drainSignal.resolve();
    }
  }

  const createTransport = ({ inbox }: Direction, peer: Direction): Transport => ({
    listen: (receiver) => inbox.listen(receiver),
    send(text) {
      if (isOverByteLimit(text, maxMessageBytes)) throw new MessageTooLargeError("outgoing", maxMessageBytes);
      if (inbox.closeState) return undefined;
      peer.inbox.enqueue(text);
      return peer.inbox.backlog > backlogLimit ? peer.drainSignal.wait() : undefined;
    },
    close,
    destroy: close,
    pause: () => inbox.pause(),
    resume: () => inbox.resume(),
  });
  return [createTransport(toClient, toServer), createTransport(toServer, toClient)];
}

/** One direction of the connection. */
type Direction = ReturnType<typeof createDirection>;

function createDirection() {
  const drainSignal = new DrainSignal();
  return { drainSignal, inbox: new Inbox(() => drainSignal.resolve()) };
}

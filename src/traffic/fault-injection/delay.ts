import type { FrameCodec } from "../../ir/wire-binding.js";
import type { Json } from "../../json-schema/json.js";
import type { Transport } from "../../runtime/transport.js";
import type { Fault } from "./parse-fault.js";
import { decodeText, isResponseWithId } from "./frames.js";

/** Delays the server's calls of one operation, and its responses to that operation. Other messages are not delayed. */
export function injectDelay(
  transport: Transport,
  fault: Extract<Fault, { kind: "delay" }>,
  binding: FrameCodec,
): Transport {
  const delayedRequestIds = new Set<Json | undefined>();
  const pendingDeliveries = new Map<NodeJS.Timeout, () => void>();
  let isClosing = false;
  let deferredClose: (() => void) | undefined;

  function deliverMessage(timer: NodeJS.Timeout): void {
    const deliver = pendingDeliveries.get(timer);
    clearTimeout(timer);
    pendingDeliveries.delete(timer);
    deliver?.();
    if (deliver && pendingDeliveries.size === 0) deferredClose?.();
  }

  return {
    listen: (receiver) =>
      transport.listen({
        message(text) {
          const frame = decodeText(binding, text);
          const isDelayed = isResponseWithId(frame) ? delayedRequestIds.delete(frame.id) : frame.name === fault.method;
          if (!isDelayed || isClosing) return receiver.message(text);
          const timer: NodeJS.Timeout = setTimeout(() => deliverMessage(timer), fault.ms).unref();
          pendingDeliveries.set(timer, () => receiver.message(text));
        },
        closed(error) {
          if (pendingDeliveries.size === 0) receiver.closed(error);
          else deferredClose = () => receiver.closed(error);
        },
      }),
    send(text) {
      const { role, name, id } = decodeText(binding, text);
      if (role === "request" && name === fault.method) delayedRequestIds.add(id);
      return transport.send(text);
    },
    close(closeOptions) {
      // Once the connection has closed, the process may exit before the timers fire.
      isClosing = true;
      for (const timer of pendingDeliveries.keys()) deliverMessage(timer);
      return transport.close(closeOptions);
    },
  };
}

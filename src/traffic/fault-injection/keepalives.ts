import type { FrameCodec } from "../../ir/wire-binding.js";
import type { Transport } from "../../runtime/transport.js";
import type { Fault } from "./parse-fault.js";
import { decodeText, encodeCallText, isResponseWithId } from "./frames.js";

/** After the server's first response, which is assumed to end the handshake, the client receives only keepalives. */
export function injectKeepalives(
  transport: Transport,
  { methods = [], everyMs = 1000 }: Extract<Fault, { kind: "keepalives" }>,
  binding: FrameCodec,
): Transport {
  const keepaliveNames = methods.length > 0 ? methods : ["keepalive"];
  let timer: NodeJS.Timeout | undefined;
  let isClosing = false;
  return {
    listen(receiver) {
      let keepaliveText: string;
      let isStalled = false;
      function restartTimer(): void {
        clearInterval(timer);
        if (!isClosing) timer = setInterval(() => receiver.message(keepaliveText), everyMs).unref();
      }
      transport.listen({
        message(text) {
          const frame = decodeText(binding, text);
          if (isStalled) {
            if (!keepaliveNames.some((name) => name === frame.name)) return;
            // The server's own notification has the input that the client expects. A request cannot be repeated.
            if (frame.role === "notification") keepaliveText = text;
            restartTimer();
          } else if (isResponseWithId(frame)) {
            isStalled = true;
            keepaliveText = encodeCallText(binding, { name: keepaliveNames[0]!, input: {} }, text);
            restartTimer();
          }
          receiver.message(text);
        },
        closed(error) {
          clearInterval(timer);
          receiver.closed(error);
        },
      });
    },
    send: (text) => transport.send(text),
    close(closeOptions) {
      isClosing = true;
      clearInterval(timer);
      return transport.close(closeOptions);
    },
  };
}

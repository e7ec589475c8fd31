import type { CallParts, FrameCodec } from "../../ir/wire-binding.js";
import type { Transport } from "../../runtime/transport.js";
import { decodeText, encodeCallText, isResponseWithId } from "./frames.js";

const unknownField = '"fieldFromTheFuture":"unknown"';
const unknownRequestId = "request-from-the-future";
const unknownCalls: CallParts[] = [
  { name: "future/notification", input: {} },
  { name: "future/request", input: {}, id: unknownRequestId },
];

/** Simulates a newer server: every message has unknown fields, and two unknown calls follow the first response. */
export function injectUnknown(transport: Transport, binding: FrameCodec): Transport {
  let hasInjectedCalls = false;
  return {
    listen: (receiver) =>
      transport.listen({
        message(text) {
          const frame = decodeText(binding, text);
          const isResponse = isResponseWithId(frame);
          receiver.message(isResponse || frame.role !== "response" ? addUnknownFields(text) : text);
          if (hasInjectedCalls || !isResponse) return;
          hasInjectedCalls = true;
          for (const call of unknownCalls) receiver.message(encodeCallText(binding, call, text));
        },
        closed: (error) => receiver.closed(error),
      }),
    // The real server did not send the unknown request, so it must not receive the response.
    send: (text) => (decodeText(binding, text).id === unknownRequestId ? undefined : transport.send(text)),
    close: (closeOptions) => transport.close(closeOptions),
  };
}

/** Adds a field to the frame and to each object directly in it. It edits `text`, since parsing rounds large integers. */
function addUnknownFields(text: string): string {
  let depth = 0;
  let isInString = false;
  return text.replace(/\\.|["[\]}]|\{(?=\s*(\S))/g, (token, nextCharacter: string | undefined) => {
    if (token === '"') isInString = !isInString;
    if (isInString || token === '"') return token;
    depth += token === "{" || token === "[" ? 1 : -1;
    if (token !== "{" || depth > 2) return token;
    return nextCharacter === "}" ? `{${unknownField}` : `{${unknownField},`;
  });
}

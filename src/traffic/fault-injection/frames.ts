import type { CallParts, DecodedFrame, FrameCodec } from "../../ir/wire-binding.js";
import type { JsonObject } from "../../json-schema/json.js";

/** Text that is not a JSON object gives no members. A fault forwards it, and the peer reports it. */
function parseMembers(text: string): JsonObject {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

/** Decodes the frame in `text`. */
export const decodeText = (binding: FrameCodec, text: string): DecodedFrame => binding.decodeFrame(parseMembers(text));

/** Whether `frame` is a response that names its request. */
export const isResponseWithId = ({ role, id }: DecodedFrame): boolean => role === "response" && id !== undefined;

/** Returns the text of an injected `call`, with the constant members that the server's frame `templateText` has. */
export const encodeCallText = (binding: FrameCodec, call: CallParts, templateText: string): string =>
  JSON.stringify(binding.encodeCall(call, parseMembers(templateText)));

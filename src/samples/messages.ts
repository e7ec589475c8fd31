import { getMessageType, type Message, type Program } from "../ir/program.js";
import type { Json, JsonObject } from "../json-schema/json.js";
import { createSample, type SampleSize } from "./create-sample.js";
import { isSample } from "./is-sample.js";

/** Returns a whole message around `input`, with only the required envelope members. */
function createMessage(program: Program, message: Message, input: Json): JsonObject | undefined {
  if (message.kind === "event") return { type: message.name, ...(input as JsonObject) };
  const { target } = getMessageType(program, message);
  if (target.kind !== "object") return undefined;
  const inputKey = program.binding.layout.input;
  const entries = [...target.fields.values()]
    .filter(({ name, required }) => required || name === inputKey)
    .map(({ name, type }) => [name, name === inputKey ? input : createSample(type, "minimal", name)]);
  return entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
}

/** Returns the `examples` of `message` as whole messages. */
export const getExampleMessages = (program: Program, message: Message): JsonObject[] =>
  message.examples.map((example) => createMessage(program, message, example)).filter((whole) => whole !== undefined);

/** Returns a sample of the whole message as it is sent or stored. Its strings start with `payload` or `params`. */
export function createMessageSample(program: Program, message: Message, size: SampleSize): JsonObject | undefined {
  const type = getMessageType(program, message);
  const sample = createSample(type, size, message.kind === "event" ? "payload" : "") as JsonObject | undefined;
  return sample ?? getExampleMessages(program, message).find((example) => isSample(type, example));
}

import { parseJson, stringifyJson } from "../../src/runtime/json-text.js";
import { createMaskingEncoder } from "../../src/traffic/recorder/line-encoder.js";

/** Masks `{ from, message }` entries as `record` does, and returns the entries of the trace. */
export function recordEntries(entries, program) {
  const encodeLine = createMaskingEncoder(program);
  return entries.map(({ from, message }) =>
    parseJson(`{"from":"${from}",${encodeLine(from, stringifyJson(message))}}`),
  );
}

/** Returns a copy of `value` in which each mask is `[masked]`, without its type and digest. */
export const removeDigests = (value) =>
  JSON.parse(JSON.stringify(value).replaceAll(/\[masked(?::[a-z]+)?:[\da-f]{16}\]/g, "[masked]"));

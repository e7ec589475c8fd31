import type { TypeReference } from "../../ir/type-reference.js";
import type { Json } from "../../json-schema/json.js";
import { isValidValue } from "../../validation/is-valid-value.js";

const nullReplacements = new WeakMap<TypeReference, Json>();

/** Returns a response's `output` as peers read it: null is `{}`, unless `type` accepts null or rejects `{}`. */
export function normalizeOutput(type: TypeReference, output: Json): Json {
  if (output !== null) return output;
  return nullReplacements.getOrInsertComputed(type, () =>
    !isValidValue(type, null) && isValidValue(type, {}) ? {} : null,
  );
}

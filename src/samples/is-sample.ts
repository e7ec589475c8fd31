import { getDeclaredType } from "../ir/declared-type.js";
import { getPropertyType } from "../ir/fields.js";
import type { TypeReference } from "../ir/type-reference.js";
import { isRecord, isSameJson, type Json, toCanonicalJson } from "../json-schema/json.js";
import { isValidValue } from "../validation/is-valid-value.js";
import { isValidNumber, isValidString } from "./scalars.js";

/** Whether `value` is valid and uses only declared fields and variants, so that the generated types can express it. */
export function isSample(reference: TypeReference, value: Json): boolean {
  return isDeclaredValue(reference, value) && (!reference.target.extraConstraints || isValidValue(reference, value));
}

function isDeclaredValue({ graph, target: type }: TypeReference, value: Json): boolean {
  switch (type.kind) {
    case "any":
    case "never":
      return type.kind === "any";
    case "null":
      return value === null;
    case "boolean":
      return typeof value === "boolean";
    case "string":
      return typeof value === "string" && isValidString(type, value);
    case "number":
      return typeof value === "number" && isValidNumber(type, value);
    case "enum":
      return type.values.some((listed) => isSameJson(listed, value));
    case "union": {
      if (!type.tag) return type.members.some((member) => isSample(member, value));
      const actualTag = isRecord(value) ? value[type.tag.property] : undefined;
      return type.tag.alternatives.some(
        ({ tagValue, reference }) => tagValue === actualTag && isSample(reference, value),
      );
    }
    case "array":
      return (
        Array.isArray(value) &&
        value.length >= type.minItems &&
        value.length <= type.maxItems &&
        (!type.unique || new Set(value.map(toCanonicalJson)).size === value.length) &&
        value.every((item, index) => isSample(type.prefix[index] ?? type.items, item))
      );
    case "object":
      return (
        isRecord(value) &&
        [...type.fields.values()].every(({ name, required }) => !required || Object.hasOwn(value, name)) &&
        Object.entries(value).every(([key, item]) =>
          isSample(getPropertyType(graph, getDeclaredType(graph, type), key) ?? graph.never, item),
        )
      );
  }
}

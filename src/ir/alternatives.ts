import { getJsonType, type JsonType } from "../json-schema/json.js";
import type { TypeReference } from "./type-reference.js";
import type { Alternative, Field, LeafType, Type } from "./types.js";

export const allJsonTypes: readonly JsonType[] = ["null", "boolean", "number", "string", "array", "object"];

/** Returns the leaves of a union, with nested unions flattened. Any other type is its own only alternative. */
export function getAlternatives(reference: TypeReference): Alternative[] {
  const type = reference.target;
  if (type.kind !== "union") return [{ reference, type }];
  return type.tag ? [...type.tag.alternatives] : type.members.flatMap(getAlternatives);
}

/** Returns the JSON types of the values that `type` lists or describes. `any` and `never` give none. */
export function getJsonTypes(type: LeafType): JsonType[] {
  if (type.kind === "enum") return [...new Set(type.values.map(getJsonType))];
  return type.kind === "any" || type.kind === "never" ? [] : [type.kind];
}

/** Returns the field of an object that declares exactly one and requires it, as an externally tagged variant does. */
export function getOnlyField(type: Type): Field | undefined {
  if (type.kind !== "object" || type.fields.size !== 1) return undefined;
  const [field] = type.fields.values();
  return field?.required ? field : undefined;
}

/** The same, for an object that also rejects every other key. */
export function getOnlyAllowedField(type: Type): Field | undefined {
  return type.kind === "object" && type.rest?.isForbidden && type.patterns.length === 0
    ? getOnlyField(type)
    : undefined;
}

/** Returns the names of an object's required fields. */
export function getRequiredKeys(type: Type): string[] {
  if (type.kind !== "object") return [];
  return [...type.fields.values()].filter(({ required }) => required).map(({ name }) => name);
}

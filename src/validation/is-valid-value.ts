import { getAlternatives } from "../ir/alternatives.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { LeafType } from "../ir/types.js";
import { getJsonType, type Json } from "../json-schema/json.js";
import { interpretSchema } from "./interpret.js";

/** Returns every value of `type`, if it has a finite list of them. */
export function getListedValues(type: LeafType): Json[] | undefined {
  if (type.kind === "enum") return type.values;
  if (type.kind === "null") return [null];
  return type.kind === "boolean" ? [true, false] : undefined;
}

/** Whether a reader of `reference` accepts `value`. It compiles no validator, so it is the cheap way to check a few values. */
export function isValidValue(reference: TypeReference, value: Json): boolean {
  const types = getAlternatives(reference).map(({ type }) => type);
  const isExact =
    !reference.target.extraConstraints && !types.some((type) => type.extraConstraints || type.isKindInferred);
  if (isExact) {
    if (types.some((type) => type.kind === "any" || getListedValues(type)?.includes(value))) return true;
    const jsonType = getJsonType(value);
    const hasCandidate = types.some(({ kind }) => kind === jsonType || kind === "enum") || reference.isOpen;
    if (value === null || !hasCandidate) return false;
  }
  return interpretSchema(reference.graph, reference.schema, value);
}

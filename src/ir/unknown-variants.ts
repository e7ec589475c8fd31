import { type Json, toCanonicalJson } from "../json-schema/json.js";
import type { TypeKeyword } from "../json-schema/schema.js";
import { getTypeKeyword } from "./build-leaf-types.js";
import { getVariants } from "./classify-unions.js";
import type { TypeReference } from "./type-reference.js";

/** A set of values that an open enum or union accepts beside its declared variants. */
export type UnknownVariant =
  /** Any value of `jsonType` but the `known` ones. */
  | { kind: "literal"; jsonType: TypeKeyword; known: Json[] }
  /** Any object whose `property` is a string but the `known` ones. */
  | { kind: "internalTag"; property: string; known: string[] }
  /** Any object with one key, but for the `known` ones. */
  | { kind: "externalTag"; known: string[] };

/** Returns the JSON types of the other values that an open enum of `values` accepts. */
export const getOpenJsonTypes = (values: readonly Json[]): TypeKeyword[] =>
  [...new Set(values.map(getTypeKeyword))].filter((type) => type !== "null");

/** Returns what `union` accepts beside its declared variants, if it is open. None of it overlaps a declared variant. */
export function getUnknownVariants(union: TypeReference): UnknownVariant[] {
  const { target } = union;
  // An open member does not open the members beside it.
  if (target.kind === "union" && !target.tag && target.isOpen && !union.isDeclaredOpen) {
    const unknownVariants = target.members.filter(({ isOpen }) => isOpen).flatMap(getUnknownVariants);
    return [...new Map(unknownVariants.map((variant) => [toCanonicalJson(variant), variant])).values()];
  }
  const values: Json[] = [];
  const tagValues = new Set<string>();
  const keys = new Set<string>();
  const structuralKinds = new Set<string>();
  let property: string | undefined;
  for (const { discriminator, type } of getVariants(union)) {
    if (discriminator.kind === "literal") values.push(discriminator.value);
    else if (discriminator.kind === "externalTag") keys.add(discriminator.key);
    else if (discriminator.kind === "structural") structuralKinds.add(type.kind);
    else {
      property ??= discriminator.property;
      tagValues.add(discriminator.value);
    }
  }

  // An externally tagged union writes a variant without data as a string, so an unknown one can have either form.
  const unknownVariants: UnknownVariant[] = getOpenJsonTypes(keys.size > 0 ? [...values, ""] : values)
    .filter((jsonType) => !structuralKinds.has(jsonType === "integer" ? "number" : jsonType))
    .map((jsonType) => ({ kind: "literal", jsonType, known: values }));
  if (property !== undefined) unknownVariants.push({ kind: "internalTag", property, known: [...tagValues] });
  else if (keys.size > 0) unknownVariants.push({ kind: "externalTag", known: [...keys] });
  return unknownVariants;
}

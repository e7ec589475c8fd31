// Approvals quote these texts, so they must not be reworded.

import fnv1a from "@sindresorhus/fnv1a";
import { formatList } from "../../diagnostics/format-text.js";
import { findUsableName } from "../../ir/type-names.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { ArrayType, Bound, NumberType, StringType } from "../../ir/types.js";
import { canonicalizeSchema } from "../../json-schema/canonicalize.js";
import { toCanonicalJson } from "../../json-schema/json.js";
import type { Schema } from "../../json-schema/schema.js";
import { mapSides, type VersionPair } from "../version-pair.js";
import type { TypePair } from "./type-comparison.js";

type LimitedType = StringType | NumberType | ArrayType;

const maxListedAlternatives = 4;

/** Identifies an edit that is too long to describe, so that its approval covers no other. Documentation is ignored. */
export function formatEditHash(schemas: VersionPair<Schema[]>): string {
  const text = canonicalizeSchema({ prefixItems: [{ allOf: schemas.old }, { allOf: schemas.new }] });
  return `edit ${fnv1a(text, { size: 32 }).toString(16).padStart(8, "0")}`;
}

/** Returns the sentence for a keyword that was added, removed or changed. */
export function describeKeywordChange(keyword: string, values: VersionPair<unknown>): string {
  const texts = mapSides((side) => (values[side] === undefined ? "absent" : toCanonicalJson(values[side])));
  return `Its ${keyword} was ${texts.old} and is ${texts.new}.`;
}

/** Whether `describeTypeChange` would describe both types in the same words. */
export const haveSameDescription = (types: TypePair): boolean => describeType(types.old) === describeType(types.new);

/** Returns the sentence for a change of type. */
export const describeTypeChange = (types: TypePair): string =>
  `The type changed from ${describeType(types.old)} to ${describeType(types.new)}.`;

/** Returns the sentence for a change of limits, or `undefined` if they are the same. */
export function describeLimitChange(types: VersionPair<LimitedType>): string | undefined {
  const texts = mapSides((side) => listLimits(types[side]).join(", ") || "none");
  return texts.old === texts.new ? undefined : `The limits changed. Before: ${texts.old}. Now: ${texts.new}.`;
}

function describeType({ target: type }: TypeReference): string {
  switch (type.kind) {
    case "any":
      return "unknown";
    case "number":
      return type.integer ? "integer" : "number";
    case "enum": {
      const values = type.values.map((value) => JSON.stringify(value));
      return formatList(values, "or", maxListedAlternatives);
    }
    case "union": {
      if (type.tag) return `an object tagged by ${type.tag.property}`;
      const members = type.members.map((member) => findUsableName(member) ?? describeType(member));
      return formatList([...new Set(members)], "or", maxListedAlternatives);
    }
    default:
      return type.isKindInferred ? `${type.kind} or any other type` : type.kind;
  }
}

function listLimits(type: LimitedType): string[] {
  switch (type.kind) {
    case "string":
      return [
        ...describeLengthRange(type.minLength, type.maxLength, "characters"),
        ...type.patterns.toSorted().map((pattern) => `matching /${pattern}/`),
      ];
    case "array":
      return [...describeLengthRange(type.minItems, type.maxItems, "items"), ...(type.unique ? ["no repeats"] : [])];
    case "number":
      return [
        ...(type.integer ? ["whole"] : []),
        ...describeBound(type.lower, "above", "at least"),
        ...describeBound(type.upper, "below", "at most"),
        ...type.multiples.toSorted().map((step) => `a multiple of ${step}`),
      ];
  }
}

const describeBound = ({ value, exclusive }: Bound, exclusivePrefix: string, inclusivePrefix: string): string[] =>
  Number.isFinite(value) ? [`${exclusive ? exclusivePrefix : inclusivePrefix} ${value}`] : [];

const describeLengthRange = (min: number, max: number, unit: string): string[] => [
  ...(min > 0 ? [`at least ${min} ${unit}`] : []),
  ...(max < Infinity ? [`at most ${max} ${unit}`] : []),
];

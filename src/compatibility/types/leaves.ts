import type { ArrayType, NumberType, ObjectType, StringType } from "../../ir/types.js";
import { mapSides, type VersionPair } from "../version-pair.js";
import { getBoundaryCandidates } from "../witnesses/values.js";
import { compareArrays } from "./arrays.js";
import { compareConstraints } from "./constraints.js";
import { describeTypeChange } from "./descriptions.js";
import { compareObjects } from "./objects.js";
import { compareNumbers, compareStrings } from "./scalars.js";
import type { TypeComparison } from "./type-comparison.js";

/** Compares two types of the same kind that are neither unions nor enums. */
export function compareLeaves(comparison: TypeComparison): void {
  const types = mapSides((side) => comparison.types[side].target);
  const { kind } = types.old;
  if (kind === "object") compareObjects(comparison, types as VersionPair<ObjectType>);
  if (kind === "array") compareArrays(comparison, types as VersionPair<ArrayType>);
  if (kind === "string") compareStrings(comparison, types as VersionPair<StringType>);
  if (kind === "number") compareNumbers(comparison, types as VersionPair<NumberType>);
  if (!types.old.isKindInferred !== !types.new.isKindInferred) {
    comparison.report({
      code: "type-changed",
      text: describeTypeChange(comparison.types),
      findCandidates: (writer) =>
        types[writer].isKindInferred ? getBoundaryCandidates(comparison.types, writer) : undefined,
    });
  }
  compareConstraints(comparison);
}

import { formatList } from "../../diagnostics/format-text.js";
import { getTagValues } from "../../ir/classify-unions.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { UnionType } from "../../ir/types.js";
import type { Schema, SchemaObject } from "../../json-schema/schema.js";
import { isValidValue } from "../../validation/is-valid-value.js";
import { createPair, getOtherSide, mapSides, type VersionPair, type VersionSide } from "../version-pair.js";
import { getBoundaryCandidates } from "../witnesses/values.js";
import { formatEditHash } from "./descriptions.js";
import {
  areIdentical,
  createMutualBreaks,
  haveSameStructure,
  type TypeComparison,
  type TypePair,
} from "./type-comparison.js";

type ConstraintLists = VersionPair<SchemaObject[]>;

/** Returns the extra constraints that comparing `variants` would miss: those of `reference` and of its nested unions. */
export function getEnclosingConstraints(
  reference: TypeReference,
  variants: ReadonlySet<TypeReference>,
): SchemaObject[] {
  const type = reference.target;
  const constraints = type.extraConstraints ?? [];
  if (type.kind !== "union") return constraints;
  const nestedUnions = type.members.filter((member) => !variants.has(member) && member.target.kind === "union");
  return [
    ...constraints.filter((constraint) => !restatesMembers(constraint, type)),
    ...nestedUnions.flatMap((union) => getEnclosingConstraints(union, variants)),
  ];
}

/** Whether `constraint` is the `anyOf` that a union gets when one of its members has extra constraints. */
const restatesMembers = ({ anyOf }: SchemaObject, { members }: UnionType): boolean =>
  anyOf?.length === members.length && members.every(({ schema }, index) => schema === anyOf[index]);

const formatKeywords = (constraints: ConstraintLists): string =>
  formatList([...new Set([...constraints.old, ...constraints.new].flatMap(Object.keys))], "and");

const isEmpty = (constraints: ConstraintLists) => constraints.old.length + constraints.new.length === 0;

/** Compares extra constraints, such as `not`. The reader's is known to hold only if the writer has an equal one. */
export function compareConstraints(
  comparison: TypeComparison,
  comparedVariants: ReadonlySet<TypeReference> = new Set(),
): void {
  const { types } = comparison;
  const constraints = mapSides((side) => getEnclosingConstraints(types[side], comparedVariants));
  if (isEmpty(constraints)) return;

  function hasMatch(side: VersionSide, constraint: SchemaObject, isMatch: (pair: TypePair) => boolean): boolean {
    return constraints[getOtherSide(side)].some((otherConstraint) =>
      isMatch(getReferences(types, createPair(side, constraint, otherConstraint))),
    );
  }
  function isReannotated(side: VersionSide, constraint: SchemaObject): boolean {
    const { kind } = types[side].target;
    const isMemberList = (constraint.oneOf ?? constraint.anyOf) !== undefined && (kind === "union" || kind === "enum");
    // The variants of a union are compared one by one, including their annotations.
    if (isMemberList && comparedVariants.size > 0) return false;
    return hasMatch(side, constraint, haveSameStructure) && !hasMatch(side, constraint, areIdentical);
  }

  const reannotated = mapSides((side) => constraints[side].filter((constraint) => isReannotated(side, constraint)));
  if (!isEmpty(reannotated)) reportReannotatedConstraints(comparison, reannotated);
  const unmatched = mapSides((side) =>
    constraints[side].filter((constraint) => !hasMatch(side, constraint, haveSameStructure)),
  );
  reportUnmatchedConstraints(comparison, unmatched);
}

const getReferences = (types: TypePair, schemas: VersionPair<Schema>): TypePair =>
  mapSides((side) => types[side].graph.getReference(schemas[side]));

/** Reports constraints whose structure is unchanged, but which contain a changed `format` or annotation. */
function reportReannotatedConstraints(comparison: TypeComparison, constraints: ConstraintLists): void {
  comparison.report({
    code: "constraint-changed",
    text: `A format or an annotation under ${formatKeywords(constraints)} changed (${formatEditHash(constraints)}).`,
    semanticBreaks: createMutualBreaks("Its effect cannot be determined there, so it counts as a break."),
  });
}

function reportUnmatchedConstraints(comparison: TypeComparison, constraints: ConstraintLists): void {
  const { types } = comparison;
  const effectiveConstraints = findEffectiveConstraints(types, constraints);
  if (isEmpty(effectiveConstraints)) return;
  comparison.report({
    code: "constraint-changed",
    text: `What ${formatKeywords(constraints)} allows may have changed (${formatEditHash(constraints)}).`,
    findCandidates(writer) {
      const reader = getOtherSide(writer);
      const writerType = types[writer].target;
      if (effectiveConstraints[reader].length === 0 || writerType.kind === "never") return undefined;
      const acceptsAllValues =
        writerType.kind === "enum" && writerType.values.every((value) => isValidValue(types[reader], value));
      return acceptsAllValues ? undefined : getBoundaryCandidates(types, writer);
    },
  });
}

/**
 * Omits each constraint that applies only to the unknown variants of a union, unless its `else` changed. Its `if` lists
 * the known tag values, so it would otherwise make every new variant a break.
 */
function findEffectiveConstraints(types: TypePair, constraints: ConstraintLists): ConstraintLists {
  const inapplicable = mapSides((side) =>
    constraints[side].find((constraint) => appliesOnlyToOtherTags(constraint, types[side])),
  );
  if (inapplicable.old && inapplicable.new) {
    const elseSchemas = { old: inapplicable.old["else"] as Schema, new: inapplicable.new["else"] as Schema };
    if (!areIdentical(getReferences(types, elseSchemas))) return constraints;
  }
  return mapSides((side) => constraints[side].filter((constraint) => constraint !== inapplicable[side]));
}

/** Whether `constraint` is an `if` with only an `else`, and the tag of `variant` always satisfies the `if`. */
function appliesOnlyToOtherTags(constraint: SchemaObject, variant: TypeReference): boolean {
  if (Object.keys(constraint).toSorted().join() !== "else,if") return false;
  const condition = variant.graph.getReference(constraint["if"] as Schema).target;
  if (condition.kind !== "object" || condition.extraConstraints || condition.rest) return false;
  const [tagField, ...otherFields] = condition.fields.values();
  if (!tagField || otherFields.length > 0 || condition.patterns.length > 0) return false;
  const tagValues = getTagValues(variant.target, tagField.name);
  return tagValues?.every((tagValue) => isValidValue(tagField.type, tagValue)) ?? false;
}

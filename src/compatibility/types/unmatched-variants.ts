import { formatList } from "../../diagnostics/format-text.js";
import { getOnlyField, getRequiredKeys } from "../../ir/alternatives.js";
import { getTagValues } from "../../ir/classify-unions.js";
import { findUsableName } from "../../ir/type-names.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { LeafType, UnionVariant } from "../../ir/types.js";
import { getUnknownVariants, type UnknownVariant } from "../../ir/unknown-variants.js";
import { createSample } from "../../samples/create-sample.js";
import { getListedValues, isValidValue } from "../../validation/is-valid-value.js";
import { getOtherSide, mapSides, type VersionSide } from "../version-pair.js";
import { mergeCandidates, type WitnessCandidates } from "../witnesses/candidates.js";
import { generateValues } from "../witnesses/values.js";
import { isMarkedExperimental } from "./annotations.js";
import { getEnclosingConstraints } from "./constraints.js";
import { describeTypeChange, formatEditHash, haveSameDescription } from "./descriptions.js";
import { isLiteral, isStructural, type VariantLists } from "./match-variants.js";
import { extendLocation, type SemanticBreak, type TypeComparison } from "./type-comparison.js";

const changeVerbs = { old: "removed", new: "added" };

const unknownVariantBreak: SemanticBreak = {
  writer: "old",
  explanation: "The old version still writes it, and the new one reads it as unknown.",
};

/** Reports that only the version `nullableSide` accepts `null`. */
export function reportNullability(comparison: TypeComparison, nullableSide: VersionSide): void {
  comparison.report({
    code: nullableSide === "new" ? "nullable" : "non-nullable",
    text: nullableSide === "new" ? "It may now be null." : "It may no longer be null.",
    findCandidates: (writer) => (writer === nullableSide ? { generate: () => [null] } : undefined),
  });
}

/**
 * Reports the variants that only one version has. A variant with a discriminator is a change of its own if the other
 * version has discriminators too. The remaining variants are one change together.
 */
export function reportUnmatchedVariants(
  comparison: TypeComparison,
  variants: VariantLists,
  unmatchedVariants: VariantLists,
): void {
  const remainingVariants = mapSides((side) => {
    const readers = variants[getOtherSide(side)];
    if (readers.every(isStructural)) return unmatchedVariants[side];
    for (const variant of unmatchedVariants[side]) {
      if (!isStructural(variant)) reportDiscriminatedVariant(comparison, side, variant, readers);
    }
    return unmatchedVariants[side].filter(isStructural);
  });
  reportRemainingVariants(comparison, variants, remainingVariants);
}

function reportDiscriminatedVariant(
  comparison: TypeComparison,
  side: VersionSide,
  variant: UnionVariant,
  readers: readonly UnionVariant[],
): void {
  const { types } = comparison;
  const { discriminator, reference } = variant;
  const name = variant.name ?? (discriminator.kind === "literal" ? JSON.stringify(discriminator.value) : "");
  const candidates = findVariantCandidates(comparison, side, variant, readers);
  // An open enum or union, or a catch-all variant, accepts a removed variant but no longer knows its meaning.
  const isReadAsUnknown = side === "old" && !candidates && (!isLiteral(variant) || types.new.isOpen);
  comparison.report({
    code: `member-${changeVerbs[side]}`,
    text: `The ${isLiteral(variant) ? "value" : "variant"} was ${changeVerbs[side]}.`,
    location: extendLocation(comparison.location, `.${name}`, "variants", name),
    isExperimental: reference !== types[side] && isMarkedExperimental(reference),
    semanticBreaks: isReadAsUnknown ? [unknownVariantBreak] : [],
    findCandidates: (writer) => (writer === side ? candidates : undefined),
  });
}

const isNullVariant = ({ type, discriminator }: UnionVariant) =>
  type.kind === "null" || (discriminator.kind === "literal" && discriminator.value === null);

function reportRemainingVariants(comparison: TypeComparison, variants: VariantLists, remaining: VariantLists): void {
  const [firstVariant, ...otherVariants] = [...remaining.old, ...remaining.new];
  if (!firstVariant) return;
  const candidates = mapSides((writer) => {
    const readers = variants[getOtherSide(writer)];
    return mergeCandidates(
      remaining[writer].map((variant) => findVariantCandidates(comparison, writer, variant, readers)),
    );
  });
  const findCandidates = (writer: VersionSide) => candidates[writer];

  if (otherVariants.length === 0) {
    const side = remaining.old.length > 0 ? "old" : "new";
    if (isNullVariant(firstVariant) && candidates[side]) return reportNullability(comparison, side);
    const subject = describeUntaggedObject(firstVariant, variants[getOtherSide(side)]);
    const verb = changeVerbs[side];
    if (subject) return comparison.report({ code: `member-${verb}`, text: `${subject} was ${verb}.`, findCandidates });
  }
  const schemas = mapSides((side) => remaining[side].map(({ reference }) => reference.schema));
  const text = haveSameDescription(comparison.types)
    ? `Its members changed (${formatEditHash(schemas)}).`
    : describeTypeChange(comparison.types);
  comparison.report({ code: "type-changed", text, findCandidates });
}

/** Identifies an object among the objects of the other version, by its type name or by its distinctive required keys. */
function describeUntaggedObject(variant: UnionVariant, otherVariants: readonly UnionVariant[]): string | undefined {
  const otherKeyLists = otherVariants.flatMap(({ type }) => (type.kind === "object" ? [getRequiredKeys(type)] : []));
  if (variant.type.kind !== "object" || otherKeyLists.length === 0) return undefined;
  const name = findUsableName(variant.reference);
  if (name !== undefined) return `The member ${name}`;
  const keys = getRequiredKeys(variant.type).filter((key) => !otherKeyLists.every((list) => list.includes(key)));
  return keys.length > 0 ? `A form that requires ${formatList(keys, "and")}` : undefined;
}

/** Returns values of `variant` that the other version, whose variants are `readers`, may reject. */
function findVariantCandidates(
  comparison: TypeComparison,
  writer: VersionSide,
  variant: UnionVariant,
  readers: readonly UnionVariant[],
): WitnessCandidates | undefined {
  const readerUnion = comparison.types[getOtherSide(writer)];
  const { discriminator, reference, type } = variant;
  const listedValues = discriminator.kind === "literal" ? [discriminator.value] : getListedValues(type);
  if (listedValues) {
    const rejectedValues = listedValues.filter((value) => !isValidValue(readerUnion, value));
    return rejectedValues.length > 0 ? { generate: () => rejectedValues } : undefined;
  }

  // A constraint of the union can reject a value that one of its variants accepts.
  const readerReferences = new Set(readers.map((reader) => reader.reference));
  const isUnconstrained = getEnclosingConstraints(readerUnion, readerReferences).length === 0;
  if (isUnconstrained && readers.some((reader) => acceptsByKind(reader.type, type))) return undefined;
  if (isAcceptedAsUnknown(variant, readerUnion)) return undefined;

  const rejections = readers
    .filter((reader) => canOverlap(variant, reader))
    .map((reader) => comparison.findRejectedValues(writer, reference, reader.reference));
  if (isUnconstrained && rejections.includes(undefined)) return undefined;
  const readerTypes = readers.map((reader) => reader.type);
  return mergeCandidates([{ generate: () => generateValues(reference, readerTypes) }, ...rejections]);
}

/** Whether `readerType` accepts every value of `writerType` because it constrains only other JSON types, or none. */
function acceptsByKind(readerType: LeafType, writerType: LeafType): boolean {
  if (readerType.extraConstraints) return false;
  if (readerType.kind === "any") return true;
  if (!readerType.isKindInferred || writerType.isKindInferred) return false;
  return writerType.kind !== readerType.kind && writerType.kind !== "any";
}

/** Whether a value of `variant` can be a value of `reader`. Different values of one discriminator never overlap. */
function canOverlap(variant: UnionVariant, reader: UnionVariant): boolean {
  if (reader.type.kind !== variant.type.kind) return false;
  const written = variant.discriminator;
  const read = reader.discriminator;
  if (read.kind === "structural" || read.kind !== written.kind) return true;
  return read.kind === "internalTag" && written.kind === "internalTag" && read.property !== written.property;
}

function isAcceptedAsUnknown({ reference, type }: UnionVariant, readerUnion: TypeReference): boolean {
  if (!readerUnion.isOpen || type.isKindInferred) return false;
  if (!getUnknownVariants(readerUnion).some((unknown) => matchesUnknownVariant(type, unknown))) return false;
  // The keywords beside an open union apply to its unknown variants too.
  const sample = createSample(reference, "minimal");
  return sample === undefined || isValidValue(readerUnion, sample);
}

function matchesUnknownVariant(type: LeafType, unknown: UnknownVariant): boolean {
  switch (unknown.kind) {
    case "literal":
      return (
        unknown.jsonType === type.kind || (unknown.jsonType === "integer" && type.kind === "number" && type.integer)
      );
    case "internalTag":
      return getTagValues(type, unknown.property)?.every((value) => !unknown.known.includes(value)) ?? false;
    case "externalTag": {
      const field = getOnlyField(type);
      const writesOtherKeys = type.kind === "object" && type.rest !== undefined && !type.rest.isForbidden;
      return field !== undefined && !writesOtherKeys && !unknown.known.includes(field.name);
    }
  }
}

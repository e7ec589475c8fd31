import { getAlternatives } from "../../ir/alternatives.js";
import { getMergedVariants } from "../../ir/classify-unions.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { UnionVariant } from "../../ir/types.js";
import { isValidValue } from "../../validation/is-valid-value.js";
import { mapSides, type VersionPair, versionSides } from "../version-pair.js";
import { compareExperimentalFlags, isMarkedExperimental } from "./annotations.js";
import { compareConstraints } from "./constraints.js";
import { compareLeaves } from "./leaves.js";
import { isLiteral, matchVariants } from "./match-variants.js";
import { extendLocation, type TypeComparison } from "./type-comparison.js";
import { reportNullability, reportUnmatchedVariants } from "./unmatched-variants.js";

/** Compares two types of any kinds. Beside a union or a type of another kind, a leaf is a union with one variant. */
export function compareTypes(comparison: TypeComparison): void {
  const { types } = comparison;
  const { kind } = types.old.target;
  if (kind === types.new.target.kind && kind !== "union" && kind !== "enum") return compareLeaves(comparison);

  // `T | null` is compared as `T`, so that it shares its changes with every other use of `T`.
  const nonNullTypes = mapSides((side) => findNonNullMember(types[side]));
  const isNullSeparable =
    (nonNullTypes.old || nonNullTypes.new) &&
    versionSides.every((side) => nonNullTypes[side] || !isValidValue(types[side], null));
  if (!isNullSeparable) return compareVariants(comparison);
  if (!nonNullTypes.old || !nonNullTypes.new) reportNullability(comparison, nonNullTypes.new ? "new" : "old");
  const innerTypes = mapSides((side) => nonNullTypes[side] ?? types[side]);
  comparison.compareChild(innerTypes, comparison.location);
}

/** Returns `T` if the type is exactly `T | null`. */
function findNonNullMember({ target: type }: TypeReference): TypeReference | undefined {
  if (type.kind !== "union" || type.members.length !== 2) return undefined;
  if (type.isOpen !== type.members.some((member) => member.isOpen)) return undefined;
  // A `null` member with extra constraints may accept nothing.
  const [member, ...others] = type.members.filter(({ target }) => target.kind !== "null" || target.extraConstraints);
  return member && others.length === 0 && !isValidValue(member, null) ? member : undefined;
}

/** Returns the variants that a writer may write: the declared ones, and any string if an enum has a string member. */
function getWritableVariants(reference: TypeReference): UnionVariant[] {
  const isConstrained = reference.target.extraConstraints !== undefined;
  const variants = getMergedVariants(reference).filter(
    ({ discriminator }) =>
      discriminator.kind !== "literal" || !isConstrained || isValidValue(reference, discriminator.value),
  );
  if (variants.some(({ type }) => type.kind === "string")) return variants;
  return [...variants, ...findStringVariants(reference)];
}

function findStringVariants(union: TypeReference): UnionVariant[] {
  return getAlternatives(union).flatMap(({ reference, type }): UnionVariant[] => {
    if (type.kind === "enum") return type.members?.flatMap(findStringVariants) ?? [];
    return type.kind === "string" ? [{ name: undefined, reference, type, discriminator: { kind: "structural" } }] : [];
  });
}

function compareVariants(comparison: TypeComparison): void {
  const { types } = comparison;
  const variants = mapSides((side) => getWritableVariants(types[side]));
  const matches = matchVariants(variants);
  for (const [oldVariant, newVariant] of matches) compareVariant(comparison, { old: oldVariant, new: newVariant });

  const matchedVariants = new Set([...matches].flat());
  const unmatchedVariants = mapSides((side) => variants[side].filter((variant) => !matchedVariants.has(variant)));
  reportUnmatchedVariants(comparison, variants, unmatchedVariants);

  const { isOpen } = types.new;
  if (types.old.isOpen !== isOpen && matches.size > 0) {
    const text = `Unknown members are now ${isOpen ? "accepted" : "refused"}.`;
    comparison.report({ code: isOpen ? "opened" : "closed", text });
  }
  compareConstraints(comparison, new Set([...variants.old, ...variants.new].map(({ reference }) => reference)));
}

function compareVariant(comparison: TypeComparison, variants: VersionPair<UnionVariant>): void {
  const { types } = comparison;
  const variantTypes = mapSides((side) => variants[side].reference);
  if (variantTypes.old === types.old && variantTypes.new === types.new) return;
  const { name } = variants.new;
  let { location } = comparison;
  if (name !== undefined) {
    // The fields of a variant are written directly under its name.
    const { path, sourcePath } = extendLocation(location, `.${name}`, "variants", name);
    location = { path, sourcePath, fieldsPath: sourcePath };
  }
  compareExperimentalFlags(comparison, variantTypes, location);
  if (isLiteral(variants.old)) return;
  const isExperimental = variantTypes.old !== types.old && isMarkedExperimental(variantTypes.old);
  comparison.compareChild(variantTypes, location, { isExperimental });
}

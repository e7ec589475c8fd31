import { getOnlyField, getRequiredKeys } from "../../ir/alternatives.js";
import { getTagValues } from "../../ir/classify-unions.js";
import { findUsableName } from "../../ir/type-names.js";
import type { UnionVariant } from "../../ir/types.js";
import { toCanonicalJson } from "../../json-schema/json.js";
import type { VersionPair, VersionSide } from "../version-pair.js";
import { haveSameStructure } from "./type-comparison.js";

/** The variants of a type in both versions. */
export type VariantLists = VersionPair<readonly UnionVariant[]>;

/** Whether `variant` is one value of an enum. */
export const isLiteral = ({ discriminator }: UnionVariant): boolean => discriminator.kind === "literal";

/** Whether `variant` has no literal value, tag or key that identifies it. */
export const isStructural = ({ discriminator }: UnionVariant): boolean => discriminator.kind === "structural";

/** Maps each old variant to its new version. Variants match by discriminator, then by similarity, never by index. */
export function matchVariants(variants: VariantLists): Map<UnionVariant, UnionVariant> {
  const matches = matchByDiscriminator(variants);
  addSimilarVariants(variants, matches);
  return matches;
}

function matchByDiscriminator(variants: VariantLists): Map<UnionVariant, UnionVariant> {
  const discriminators = [...variants.old, ...variants.new].map(({ discriminator }) => discriminator);
  const tagProperty = discriminators.find((discriminator) => discriminator.kind === "internalTag")?.property;
  const isExternallyTagged = discriminators.some(({ kind }) => kind === "externalTag");

  function getKey({ discriminator, type }: UnionVariant): string | undefined {
    if (discriminator.kind === "literal") return `value ${toCanonicalJson(discriminator.value)}`;
    if (discriminator.kind === "internalTag") return `${discriminator.property} is ${discriminator.value}`;
    if (discriminator.kind === "externalTag") return ` is ${discriminator.key}`;
    // A plain object can be a variant of the union that the other version has in its position.
    const tagValues = tagProperty === undefined ? undefined : getTagValues(type, tagProperty);
    if (tagValues?.length === 1) return `${tagProperty} is ${tagValues[0]}`;
    const onlyField = isExternallyTagged ? getOnlyField(type) : undefined;
    return onlyField && ` is ${onlyField.name}`;
  }

  const newVariantsByKey = new Map(variants.new.map((variant) => [getKey(variant), variant]));
  const matches = new Map<UnionVariant, UnionVariant>();
  for (const oldVariant of variants.old) {
    const key = getKey(oldVariant);
    const newVariant = key === undefined ? undefined : newVariantsByKey.get(key);
    if (newVariant) matches.set(oldVariant, newVariant);
  }
  return matches;
}

const getRequiredKeySet = ({ type }: UnionVariant): string => JSON.stringify(getRequiredKeys(type).toSorted());

function haveSameName(oldVariant: UnionVariant, newVariant: UnionVariant): boolean {
  const name = findUsableName(oldVariant.reference);
  return name !== undefined && name === findUsableName(newVariant.reference);
}

/** Adds to `matches` the remaining variants of the same kind, where at least one of the two has no discriminator. */
function addSimilarVariants(variants: VariantLists, matches: Map<UnionVariant, UnionVariant>): void {
  const matchedVariants = new Set([...matches].flat());
  const isUnmatched = (variant: UnionVariant) => !isLiteral(variant) && !matchedVariants.has(variant);
  const getUnmatched = (side: VersionSide, { type }: UnionVariant) =>
    variants[side].filter((variant) => variant.type.kind === type.kind && isUnmatched(variant));

  function hasUniqueRequiredKeys(side: VersionSide, variant: UnionVariant): boolean {
    if (variant.type.kind !== "object") return false;
    const keySet = getRequiredKeySet(variant);
    return getUnmatched(side, variant).every((other) => other === variant || getRequiredKeySet(other) !== keySet);
  }

  // The most reliable criterion is first.
  const criteria: ((oldVariant: UnionVariant, newVariant: UnionVariant) => boolean)[] = [
    (oldVariant, newVariant) => haveSameStructure({ old: oldVariant.reference, new: newVariant.reference }),
    haveSameName,
    (oldVariant, newVariant) =>
      getRequiredKeySet(oldVariant) === getRequiredKeySet(newVariant) &&
      hasUniqueRequiredKeys("old", oldVariant) &&
      hasUniqueRequiredKeys("new", newVariant),
    (oldVariant) => getUnmatched("old", oldVariant).length === 1 && getUnmatched("new", oldVariant).length === 1,
  ];
  for (const isSimilar of criteria) {
    for (const oldVariant of variants.old.filter(isUnmatched)) {
      const newVariant = getUnmatched("new", oldVariant).find(
        (candidate) => (isStructural(oldVariant) || isStructural(candidate)) && isSimilar(oldVariant, candidate),
      );
      if (!newVariant) continue;
      matches.set(oldVariant, newVariant);
      matchedVariants.add(oldVariant).add(newVariant);
    }
  }
}

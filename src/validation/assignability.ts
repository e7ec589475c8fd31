import { getAlternatives } from "../ir/alternatives.js";
import { getVariants } from "../ir/classify-unions.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Bound, LeafType, NumberType, StringType, Type } from "../ir/types.js";
import { getUnknownVariants } from "../ir/unknown-variants.js";
import { toCanonicalJson } from "../json-schema/json.js";
import { getListedValues, isValidValue } from "./is-valid-value.js";

/**
 * Whether every value of `source` is provably a value of `target`. It decides scalars, enums and their unions. An object
 * or an array is assignable only to itself and to `unknown`, and one pattern never implies another.
 */
export function isAssignable(source: TypeReference, target: TypeReference): boolean {
  if (source.target === target.target) return true;
  const targetTypes = [...getAlternatives(target), ...getUnknownScalars(target).flatMap(getAlternatives)].map(
    ({ type }) => type,
  );
  const isAssignableToAny = (type: LeafType) => targetTypes.some((targetType) => isLeafAssignable(type, targetType));
  const areVariantsAssignable = getVariants(source).every(({ type, discriminator }) => {
    if (isAssignableToAny(type)) return true;
    const values = discriminator.kind === "literal" ? [discriminator.value] : getListedValues(type);
    return values?.every((value) => isValidValue(target, value)) ?? false;
  });
  return (
    areVariantsAssignable && getUnknownScalars(source).every(({ target: type }) => isAssignableToAny(type as LeafType))
  );
}

/** Returns the types of the unknown values, other than objects, that an open enum or union accepts. */
export function getUnknownScalars(reference: TypeReference): TypeReference[] {
  if (!reference.isOpen) return [];
  return getUnknownVariants(reference).flatMap((variant) =>
    variant.kind === "literal" && variant.jsonType !== "object"
      ? [reference.graph.getReference({ type: variant.jsonType })]
      : [],
  );
}

/** Whether `source` states each extra constraint of `target` in the same words, which is the only proof that it holds. */
export function hasSameConstraints(source: Type, target: Type): boolean {
  const constraints = new Set(source.extraConstraints?.map(toCanonicalJson));
  return target.extraConstraints?.every((constraint) => constraints.has(toCanonicalJson(constraint))) ?? true;
}

function isLeafAssignable(source: LeafType, target: LeafType): boolean {
  if (source === target) return true;
  if (!hasSameConstraints(source, target)) return false;
  if (source.kind === "string" && target.kind === "string") return isStringAssignable(source, target);
  if (source.kind === "number" && target.kind === "number") {
    return source.isBigInt === target.isBigInt && isNumberAssignable(source, target);
  }
  return (
    target.kind === "any" || (source.kind === target.kind && (source.kind === "null" || source.kind === "boolean"))
  );
}

/** Whether the lengths and patterns of `source` imply those of `target`. */
export const isStringAssignable = (source: StringType, target: StringType): boolean =>
  source.minLength >= target.minLength &&
  source.maxLength <= target.maxLength &&
  target.patterns.every((pattern) => source.patterns.includes(pattern));

/** Compares declared bounds. To include an integer `format`, pass types with `getEffectiveBounds` applied. */
export function isNumberAssignable(source: NumberType, target: NumberType): boolean {
  const sourceSteps = source.integer ? [1, ...source.multiples] : source.multiples;
  const isMultipleOf = (step: number) => sourceSteps.some((sourceStep) => Number.isInteger(sourceStep / step));
  const negate = (bound: Bound) => ({ ...bound, value: -bound.value });
  return (
    (!target.integer || isMultipleOf(1)) &&
    target.multiples.every(isMultipleOf) &&
    isAboveLimit(source.lower, target.lower, source.integer) &&
    isAboveLimit(negate(source.upper), negate(target.upper), source.integer)
  );
}

function isAboveLimit(lower: Bound, limit: Bound, isInteger: boolean): boolean {
  const minInteger = lower.exclusive ? Math.floor(lower.value) + 1 : Math.ceil(lower.value);
  const min = isInteger ? { value: minInteger, exclusive: false } : lower;
  return min.value > limit.value || (min.value === limit.value && (min.exclusive || !limit.exclusive));
}

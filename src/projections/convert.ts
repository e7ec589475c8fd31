import type { TypeReference } from "../ir/type-reference.js";
import type { Alternative, ArrayType } from "../ir/types.js";
import { hasSameConstraints, isAssignable } from "../validation/assignability.js";
import { isValidValue } from "../validation/is-valid-value.js";
import { formatType } from "./format-type.js";
import { planObject } from "./objects.js";
import { type ConversionSite, isRootSource, type Planner } from "./planner.js";
import { copyStep, type Step } from "./steps.js";
import { planVariants } from "./variants.js";

const isNullable = (reference: TypeReference): boolean => isValidValue(reference, null);

/** Plans how each value of `source` becomes a value of `target`. With `skipsNull`, the step never receives null. */
export function planConversion(
  planner: Planner,
  source: TypeReference,
  target: TypeReference,
  site: ConversionSite,
  skipsNull = false,
): Step {
  if (target.target.kind === "any" && !target.target.extraConstraints) {
    // A copy would include the event's tag or a dropped field.
    const mustRebuild = isRootSource(site) || planner.hasDropInside(site.sourcePath);
    if (!mustRebuild || source.target.kind === "any") return copyStep;
    target = source;
  }
  const nonNullSource = findNonNullMember(source);
  const nonNullTarget = findNonNullMember(target);
  if (nonNullSource && (skipsNull || isNullable(target))) {
    const otherwise = planConversion(planner, nonNullSource, nonNullTarget ?? target, site);
    if (skipsNull || otherwise === copyStep) return otherwise;
    return { kind: "choice", arms: [{ test: { by: "value", value: null }, step: copyStep }], otherwise, open: false };
  }
  if (nonNullTarget && !nonNullSource && !isNullable(source)) target = nonNullTarget;
  if (skipsNull && isNullable(source)) return planVariants(planner, source, target, site, true);
  if (isRootSource(site)) return planVariants(planner, source, target, site, false);
  return planSharedConversion(planner, source, target, site);
}

/** Returns the `T` of `T | null`. */
function findNonNullMember({ target }: TypeReference): TypeReference | undefined {
  if (target.kind !== "union" || target.members.length !== 2) return undefined;
  const [member, ...others] = target.members.filter((candidate) => candidate.target.kind !== "null");
  return member && others.length === 0 && !isNullable(member) ? member : undefined;
}

/** Plans each pair of named types once. This also ends the recursion of recursive types. */
function planSharedConversion(
  planner: Planner,
  source: TypeReference,
  target: TypeReference,
  site: ConversionSite,
): Step {
  const dropPath = planner.hasDropInside(site.sourcePath) ? site.sourcePath.join(".") : undefined;
  const [from, to] = dropPath === undefined ? [source.declarationName, target.declarationName] : [];
  let entry = planner.conversions.find(
    (other) =>
      other.source === source.target &&
      other.target === target.target &&
      other.dropPath === dropPath &&
      other.conversion.from === from &&
      other.conversion.to === to &&
      (other.isCalled || !other.isComplete),
  );
  if (entry) {
    entry.isCalled = true;
  } else {
    entry = {
      source: source.target,
      target: target.target,
      dropPath,
      conversion: { from, to, step: copyStep },
      isComplete: false,
      isCalled: from !== undefined && to !== undefined,
    };
    planner.conversions.push(entry);
    entry.conversion.step = planVariants(planner, source, target, site, false);
    entry.isComplete = true;
  }
  const { conversion, isComplete, isCalled } = entry;
  const canInline = isComplete && (!isCalled || conversion.step === copyStep);
  return canInline ? conversion.step : { kind: "call", conversion };
}

/** Plans a conversion between two alternatives of the same JSON type. */
export function planLeaf(planner: Planner, source: Alternative, target: Alternative, site: ConversionSite): Step {
  const { type: sourceType } = source;
  const { type: targetType } = target;
  if (!hasSameConstraints(sourceType, targetType)) {
    const keywords = targetType.extraConstraints!.flatMap(Object.keys).join(", ");
    return planner.reportMismatch(site, `the source lacks these constraints of the wire type: ${keywords}`);
  }
  if (sourceType.kind === "object" && targetType.kind === "object") {
    return planObject(planner, source.reference, targetType, site);
  }
  if (sourceType.kind === "array" && targetType.kind === "array") {
    return planArray(planner, sourceType, targetType, site);
  }
  if (isAssignable(source.reference, target.reference)) return copyStep;
  return planner.reportMismatch(site, `${formatType(sourceType)} is not always ${formatType(targetType)}`);
}

function planArray(planner: Planner, source: ArrayType, target: ArrayType, site: ConversionSite): Step {
  if (source.minItems < target.minItems || source.maxItems > target.maxItems) {
    return planner.reportMismatch(site, `${formatType(source)} is not always ${formatType(target)}`);
  }
  const elementSite = { ...site, isTopLevel: false, isElement: true };
  const planElement = (index: number) =>
    planConversion(planner, source.prefix[index] ?? source.items, target.prefix[index] ?? target.items, elementSite);
  const prefixLength = Math.min(source.maxItems, Math.max(source.prefix.length, target.prefix.length));
  const prefix = Array.from({ length: prefixLength }, (_, index) => planElement(index));
  const rest = source.maxItems > prefixLength ? planElement(prefixLength) : copyStep;
  const isCopy = [...prefix, rest].every((step) => step === copyStep);

  // Rebuilding objects can omit the only fields in which they differ. Renaming enum values cannot.
  const isChoice = (rest.kind === "call" ? rest.conversion.step : rest).kind === "choice";
  const preservesUniqueness = isCopy || source === target || (isChoice && source.items.target.kind === "enum");
  if (target.unique && !(source.unique && preservesUniqueness)) {
    return planner.reportMismatch(site, "the converted items may repeat, and the wire type has uniqueItems");
  }
  if (isCopy) return copyStep;
  if (prefixLength === 0 && target.minItems !== target.maxItems) return { kind: "list", each: rest };
  return { kind: "tuple", prefix, rest, exact: source.minItems === prefixLength && source.maxItems === prefixLength };
}

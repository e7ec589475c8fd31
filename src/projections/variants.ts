import { findClosestName, formatList } from "../diagnostics/format-text.js";
import { getVariants } from "../ir/classify-unions.js";
import { isEmptyType } from "../ir/emptiness.js";
import { getEffectiveBounds, getIntegerRange } from "../ir/integer-formats.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { NumberType, UnionVariant } from "../ir/types.js";
import { isSameJson, type Json } from "../json-schema/json.js";
import { getUnknownScalars, isAssignable, isNumberAssignable } from "../validation/assignability.js";
import { isValidValue } from "../validation/is-valid-value.js";
import { collectCandidates } from "./candidates.js";
import { planChoice } from "./choice.js";
import { formatType } from "./format-type.js";
import { mergeVariants } from "./merge-variants.js";
import { planObject } from "./objects.js";
import { findByName } from "./pairing.js";
import { type ConversionSite, getEmptyObjectType, isRootSource, type Planner } from "./planner.js";
import { createConstantStep, copyStep, createObjectStep, createReadStep, type Step } from "./steps.js";

const isLiteral = ({ discriminator }: UnionVariant, value: Json): boolean =>
  discriminator.kind === "literal" && isSameJson(discriminator.value, value);

const isNullVariant = (variant: UnionVariant): boolean => variant.type.kind === "null" || isLiteral(variant, null);

/** Plans a conversion for each variant of `source`. A type that is not a union is its own only variant. */
export function planVariants(
  planner: Planner,
  source: TypeReference,
  target: TypeReference,
  site: ConversionSite,
  skipsNull: boolean,
): Step {
  const variants = getVariants(source).filter(
    (variant) => !(skipsNull && isNullVariant(variant)) && !isEmptyType(variant.reference),
  );
  // A copy would include the event's tag.
  if (variants.length === 0 && isRootSource(site)) {
    return { kind: "choice", arms: [], otherwise: undefined, open: false };
  }
  const isSameType = source.target === target.target;
  const mergedSteps = isSameType ? mergeVariants(planner, variants, site) : undefined;
  // Both types list such a value, but a constraint rejects it, as `oneOf` does with a value that is listed twice.
  const isExcluded = (value: Json) =>
    source.target.extraConstraints !== undefined &&
    getVariants(target).some((variant) => isLiteral(variant, value)) &&
    !isValidValue(source, value);
  const arms = variants.map((variant) => {
    const { discriminator } = variant;
    const isCopy = discriminator.kind === "literal" && (isSameType || isExcluded(discriminator.value));
    const step = isCopy ? copyStep : (mergedSteps?.get(variant) ?? planVariant(planner, variant, target, site));
    return { variant, step };
  });
  if (source.isOpen && !acceptsUnknownVariants(source, target)) {
    planner.reportMismatch(site, "the source is open, and the wire type does not accept its unknown variants", {
      fix: "Add open: true to the wire type, or set manual: true and implement the projection.",
    });
  }
  return planChoice(planner, source, arms, site);
}

/** Returns a key for the way that the objects in `union` are tagged, or `undefined` if they are not. */
function getTagStyle(union: TypeReference): string | undefined {
  for (const { discriminator } of getVariants(union)) {
    if (discriminator.kind === "internalTag") return `internalTag ${discriminator.property}`;
    if (discriminator.kind === "externalTag") return "externalTag";
  }
  return undefined;
}

/** An unknown variant is copied unchanged, so both types must represent it in the same way. */
function acceptsUnknownVariants(source: TypeReference, target: TypeReference): boolean {
  if (!getUnknownScalars(source).every((scalar) => isAssignable(scalar, target))) return false;
  const tagStyle = getTagStyle(source);
  return tagStyle === undefined || (target.isOpen && tagStyle === getTagStyle(target));
}

function getVariantSite({ name, discriminator }: UnionVariant, site: ConversionSite): ConversionSite {
  return name === undefined || discriminator.kind === "literal" ? site : { ...site, variantName: name };
}

/** Plans `variant` to the variant of `target` that has the same name, or else to one that has its JSON type. */
function planVariant(planner: Planner, variant: UnionVariant, target: TypeReference, site: ConversionSite): Step {
  const matches = variant.name === undefined ? [] : findByName(variant.name, getVariants(target));
  if (matches.length === 0) return planVariantByType(planner, variant, target, site);
  if (matches.some(({ name }) => name !== matches[0]!.name)) {
    const names = formatList(matches.map(({ name }) => `"${name}"`));
    const message = `"${variant.name}" in ${site.sourcePath.join(".")} could become ${names} in ${planner.formatWireField(site)}`;
    return planner.report("projection-ambiguous", site, message, { fix: "Give it exactly one of those names." });
  }
  const getRank = (match: UnionVariant) => (match.discriminator.kind === variant.discriminator.kind ? 0 : 1);
  return planner.planBestCandidate(
    matches.toSorted((a, b) => getRank(a) - getRank(b)),
    (match) => planNamedVariant(planner, variant, match, getVariantSite(variant, site)),
  );
}

function planVariantByType(planner: Planner, variant: UnionVariant, target: TypeReference, site: ConversionSite): Step {
  const { name, type, discriminator } = variant;
  const wireVariants = getVariants(target);
  if (discriminator.kind === "literal") {
    const { value } = discriminator;
    // An open enum accepts any name, which would hide a variant that the wire type does not declare.
    const requiresDeclaration = name !== undefined && target.isOpen;
    if (!requiresDeclaration && isValidValue(target, value)) {
      const hasBigInt = wireVariants.some((other) => other.type.kind === "number" && other.type.isBigInt);
      return typeof value === "number" && hasBigInt ? { kind: "constant", value, target } : copyStep;
    }
  } else if (type.kind !== "object" && type.kind !== "array" && isAssignable(variant.reference, target)) {
    if (type.kind === "number") checkIntegerRange(planner, type, wireVariants, site);
    return copyStep;
  }

  const candidates = wireVariants.filter((other) => {
    if (other.type.kind !== type.kind || other.discriminator.kind === "literal") return false;
    return other.discriminator.kind === "structural" || discriminator.kind === "structural";
  });
  if (candidates.length === 0) return reportUnmatchedVariant(planner, variant, wireVariants, site);
  const variantSite = getVariantSite(variant, site);
  return planner.planBestCandidate(candidates, (candidate) =>
    planner.recursion.planLeaf(planner, variant, candidate, variantSite),
  );
}

const formatVariant = ({ discriminator, type }: UnionVariant): string =>
  discriminator.kind === "literal" ? JSON.stringify(discriminator.value) : formatType(type);

function reportUnmatchedVariant(
  planner: Planner,
  variant: UnionVariant,
  wireVariants: readonly UnionVariant[],
  site: ConversionSite,
): Step {
  const wireNames = wireVariants.flatMap(({ name }) => name ?? []);
  if (variant.name !== undefined && wireNames.length > 0) {
    const nearest = findClosestName(variant.name, wireNames);
    return planner.reportMismatch(site, `the wire type has no variant "${variant.name}"`, { nearest });
  }
  const expected = formatList([...new Set(wireVariants.map(formatVariant))]) || "no value";
  const reason = `the source may be ${formatVariant(variant)}, and the wire type accepts ${expected}`;
  return planner.reportMismatch(site, reason);
}

/** Warns when the wire's integer `format` is narrower than the source. A server rejects such a message when it sends it. */
function checkIntegerRange(
  planner: Planner,
  source: NumberType,
  wireVariants: readonly UnionVariant[],
  site: ConversionSite,
): void {
  const wireTypes = wireVariants.flatMap(({ type }) => (type.kind === "number" ? [type] : []));
  const applyFormatRange = (type: NumberType) => ({ ...type, ...getEffectiveBounds(type) });
  // An integer with no format of its own is held in 64 bits.
  const actual = applyFormatRange({ ...source, format: getIntegerRange(source.format) ? source.format : "int64" });
  if (wireTypes.length === 0 || wireTypes.some((type) => isNumberAssignable(actual, applyFormatRange(type)))) return;
  const { format } = wireTypes[0]!;
  planner.reportMismatch(site, `the source may be outside the range of ${format}, and the message is then rejected`, {
    severity: "warning",
    fix: `Give the source format: ${format}, or widen the wire field.`,
  });
}

/** Plans a conversion between variants of the same name. Each can be a literal, internally tagged or externally tagged. */
function planNamedVariant(planner: Planner, source: UnionVariant, target: UnionVariant, site: ConversionSite): Step {
  const { discriminator } = source;
  const { discriminator: wireDiscriminator } = target;
  if (discriminator.kind === "internalTag") {
    return planVariantFields(planner, source.reference, target, site, discriminator.property);
  }
  if (discriminator.kind !== "externalTag") {
    if (wireDiscriminator.kind === "literal" && target.name === source.name) return copyStep;
    return planVariantFields(planner, getEmptyObjectType(planner.graph), target, site);
  }

  const { key, body } = discriminator;
  const bodySite = { ...site, sourcePath: [...site.sourcePath, key], isTopLevel: false };
  if (wireDiscriminator.kind === "externalTag") {
    const wirePath = [...site.wirePath, wireDiscriminator.key];
    const bodyStep = planner.recursion.planConversion(planner, body, wireDiscriminator.body, { ...bodySite, wirePath });
    return createObjectStep([{ name: wireDiscriminator.key, step: createReadStep("value", [key], bodyStep) }]);
  }
  if (body.target.kind !== "object") {
    return planner.reportMismatch(bodySite, "the source is not an object, so the wire variant has no field for it");
  }
  return createReadStep("value", [key], planVariantFields(planner, body, target, bodySite));
}

/** Plans the variant `target` from the fields of the object `source`. */
function planVariantFields(
  planner: Planner,
  source: TypeReference,
  target: UnionVariant,
  site: ConversionSite,
  sourceTag?: string,
): Step {
  const { discriminator } = target;
  if (discriminator.kind === "literal") {
    // This records the fields, so that they are reported as unused.
    collectCandidates(planner, { type: source, sourcePath: site.sourcePath, root: "value", path: [] }, sourceTag);
    return createConstantStep(discriminator.value);
  }
  const type = discriminator.kind === "externalTag" ? discriminator.body.target : target.type;
  if (type.kind !== "object") return planner.reportMismatch(site, "the value of the wire variant is not an object");
  if (discriminator.kind === "internalTag") {
    return planObject(planner, source, type, site, { sourceTag, wireTag: discriminator });
  }
  const name = target.name!;
  const bodySite = { ...site, wirePath: [...site.wirePath, name] };
  return createObjectStep([{ name, step: planObject(planner, source, type, bodySite, { sourceTag }) }]);
}

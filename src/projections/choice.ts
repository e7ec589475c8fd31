import { allJsonTypes, getRequiredKeys } from "../ir/alternatives.js";
import { getDeclaredType } from "../ir/declared-type.js";
import { getPropertyType } from "../ir/fields.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { UnionVariant } from "../ir/types.js";
import { getJsonType, isRecord, type JsonType } from "../json-schema/json.js";
import { createSample } from "../samples/create-sample.js";
import { isValidValue } from "../validation/is-valid-value.js";
import type { ConversionSite, Planner } from "./planner.js";
import { type Choice, copyStep, type Step, type Test } from "./steps.js";
import { planUnknownVariant } from "./unknown-variants.js";

interface Arm {
  variant: UnionVariant;
  step: Step;
}

interface TestedArm extends Arm {
  test: Test;
}

const getVariantJsonType = ({ discriminator, type }: UnionVariant): JsonType =>
  discriminator.kind === "literal" ? getJsonType(discriminator.value) : (type.kind as JsonType);

const toChoiceArm = ({ test, step }: TestedArm): Choice["arms"][number] => ({ test, step });

/** Plans the tests that select one of `variantArms` from a value of `source` alone. */
export function planChoice(
  planner: Planner,
  source: TypeReference,
  variantArms: readonly Arm[],
  site: ConversionSite,
): Step {
  const { isOpen } = source;
  if (variantArms.every(({ step }) => step === copyStep)) return copyStep;
  const arms: Choice["arms"] = [];
  for (const jsonType of allJsonTypes) {
    const group = variantArms.filter(({ variant }) => getVariantJsonType(variant) === jsonType);
    const discriminatedArms = planDiscriminatedArms(planner, group, site);
    const structuralArms = group.filter(({ variant }) => !createDiscriminatorTest(variant));
    const distinctArms = new Map(structuralArms.map((arm) => [arm.step, arm]));
    // An unknown variant must not be mistaken for the last known one.
    const mustTestAll = isOpen && discriminatedArms.length > 0;
    const { keyArms, untestedArms } = findKeyTests([...distinctArms.values()], mustTestAll);
    const isAmbiguous =
      untestedArms.length > 1 ||
      (jsonType === "object" && hasFalseMatch(discriminatedArms, [...keyArms, ...untestedArms]));
    if (isAmbiguous) {
      const reason = `the ${jsonType} variants of the source cannot be distinguished`;
      return planner.reportMismatch(site, reason, { fix: "Give the union a tag." });
    }
    const typeArms = untestedArms.map((arm) => ({ ...arm, test: createTypeTest(arm.variant) }));
    arms.push(...[...discriminatedArms, ...keyArms, ...typeArms].map(toChoiceArm));
  }
  const unknownVariantStep = planUnknownVariant(planner, source, site);
  if (unknownVariantStep && !arms.some(({ test }) => test.by === "type" && test.type === "object")) {
    arms.push({ test: { by: "type", type: "object" }, step: unknownVariantStep, isUnknownVariant: true });
  }
  if (arms.length === 1 && !isOpen) return arms[0]!.step;
  // An enum needs an arm only for each value that is renamed.
  if (arms.every(({ test }) => test.by === "value") && arms.some(({ step }) => step === copyStep)) {
    return { kind: "choice", arms: arms.filter(({ step }) => step !== copyStep), otherwise: copyStep, open: isOpen };
  }
  return { kind: "choice", arms, otherwise: isOpen ? copyStep : undefined, open: isOpen };
}

/** Returns one arm for each distinct discriminator among `arms`. */
function planDiscriminatedArms(planner: Planner, arms: readonly Arm[], site: ConversionSite): TestedArm[] {
  const testedArms = arms.flatMap((arm) => {
    const test = createDiscriminatorTest(arm.variant);
    return test ? [{ ...arm, test }] : [];
  });
  const groups = Map.groupBy(testedArms, ({ test }) => JSON.stringify(test));
  return [...groups.values()].map((forms) => {
    const first = forms[0]!;
    return first.test.by === "value" ? first : { ...first, step: planForms(planner, forms, site) };
  });
}

/** Plans the choice among the forms of one tag value, which are distinguished like untagged objects. */
function planForms(planner: Planner, forms: readonly Arm[], site: ConversionSite): Step {
  const distinctForms = [...new Map(forms.map((form) => [form.variant.type, form])).values()];
  const firstStep = distinctForms[0]!.step;
  if (distinctForms.every(({ step }) => step === firstStep)) return firstStep;
  const { keyArms, untestedArms } = findKeyTests(distinctForms, false);
  if (untestedArms.length > 1) {
    const reason = `the forms of the variant "${forms[0]!.variant.name}" cannot be distinguished`;
    return planner.reportMismatch(site, reason, { fix: "Give each form a required field of its own, or merge them." });
  }
  return { kind: "choice", arms: keyArms.map(toChoiceArm), otherwise: untestedArms[0]!.step, open: false };
}

function createTypeTest(variant: UnionVariant): Test {
  const isBigInt = variant.type.kind === "number" && variant.type.isBigInt;
  return { by: "type", type: getVariantJsonType(variant), ...(isBigInt && { isBigInt }) };
}

function createDiscriminatorTest({ discriminator, type }: UnionVariant): Test | undefined {
  switch (discriminator.kind) {
    case "internalTag":
      return { by: "tag", tag: discriminator.property, name: discriminator.value };
    case "externalTag":
      return { by: "key", name: discriminator.key };
    case "literal": {
      const { value } = discriminator;
      return value === null || typeof value !== "object" ? { by: "value", value } : undefined;
    }
    case "structural":
      return type.kind === "null" ? { by: "value", value: null } : undefined;
  }
}

/** Whether the test of one of `discriminatedArms` can match a later variant that has a different step. */
function hasFalseMatch(discriminatedArms: readonly TestedArm[], structuralArms: readonly Arm[]): boolean {
  const hasCommonTag = new Set(discriminatedArms.map(({ test }) => (test.by === "tag" ? test.tag : test))).size === 1;
  return discriminatedArms.some(({ test, step }, index) => {
    const laterArms = hasCommonTag ? structuralArms : [...discriminatedArms.slice(index + 1), ...structuralArms];
    return laterArms.some((later) => later.step !== step && canMatch(later.variant, test));
  });
}

/** Whether a writer of `variant` can send the tag or key that `test` checks. A tolerated key does not count. */
function canMatch({ reference, type, discriminator }: UnionVariant, test: Test): boolean {
  if (type.kind !== "object" || test.by === "value" || test.by === "type") return false;
  if (test.by === "tag" && discriminator.kind === "internalTag" && discriminator.property === test.tag) return false;
  const key = test.by === "tag" ? test.tag : test.name;
  const declaredType = getDeclaredType(reference.graph, type);
  const { fields, extraConstraints } = declaredType;
  const propertyType = getPropertyType(reference.graph, declaredType, key);
  if (!propertyType || propertyType.isForbidden) return false;
  if (propertyType.isUnconstrained && fields.size > 0 && !fields.has(key)) return false;
  if (test.by === "key") return true;
  const sample = extraConstraints && createSample(reference, "minimal");
  if (isRecord(sample)) return isValidValue(reference, { ...sample, [key]: test.name });
  return isValidValue(propertyType, test.name);
}

/**
 * Identifies each untagged object by a required field that no later one has. The last arm needs no test, unless
 * `mustTestAll` is set.
 */
function findKeyTests(
  arms: readonly Arm[],
  mustTestAll: boolean,
): { keyArms: TestedArm[]; untestedArms: readonly Arm[] } {
  const needsTest = arms.length > (mustTestAll ? 0 : 1) && arms.every(({ variant }) => variant.type.kind === "object");
  for (const arm of needsTest ? arms : []) {
    const otherArms = arms.filter((other) => other !== arm);
    const tests = getRequiredKeys(arm.variant.type).map((name): Test => ({ by: "key", name }));
    const test = tests.find((candidate) => !otherArms.some(({ variant }) => canMatch(variant, candidate)));
    if (!test) continue;
    const { keyArms, untestedArms } = findKeyTests(otherArms, mustTestAll);
    return { keyArms: [{ ...arm, test }, ...keyArms], untestedArms };
  }
  return { keyArms: [], untestedArms: arms };
}

import { kebabCase } from "change-case";
import { getAlternatives } from "../../ir/alternatives.js";
import { findField } from "../../ir/fields.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { getOwn, isRecord, isSameJson } from "../../json-schema/json.js";
import type { Annotations } from "../../json-schema/schema.js";
import { isSentBy } from "../message-parts.js";
import { getOtherSide, mapSides, type VersionPair, versionSides } from "../version-pair.js";
import { describeKeywordChange } from "./descriptions.js";
import {
  areIdentical,
  createMutualBreaks,
  getDeclarationLocation,
  type SemanticBreak,
  type TypeComparison,
  type TypeLocation,
  type TypePair,
} from "./type-comparison.js";

interface AnnotationChange {
  keyword: string;
  values: VersionPair<unknown>;
  types: TypePair;
  /** Both versions let a writer omit the annotated value. */
  isOptional: boolean;
}

/** Returns the breaks that a changed annotation causes, or `undefined` if the annotation has no meaning there. */
type AnnotationRule = (change: AnnotationChange) => SemanticBreak[] | undefined;

/** Whether `reference` has `experimental: true`. */
export const isMarkedExperimental = (reference: TypeReference): boolean =>
  reference.getAnnotation("experimental") === true;

/** Reports a change to `experimental`. A client without the opt-in neither sends nor receives an experimental value. */
export function compareExperimentalFlags(
  comparison: TypeComparison,
  types: TypePair,
  location: TypeLocation,
  wasRequired = false,
): void {
  const isExperimental = mapSides((side) => isMarkedExperimental(types[side]));
  if (isExperimental.old === isExperimental.new) return;
  if (isExperimental.old) {
    comparison.report({ code: "stabilised", text: "It is no longer experimental.", location });
    return;
  }
  comparison.report({
    code: "became-experimental",
    text: "It is now experimental.",
    location,
    findCandidates(writer) {
      if (writer === "new" && !wasRequired) return undefined;
      return { generate: () => [], isCertain: true, onlyFrom: writer === "old" ? "client" : "server" };
    },
  });
}

/** Returns the breaks of a keyword that validators do not check: a reader that declares it relies on its value. */
export function getContentBreaks(keyword: string, values: VersionPair<unknown>): SemanticBreak[] {
  const explanation = `A reader may be sent a value that does not follow its ${keyword}.`;
  const writers = versionSides.filter((writer) => values[getOtherSide(writer)] !== undefined);
  return writers.map((writer) => ({ writer, explanation }));
}

const checkDefault: AnnotationRule = ({ values, types, isOptional }) => {
  if (!isOptional || areDefaultsEquivalent(types, values)) return [];
  const isDeclaredInBoth = values.old !== undefined && values.new !== undefined;
  return createMutualBreaks(
    isDeclaredInBoth
      ? "The two versions read an absent value differently."
      : "Only one version says what an absent value means, so it counts as a break.",
  );
};

/** Compares two defaults in the fields that both versions declare. A default of `null` is equivalent to none. */
function areDefaultsEquivalent(types: TypePair, values: VersionPair<unknown>): boolean {
  const { old: oldValue, new: newValue } = values;
  if (!isRecord(oldValue) || !isRecord(newValue)) return isSameJson(oldValue ?? null, newValue ?? null);
  return Object.keys({ ...oldValue, ...newValue }).every((key) => {
    const fields = mapSides((side) => findField(types[side], [key]));
    const fieldValues = { old: getOwn(oldValue, key), new: getOwn(newValue, key) };
    if (!fields.old || !fields.new) {
      const isAddedOrRemoved = fields.old !== fields.new;
      return isAddedOrRemoved || isSameJson(fieldValues.old, fieldValues.new);
    }
    const fieldTypes = { old: fields.old.type, new: fields.new.type };
    if (Object.hasOwn(oldValue, key) && Object.hasOwn(newValue, key)) {
      return areDefaultsEquivalent(fieldTypes, fieldValues);
    }
    // In the version that omits the key, the field has its own default.
    const effectiveValues = mapSides((side) => fieldValues[side] ?? findAnnotation(fieldTypes[side], "default"));
    return isSameJson(effectiveValues.old ?? null, effectiveValues.new ?? null);
  });
}

const acceptsStrings = (reference: TypeReference) =>
  getAlternatives(reference).some(({ type }) => type.kind === "string");

const checkContent: AnnotationRule = ({ keyword, values, types }) =>
  acceptsStrings(types.old) && acceptsStrings(types.new) ? getContentBreaks(keyword, values) : undefined;

const checkReadOnly: AnnotationRule = ({ values }) => {
  const explanation = "Old clients still set it, and the new server may ignore or reject it.";
  return values.new ? [{ writer: "old", explanation, appliesTo: (part) => isSentBy(part, "client") }] : [];
};

const checkWriteOnly: AnnotationRule = ({ values }) => {
  const explanation = "The new server no longer sends it.";
  return values.new ? [{ writer: "new", explanation, appliesTo: (part) => isSentBy(part, "server") }] : [];
};

const annotationRules: Record<string, AnnotationRule> = {
  default: checkDefault,
  // Writers must send valid values with or without it.
  lenient: () => [],
  readOnly: checkReadOnly,
  writeOnly: checkWriteOnly,
  contentEncoding: checkContent,
  contentMediaType: checkContent,
  contentSchema: checkContent,
};

const annotationRuleEntries = Object.entries(annotationRules);

/** Returns an annotation of `reference`, or of its first member that has it, as in `T | null`. A false flag is absent. */
function findAnnotation(reference: TypeReference, keyword: string): unknown {
  const value = reference.getAnnotation(keyword as keyof Annotations);
  if (value !== undefined) return value === false && keyword !== "default" ? undefined : value;
  const { target } = reference;
  if (target.kind !== "union" || target.tag) return undefined;
  for (const member of target.members) {
    const memberValue = findAnnotation(member, keyword);
    if (memberValue !== undefined) return memberValue;
  }
  return undefined;
}

/** Returns the declaration that both versions inherit the annotation from, so that its change is reported once. */
function findDeclaringLocation({ keyword, values, types }: AnnotationChange): TypeLocation | undefined {
  const name = types.new.declarationName;
  if (name === undefined || name !== types.old.declarationName) return undefined;
  const isInherited = versionSides.every(
    (side) => findAnnotation(types[side].graph.getDeclaration(name), keyword) === values[side],
  );
  return isInherited ? getDeclarationLocation(name) : undefined;
}

/** Reports each changed annotation that affects a peer. Annotations belong to a reference, so each use is compared. */
export function compareAnnotations(
  comparison: TypeComparison,
  types: TypePair,
  location: TypeLocation,
  { isOptional = false, isExperimental = false } = {},
): void {
  if (areIdentical(types)) return;
  for (const [keyword, checkAnnotation] of annotationRuleEntries) {
    const values = { old: findAnnotation(types.old, keyword), new: findAnnotation(types.new, keyword) };
    if (isSameJson(values.old, values.new)) continue;
    const change = { keyword, values, types, isOptional };
    const semanticBreaks = checkAnnotation(change);
    if (!semanticBreaks) continue;
    comparison.report({
      code: `${kebabCase(keyword)}-changed`,
      text: describeKeywordChange(keyword, values),
      location: findDeclaringLocation(change) ?? location,
      semanticBreaks,
      isExperimental,
    });
  }
}

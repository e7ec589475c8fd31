// The one pass that finds out how the variants of a union are discriminated.

import type { SourceLocation } from "../diagnostics/source-location.js";
import { getJsonType, type Json, type JsonType, toCanonicalJson } from "../json-schema/json.js";
import { parseReferenceName, type SchemaObject } from "../json-schema/schema.js";
import { getAlternatives, getJsonTypes, getOnlyAllowedField, getOnlyField, getRequiredKeys } from "./alternatives.js";
import type { TypeReference } from "./type-reference.js";
import type { Alternative, EnumType, ObjectType, TaggedAlternative, Type, UnionVariant } from "./types.js";

/** An `anyOf` or `oneOf`, whose branches already include the keywords beside it. */
export interface UnionInput {
  branches: TypeReference[];
  base: TypeReference;
  isExclusive: boolean;
  isOpen: boolean;
  /** The declared tag property. */
  tag: string | undefined;
  source: SourceLocation;
}

/** Returns what a union is in effect: one type, an enum, a tagged union or an untagged union. */
export function classifyUnion(input: UnionInput): Type {
  const { source, base } = input;
  const members = input.branches.filter(({ target }) => target.kind !== "never");
  if (members.length === 0) return { kind: "never", source };
  if (members.length === 1 && !input.isOpen && input.tag === undefined) return members[0]!.target;

  const isOpen = input.isOpen || members.some((member) => member.isOpen);
  const alternatives = members.flatMap(getAlternatives);
  const schemas = members.map(({ schema }) => schema);
  const extraConstraints: SchemaObject[] = [];
  if (members.some(({ target }) => target.extraConstraints)) extraConstraints.push({ anyOf: schemas });
  if (input.isExclusive && members.length > 1 && !findDispatch(members)) extraConstraints.push({ oneOf: schemas });
  const common = { source, ...(extraConstraints.length > 0 && { extraConstraints }) };

  if (members.some(({ target }) => target.kind === "any")) return { kind: "any", ...common };
  const values = input.isOpen || !isPartlyOpen(alternatives) ? findEnumValues(alternatives) : undefined;
  if (values) return { kind: "enum", ...values, isOpen: isOpen || values.isOpen, members, ...common };
  const property = findTagProperty(alternatives, { preferred: input.tag });
  if (property === undefined) return { kind: "union", members, isOpen, base, ...common };
  const tag = { property, alternatives: alternatives.flatMap((each) => splitByTagValue(each, property)) };
  return { kind: "union", members, isOpen, base, tag, ...common };
}

/** An open enum of numbers beside a closed enum of strings accepts no other string, as one open enum would. */
function isPartlyOpen(alternatives: readonly Alternative[]): boolean {
  const getEnumJsonTypes = (isOpen: boolean) =>
    new Set(
      alternatives.flatMap(({ type }) => (type.kind === "enum" && type.isOpen === isOpen ? getJsonTypes(type) : [])),
    );
  const openTypes = getEnumJsonTypes(true);
  return openTypes.size > 0 && !getEnumJsonTypes(false).isSubsetOf(openTypes.add("null"));
}

/** A union of enums is an enum, and an unconstrained string beside string values makes it open. */
function findEnumValues(alternatives: readonly Alternative[]): Pick<EnumType, "values" | "isOpen"> | undefined {
  const values = alternatives.flatMap(({ type }) => (type.kind === "enum" ? type.values : []));
  const others = alternatives.filter(({ type }) => type.kind !== "enum");
  const isAnyString = ({ type }: Alternative) =>
    type.kind === "string" && type.minLength === 0 && type.maxLength === Infinity && type.patterns.length === 0;
  if (values.length === 0 || !others.every(isAnyString)) return undefined;
  if (others.length > 0 && values.some((value) => typeof value !== "string")) return undefined;
  const distinctValues = new Map(values.map((value) => [toCanonicalJson(value), value]));
  return { values: [...distinctValues.values()], isOpen: others.length > 0 };
}

function splitByTagValue({ reference, type }: Alternative, tagProperty: string): TaggedAlternative[] {
  const tagValues = getTagValues(type, tagProperty)!;
  return tagValues.map((tagValue) => {
    const schemas = [reference.schema, { properties: { [tagProperty]: { const: tagValue } } }];
    const narrowed = tagValues.length === 1 ? reference : reference.graph.intersectSchemas(schemas, reference.source);
    return { reference: narrowed, type: narrowed.target as ObjectType, tagProperty, tagValue };
  });
}

/** Returns the strings that the required field `property` of an object is limited to. */
export function getTagValues(type: Type, property: string): string[] | undefined {
  const field = type.kind === "object" ? type.fields.get(property) : undefined;
  if (!field?.required || canHaveProperties(field.type)) return undefined;
  const { target } = field.type;
  if (target.kind !== "enum" || target.isOpen) return undefined;
  return target.values.every((value) => typeof value === "string") ? target.values : undefined;
}

/** Such a field is no tag. It can refer to the union that is being built, so this does not read its target. */
function canHaveProperties({ graph, schema }: TypeReference): boolean {
  const schemas = new Set([schema]);
  for (const current of schemas) {
    if (typeof current === "boolean") continue;
    if (current.properties) return true;
    if (current.$ref !== undefined) schemas.add(graph.getSchema(parseReferenceName(current.$ref)));
    for (const members of [current.allOf, current.anyOf, current.oneOf])
      members?.forEach((member) => schemas.add(member));
  }
  return false;
}

interface TagSearch<Leaf> {
  /** The property to try first. */
  preferred?: string | undefined;
  /** Alternatives with the same group may share a tag value. By default, each is its own group. */
  getGroup?: (alternative: Leaf) => unknown;
  minValueCount?: number;
}

/** Returns a property whose value identifies the group of each of `alternatives`. */
function findTagProperty<Leaf extends Alternative>(
  alternatives: readonly Leaf[],
  { preferred, getGroup = (alternative) => alternative, minValueCount = 1 }: TagSearch<Leaf> = {},
): string | undefined {
  const [first] = alternatives;
  if (first?.type.kind !== "object") return undefined;
  const firstCandidate = preferred ?? first.tagProperty;
  const candidates = [...(firstCandidate === undefined ? [] : [firstCandidate]), ...first.type.fields.keys()];
  return candidates.find((property) => {
    const groupsByValue = new Map<string, unknown>();
    function claimValues(alternative: Leaf): boolean {
      const values = getTagValues(alternative.type, property);
      const group = values?.length === 1 ? getGroup(alternative) : alternative;
      return values?.every((value) => groupsByValue.getOrInsert(value, group) === group) ?? false;
    }
    return alternatives.every(claimValues) && groupsByValue.size >= minValueCount;
  });
}

/** The same where one tag value may have several forms. One shared value is a tag only if other values are accepted. */
function findSharedTagProperty(objects: readonly Alternative[], acceptsOtherValues: boolean): string | undefined {
  const findShared = (minValueCount: number) => findTagProperty(objects, { getGroup: () => "all", minValueCount });
  return findTagProperty(objects) ?? findShared(2) ?? (acceptsOtherValues ? findShared(1) : undefined);
}

function isOpenWithOneMember(reference: TypeReference): boolean {
  const { target } = reference;
  return target.kind === "union" && target.members.length === 1 && reference.isDeclaredOpen;
}

/** Returns the tag property of a union in which every alternative has one, although a variant may have several forms. */
export function getCommonTag(reference: TypeReference): string | undefined {
  const { target } = reference;
  if (target.kind !== "union") return undefined;
  if (target.tag) return target.tag.property;
  const alternatives = getAlternatives(reference);
  return alternatives.length > 1 ? findSharedTagProperty(alternatives, isOpenWithOneMember(reference)) : undefined;
}

/** Whether `type` is the member of a union that accepts, by way of `not`, what the others reject. */
export const isCatchAll = ({ extraConstraints = [] }: Type): boolean =>
  extraConstraints.some((constraint) => constraint["not"] !== undefined);

/** Returns the tag property of the `objects` in a union, which may have other members and a catch-all. */
function findObjectTag(union: TypeReference, objects: readonly Alternative[]): string | undefined {
  if (objects.length < 2) return undefined;
  const property = findSharedTagProperty(objects, isOpenWithOneMember(union));
  if (property !== undefined) return property;

  const { known = [], catchAlls = [] } = Object.groupBy(objects, ({ type }) =>
    isCatchAll(type) ? "catchAlls" : "known",
  );
  const candidate = catchAlls.length > 0 ? findSharedTagProperty(known, true) : undefined;
  if (candidate === undefined) return undefined;
  const acceptsAnyValue = ({ type }: Alternative) =>
    getRequiredKeys(type).includes(candidate) && !getTagValues(type, candidate);
  return catchAlls.every(acceptsAnyValue) ? candidate : undefined;
}

const variantsByReference = new WeakMap<TypeReference, readonly UnionVariant[]>();

/**
 * Returns the variants of a type: each enum value, each tagged object, and each other alternative. A tag value that has
 * several forms gives one variant for each.
 */
export function getVariants(reference: TypeReference): readonly UnionVariant[] {
  return variantsByReference.getOrInsertComputed(reference, classifyVariants);
}

function classifyVariants(union: TypeReference): UnionVariant[] {
  const alternatives = getAlternatives(union);
  const objects = alternatives.filter(({ type }) => type.kind === "object");
  const objectTag = findObjectTag(union, objects);
  // An open union is a union even while it has one member.
  const isUnion = alternatives.filter(({ type }) => type.kind !== "null").length > 1 || union.isOpen;
  const keys = objects.map(({ type }) => getOnlyField(type)?.name);
  const isExternallyTagged = isUnion && !keys.includes(undefined) && new Set(keys).size === keys.length;

  return alternatives.flatMap(({ reference, type, tagProperty }): UnionVariant[] => {
    if (type.kind === "never") return [];
    if (type.kind === "enum") return getEnumVariants(reference, type);
    const property = objectTag ?? tagProperty;
    const tagValues = property === undefined ? undefined : getTagValues(type, property);
    if (property !== undefined && tagValues) {
      return tagValues.map((value) => ({
        name: value,
        reference,
        type,
        discriminator: { kind: "internalTag", property, value },
      }));
    }
    const field = isExternallyTagged ? getOnlyField(type) : undefined;
    if (!field) return [{ name: undefined, reference, type, discriminator: { kind: "structural" } }];
    return [
      { name: field.name, reference, type, discriminator: { kind: "externalTag", key: field.name, body: field.type } },
    ];
  });
}

/** Each value's reference is the member that lists it, which has its annotations. */
function getEnumVariants(reference: TypeReference, type: EnumType): UnionVariant[] {
  const references = new Map<Json, TypeReference>();
  for (const variant of type.members?.flatMap(getVariants) ?? []) {
    if (variant.discriminator.kind === "literal") references.set(variant.discriminator.value, variant.reference);
  }
  return type.values.map((value) => ({
    name: typeof value === "string" ? value : undefined,
    reference: references.get(value) ?? reference,
    type,
    discriminator: { kind: "literal", value },
  }));
}

/** The same as `getVariants`, with the forms of each tag value merged into one variant. Its `type` is the first form. */
export function getMergedVariants(union: TypeReference): readonly UnionVariant[] {
  const variants = getVariants(union);
  if (union.target.kind !== "union" || union.target.tag) return variants;
  const groups = Map.groupBy(variants, (variant) =>
    variant.discriminator.kind === "internalTag" ? JSON.stringify(variant.discriminator) : variant,
  );
  return [...groups.values()].map((group) => {
    const forms = group.map(({ reference }) => reference);
    return { ...group[0]!, reference: findMemberWithForms(union, forms) ?? union.graph.createUnion(forms) };
  });
}

/** Returns the member of `union`, at any depth, whose alternatives are exactly `forms`. */
function findMemberWithForms({ target }: TypeReference, forms: readonly TypeReference[]): TypeReference | undefined {
  if (forms.length === 1) return forms[0];
  for (const member of target.kind === "union" ? target.members : []) {
    const alternatives = getAlternatives(member).map(({ reference }) => reference);
    if (!forms.every((form) => alternatives.includes(form))) continue;
    return alternatives.length === forms.length ? member : findMemberWithForms(member, forms);
  }
  return undefined;
}

/** Selects, among the values of one JSON type, the only member of a union that can accept one. Numbers are member indexes. */
export type Dispatch =
  | { kind: "jsonType"; memberIndex: number }
  | { kind: "literal"; cases: [Json, number][] }
  | { kind: "internalTag"; property: string; cases: [string, number][] }
  | { kind: "externalTag"; cases: [string, number][] };

type IndexedAlternative = Alternative & { memberIndex: number };

/**
 * Proves that `members` are disjoint by returning a dispatch for each JSON type, or returns `undefined`. With
 * `tagProperty`, objects are dispatched on it even if they all belong to one member.
 */
export function findDispatch(
  members: readonly TypeReference[],
  tagProperty?: string,
): Map<JsonType, Dispatch> | undefined {
  const groups = new Map<JsonType, IndexedAlternative[]>();
  for (const [memberIndex, member] of members.entries()) {
    for (const alternative of getAcceptedAlternatives(member)) {
      if (alternative.type.kind === "any" || alternative.type.isKindInferred) return undefined;
      for (const jsonType of getJsonTypes(alternative.type))
        groups.getOrInsert(jsonType, []).push({ ...alternative, memberIndex });
    }
  }

  const dispatches = new Map<JsonType, Dispatch>();
  for (const [jsonType, alternatives] of groups) {
    const { memberIndex } = alternatives[0]!;
    const needsTag = tagProperty !== undefined && jsonType === "object";
    if (!needsTag && alternatives.every((alternative) => alternative.memberIndex === memberIndex)) {
      dispatches.set(jsonType, { kind: "jsonType", memberIndex });
      continue;
    }
    // An open member accepts any tag or key, so it can overlap with every other member.
    const acceptsAnyTag = (member: TypeReference) => member.isOpen && !hasFixedTag(member, tagProperty);
    if (alternatives.some((alternative) => acceptsAnyTag(members[alternative.memberIndex]!))) return undefined;
    const dispatch =
      findLiteralDispatch(jsonType, alternatives) ??
      findTagDispatch(alternatives, tagProperty) ??
      findKeyDispatch(alternatives);
    if (!dispatch) return undefined;
    dispatches.set(jsonType, dispatch);
  }
  return dispatches;
}

/** Whether even the unknown variants of an open union have a known value of `property`. */
function hasFixedTag({ target }: TypeReference, property: string | undefined): boolean {
  return property !== undefined && target.kind === "union" && getTagValues(target.base.target, property)?.length === 1;
}

const anyString = { type: "string" } as const;

/** An open, externally tagged union also accepts a string: an unknown variant without data. */
function getAcceptedAlternatives(member: TypeReference): Alternative[] {
  const alternatives = getAlternatives(member);
  const hasUntaggedObject = alternatives.some(
    ({ type, tagProperty }) => tagProperty === undefined && type.kind === "object",
  );
  if (!member.isOpen || !hasUntaggedObject) return alternatives;
  return [...alternatives, ...getAlternatives(member.graph.getReference(anyString))];
}

function findLiteralDispatch(jsonType: JsonType, alternatives: readonly IndexedAlternative[]): Dispatch | undefined {
  const cases: [Json, number][] = [];
  for (const { type, memberIndex } of alternatives) {
    if (type.kind !== "enum" || type.extraConstraints) return undefined;
    for (const value of type.values) if (getJsonType(value) === jsonType) cases.push([value, memberIndex]);
  }
  const distinctValues = new Set(cases.map(([value]) => toCanonicalJson(value)));
  return distinctValues.size === cases.length ? { kind: "literal", cases } : undefined;
}

function findTagDispatch(
  alternatives: readonly IndexedAlternative[],
  preferred: string | undefined,
): Dispatch | undefined {
  const property = findTagProperty(alternatives, { preferred, getGroup: ({ memberIndex }) => memberIndex });
  if (property === undefined) return undefined;
  const cases = new Map<string, number>();
  for (const { type, memberIndex } of alternatives) {
    for (const value of getTagValues(type, property)!) cases.set(value, memberIndex);
  }
  return { kind: "internalTag", property, cases: [...cases] };
}

function findKeyDispatch(alternatives: readonly IndexedAlternative[]): Dispatch | undefined {
  const cases = new Map<string, number>();
  for (const { type, memberIndex } of alternatives) {
    const field = getOnlyAllowedField(type);
    if (!field || cases.has(field.name)) return undefined;
    cases.set(field.name, memberIndex);
  }
  return { kind: "externalTag", cases: [...cases] };
}

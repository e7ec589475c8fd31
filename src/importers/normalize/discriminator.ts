import { toCanonicalJson, isRecord, type Json, getOwn, getValueAt } from "../../json-schema/json.js";
import { parseReferenceName, type Schema, type SchemaObject } from "../../json-schema/schema.js";
import { getStringAt } from "../formats/foreign-schemas.js";
import { getFragment } from "../references/schema-file.js";

type Types = ReadonlyMap<string, Schema>;

/** The tag values that a `discriminator` gives one member of its union. */
interface MemberTags {
  /** The keys of `mapping` that lead to the member. */
  mappedTags: string[];
  /** The name of the type that the member refers to, which is its tag when nothing else gives one. */
  typeName: string | undefined;
}

/** What the `discriminator` of a union says. It is read before references are rewritten, as `mapping` repeats them. */
export interface Discriminator {
  tag: string;
  keyword: "oneOf" | "anyOf";
  members: MemberTags[];
}

/** Reads OpenAPI's `discriminator` from a foreign schema. With `defaultMapping` the tag is optional, so it selects nothing. */
export function readDiscriminator(schema: Record<string, unknown>): Discriminator | undefined {
  const { discriminator } = schema;
  const keyword = "oneOf" in schema ? "oneOf" : "anyOf";
  const members = schema[keyword];
  const tag = typeof discriminator === "string" ? discriminator : getStringAt(discriminator, "propertyName");
  if (tag === undefined || !Array.isArray(members) || getStringAt(discriminator, "defaultMapping")) return undefined;

  const references = members.map((member) => getStringAt(member, "$ref") ?? getStringAt(getOnlyPart(member), "$ref"));
  const knownReferences = new Set(references);
  const mapping = getValueAt(discriminator, ["mapping"]);
  const tagsByTarget = new Map<string | undefined, string[]>();
  for (const [value, target] of Object.entries(isRecord(mapping) ? mapping : {})) {
    if (typeof target !== "string") continue;
    // A target may be a bare name, or keep the path that it had in an OpenAPI document.
    tagsByTarget.getOrInsert(knownReferences.has(target) ? target : getTypeName(target), []).push(value);
  }
  const getMemberTags = (reference: string | undefined): MemberTags => {
    const typeName = reference && getTypeName(reference);
    const mappedTags = [...new Set([reference, typeName])].flatMap((target) => tagsByTarget.get(target) ?? []);
    return { mappedTags, typeName };
  };
  return { tag, keyword, members: references.map(getMemberTags) };
}

function getOnlyPart(member: unknown): unknown {
  const parts = getValueAt(member, ["allOf"]);
  return Array.isArray(parts) && parts.length === 1 ? parts[0] : undefined;
}

const getTypeName = (reference: string): string =>
  (getFragment(reference) || reference.replace(/\.(json|ya?ml)$/, "")).split("/").at(-1)!;

/**
 * Makes each member of `union` require its own value of the tag, in place. The union stays as it is when its members do
 * so already, or when they cannot be given distinct values.
 */
export function applyDiscriminator(union: SchemaObject, discriminator: Discriminator, types: Types): void {
  const { tag, keyword } = discriminator;
  const members = (union[keyword] ?? []).map((schema, index) => ({
    schema,
    ...discriminator.members[index]!,
    ...describeTag(schema, tag, types),
  }));
  const objects = members.filter(({ schema }) => !isNull(schema));
  const declared = objects.map(({ values }) => values);
  if (objects.every(({ isRequired }) => isRequired) && areDisjoint(declared)) return;

  const defaults = objects.map(({ defaultValue }) => (defaultValue === undefined ? undefined : [defaultValue]));
  const names = objects.map(({ typeName }) => (typeName === undefined ? undefined : [typeName]));
  const hasDistinctDefaults = areDisjoint(defaults);
  const hasSharedValues = !areDisjoint(declared.filter((values) => values !== undefined));
  const tagValues = objects.map(({ mappedTags, values }, index) => {
    if (values && (!hasSharedValues || values.length === 1)) return values;
    const candidates = mappedTags.length > 0 ? mappedTags : (hasDistinctDefaults ? defaults : names)[index];
    // The keys of `mapping` are strings, even where the tag is a number.
    return values?.filter((value) => candidates?.map(String).includes(String(value))) ?? candidates;
  });
  if (!areDisjoint(tagValues)) return;

  const tagged = objects.flatMap(({ schema }, index) => tagValues[index]!.map((value) => addTag(schema, tag, value)));
  union[keyword] = [...tagged, ...union[keyword]!.filter(isNull)];
  union["x-discriminator"] = { propertyName: tag };
}

const isNull = (schema: Schema) => typeof schema === "object" && schema.type === "null";

function areDisjoint(lists: readonly (Json[] | undefined)[]): boolean {
  const values = lists.flatMap((list) => list ?? []).map(toCanonicalJson);
  return lists.every((list) => list?.length) && new Set(values).size === values.length;
}

function addTag(member: Schema, tag: string, value: Json): Schema {
  if (typeof member === "boolean") return member;
  // Later steps mark schemas in place, so a member with several tag values needs a copy for each.
  const copy = structuredClone(member);
  const required = [...new Set([tag, ...(copy.required ?? [])])];
  return { ...copy, type: "object", properties: { ...copy.properties, [tag]: { const: value } }, required };
}

/** What a schema says of the property `tag`, through its references and compositions. */
interface TagDescription {
  values: Json[] | undefined;
  defaultValue: Json | undefined;
  isRequired: boolean;
}

function describeTag(schema: Schema, tag: string, types: Types, ancestors: Schema[] = []): TagDescription {
  const parts = ancestors.includes(schema) ? [] : getConjuncts(schema, types);
  const fields = parts.flatMap((part) => getConjuncts(getOwn(part.properties, tag) ?? true, types));
  const unions = parts
    .flatMap(({ oneOf, anyOf }) => [oneOf, anyOf].filter((members) => members !== undefined))
    .map((members) => members.map((member) => describeTag(member, tag, types, [...ancestors, schema])));
  const valueLists = [
    ...fields.map((field) => getListedValues(field, types)),
    ...unions.map((members) => joinValues(members.map(({ values }) => values))),
  ].filter((values) => values !== undefined);
  return {
    values: valueLists[0]?.filter((value) => valueLists.every((values) => values.includes(value))),
    defaultValue: fields.find((field) => field.default !== undefined)?.default,
    isRequired:
      parts.some(({ required }) => required?.includes(tag)) ||
      unions.some((members) => members.every(({ isRequired }) => isRequired)),
  };
}

/** Returns `schema` and the schemas that it includes through `$ref` and `allOf`. */
function getConjuncts(schema: Schema, types: Types): SchemaObject[] {
  const parts = new Set([schema]);
  for (const part of parts) {
    if (typeof part === "boolean") continue;
    if (part.$ref !== undefined) parts.add(types.get(parseReferenceName(part.$ref)) ?? true);
    for (const inner of part.allOf ?? []) parts.add(inner);
  }
  return [...parts].filter((part) => typeof part === "object");
}

function getListedValues(field: SchemaObject, types: Types): Json[] | undefined {
  const getOwnValues = (schema: SchemaObject) => (schema.const === undefined ? schema.enum : [schema.const]);
  const members = field.oneOf ?? field.anyOf;
  const memberValues = members?.map((member) => getConjuncts(member, types).map(getOwnValues).find(Boolean));
  return getOwnValues(field) ?? (memberValues && joinValues(memberValues));
}

const joinValues = (lists: (Json[] | undefined)[]): Json[] | undefined =>
  lists.includes(undefined) ? undefined : [...new Set(lists.flatMap((list) => list!))];

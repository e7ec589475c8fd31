import { Expander } from "../compiler/expander.js";
import { removeReferenceCycles } from "../compiler/reference-cycles.js";
import { getAlternatives } from "../ir/alternatives.js";
import { getCommonTag, getVariants } from "../ir/classify-unions.js";
import { type MessageGroup, messageGroupKeys, messageGroups } from "../ir/program.js";
import { TypeGraph } from "../ir/type-graph.js";
import { getBaseNames } from "../ir/type-names.js";
import type { TypeReference } from "../ir/type-reference.js";
import { getUnknownVariants } from "../ir/unknown-variants.js";
import { mapValues, toCanonicalJson } from "../json-schema/json.js";
import { createReferenceSchema, type Schema, type SchemaObject, visitChildren } from "../json-schema/schema.js";
import {
  toRawMap,
  mapSubschemas,
  type RawMap,
  type SchemaRole,
  toLongForm,
  toShortForm,
} from "./shorthands/long-form.js";
import { bodyKeys, getReachableTypeNames } from "./shorthands/reachability.js";
import type { Definition } from "./shorthands/write-definition.js";

/** Whether a client reads the part `key` of the messages in `group`. */
function isReadByClient(group: MessageGroup, key: string): boolean {
  if (!bodyKeys.includes(key)) return false;
  return messageGroups[group].from === (key === "result" ? "client" : "server");
}

/** Adds `open: true` to each enum and union that a client reads, so that a new variant does not break the client. */
export function openClientUnions(definition: Definition): Definition {
  const rawTypes = definition.types ?? {};
  const expander = new Expander(rawTypes, [], () => undefined);
  const schemas = new Map(Object.keys(rawTypes).map((name) => [name, expander.type(name)!]));
  removeReferenceCycles(schemas);
  const graph = new TypeGraph(schemas);
  const bodies = getMessageBodies(definition);
  const bodySchemas = bodies.map(({ raw }) => expander.body(raw, []));
  const discriminants = findDiscriminants(graph, [...schemas.values(), ...bodySchemas]);

  /** A declared type counts only if a discriminant refers to it, even if another type has the same variants. */
  function isDiscriminant(schema: Schema, typeName: string | undefined): boolean {
    const uses = discriminants.get(getVariantsKey(graph.getReference(schema)));
    return uses !== undefined && (typeName === undefined || graph.getReachableNames(uses).has(typeName));
  }

  function openSchema(raw: unknown, role: SchemaRole, typeName?: string): unknown {
    const keywords = mapSubschemas(toLongForm(raw, role), (child, childRole) => openSchema(child, childRole));
    // The forms of one variant stay closed, because new variants are added to the union around them.
    const isVariant = typeof role === "object";
    const schema = !isVariant && hasUnionSyntax(keywords) && expander.schema(keywords, []);
    const shouldOpen = typeof schema === "object" && canOpen(graph, schema) && !isDiscriminant(schema, typeName);
    return toShortForm(shouldOpen ? { ...keywords, open: true } : keywords, role, raw);
  }

  // Without messages, the schema does not say who reads a type, so a client can read any of them.
  const groups = messageGroupKeys.filter((group) => definition[group]);
  const clientBodies = bodies.filter(({ isClientInput }) => isClientInput).map(({ raw }) => raw);
  const clientTypeNames = getReachableTypeNames(rawTypes, clientBodies, groups.length > 0 ? [] : schemas.keys());
  const result = { ...definition };
  if (definition.types) {
    result.types = mapValues(rawTypes, (raw, name) =>
      clientTypeNames.has(name) ? openSchema(raw, "schema", name) : raw,
    );
  }
  for (const group of groups) {
    result[group] = mapValues(definition[group]!, (message) =>
      mapValues(toRawMap(message), (raw, key) => (isReadByClient(group, key) ? openSchema(raw, "body") : raw)),
    );
  }
  return result;
}

function getMessageBodies(definition: Definition): { raw: unknown; isClientInput: boolean }[] {
  return messageGroupKeys.flatMap((group) =>
    Object.values(definition[group] ?? {})
      .flatMap((message) => Object.entries(toRawMap(message)))
      .filter(([key]) => bodyKeys.includes(key))
      .map(([key, raw]) => ({ raw, isClientInput: isReadByClient(group, key) })),
  );
}

const hasUnionSyntax = (keywords: RawMap): boolean =>
  ["enum", "variants", "oneOf", "anyOf"].some((keyword) => keyword in keywords) ||
  String(keywords["type"]).includes("|");

/** Returns the members of a union other than `null`. A nullable type is not a union, and gives none. */
function getUnionMembers(graph: TypeGraph, schema: SchemaObject): TypeReference[] {
  const members = (schema.oneOf ?? schema.anyOf ?? []).map((member) => graph.getReference(member));
  const nonNullMembers = members.filter(({ target }) => target.kind !== "null");
  return nonNullMembers.length > 1 || schema.tag !== undefined ? nonNullMembers : [];
}

/** Whether `schema` is a closed enum or union that would accept more values if it were open. */
function canOpen(graph: TypeGraph, schema: SchemaObject): boolean {
  if (schema.enum === undefined && getUnionMembers(graph, schema).length === 0) return false;
  const reference = graph.getReference(schema);
  if (reference.isOpen) return false;
  return getUnknownVariants(reference).some((variant) => variant.kind !== "literal" || variant.jsonType !== "boolean");
}

/** Returns a key that is equal for types with the same variants, whether they are declared or inline. */
function getVariantsKey(reference: TypeReference): string {
  const variantKeys = getVariants(reference).map(({ name, type, discriminator }) =>
    discriminator.kind === "literal" ? [discriminator.value] : (name ?? type.kind),
  );
  return toCanonicalJson(variantKeys);
}

/**
 * Returns the types that must stay closed, by `getVariantsKey`: union members, the fields that discriminate them, and
 * conditions. Opening one would make a known value match two members, or invert a condition.
 */
function findDiscriminants(graph: TypeGraph, roots: readonly Schema[]): Map<string, TypeReference[]> {
  const discriminants: TypeReference[] = [];
  function visitSchema(schema: Schema, isCondition: boolean): void {
    if (typeof schema === "boolean") return;
    if (isCondition) discriminants.push(graph.getReference(schema));
    const members = getUnionMembers(graph, schema);
    if (members.length > 1) {
      const bases = members.flatMap(getBaseNames).map((name) => graph.getReference(createReferenceSchema(name)));
      discriminants.push(...members, ...bases);
    }
    if (members.length > 0) discriminants.push(...getDiscriminatingFieldTypes(graph.getReference(schema)));
    visitChildren(schema, (child, keyword) => visitSchema(child, isCondition || keyword === "not" || keyword === "if"));
  }
  for (const root of roots) visitSchema(root, false);
  return Map.groupBy(discriminants, getVariantsKey);
}

/** Returns the types of the tag of `union` or, if it has no tag, of each field that differs between its members. */
function getDiscriminatingFieldTypes(union: TypeReference): TypeReference[] {
  const { target } = union;
  // The alternatives of a tagged union have one tag value each, which would hide a tag that has several.
  const members = target.kind === "union" && target.tag ? target.members : [union];
  const fields = members
    .flatMap(getAlternatives)
    .flatMap(({ type }) => (type.kind === "object" ? [...type.fields.values()] : []));
  const tag = getCommonTag(union);
  if (tag !== undefined) return fields.filter(({ name }) => name === tag).map(({ type }) => type);

  const typesByName = [...Map.groupBy(fields, ({ name }) => name).values()].map((group) =>
    group.map(({ type }) => type),
  );
  return typesByName.filter((types) => new Set(types.map(getVariantsKey)).size > 1).flat();
}

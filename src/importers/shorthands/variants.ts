// Decides whether a union can be written with the `variants` shorthand without changing what it accepts.

import { hasKeyConstraints } from "../../compiler/tagging.js";
import { TypeGraph } from "../../ir/type-graph.js";
import { getOwn, isSameJson } from "../../json-schema/json.js";
import { isAnnotation, parseReferenceName, type Schema, type SchemaObject } from "../../json-schema/schema.js";
import { getBareValues, simplifySchema } from "./simplify-schema.js";

/** What writing a schema needs to know about its protocol. */
export interface WriteContext {
  types: ReadonlyMap<string, Schema>;
  /** `open` lets only readers accept unknown variants. Without messages there is no reader, so it cannot be used. */
  hasMessages: boolean;
}

/** The parts of a union in the `variants` shorthand. */
export interface VariantsShorthand {
  tag: string;
  /** Each member without its tag, by tag value. */
  variants: [name: string, body: SchemaObject][];
  /** The member that accepts every other tag value, which makes the union open. */
  catchAll: SchemaObject | undefined;
  /** The `if` and `else` that validate the fields of `catchAll`. */
  catchAllConstraints: SchemaObject | undefined;
}

/** Returns the shorthand for the union of `members`, if there is one. `discriminator` is the declared tag property. */
export function findVariantsShorthand(
  members: readonly Schema[],
  context: WriteContext,
  discriminator?: string,
): VariantsShorthand | undefined {
  if (members.some((member) => typeof member === "boolean")) return undefined;
  const objects = (members as SchemaObject[]).map(simplifySchema);

  function createShorthand(catchAll?: SchemaObject): VariantsShorthand | undefined {
    const knownMembers = objects.filter((member) => member !== catchAll);
    const views = knownMembers.map((member) => pickRemovableTags(member, context, discriminator));
    const tag = classifyTag(views, catchAll && getExcludedProperty(catchAll));
    if (tag === undefined) return undefined;
    const names = knownMembers.map((member) => getTagValue(member, tag)!);
    if (catchAll && !acceptsOtherTagValues(catchAll, tag, names)) return undefined;
    return {
      tag,
      variants: knownMembers.map((member, index) => [names[index]!, removeField(member, tag)]),
      catchAll,
      catchAllConstraints: catchAll && getCatchAllConstraints(catchAll, tag, names),
    };
  }
  const catchAll = objects.find((member) => getExcludedProperty(member) !== undefined);
  return createShorthand() ?? (catchAll && context.hasMessages ? createShorthand(catchAll) : undefined);
}

/** Returns the tag that the IR finds for a union of `members`, which contain no references. */
function classifyTag(members: SchemaObject[], preferredTag: string | undefined): string | undefined {
  // `open` keeps a union with one member from being reduced to that member.
  const union = { anyOf: members, open: true, ...(preferredTag !== undefined && { tag: preferredTag }) };
  const { target } = new TypeGraph(new Map()).getReference(union);
  return target.kind === "union" ? target.tag?.property : undefined;
}

/** Returns an object schema with only those fields of `member` that the key of a variant can replace. */
function pickRemovableTags(member: SchemaObject, context: WriteContext, discriminator?: string): SchemaObject {
  const required = (member.required ?? []).filter(
    (name) => getTagValue(member, name) !== undefined && canAddTag(member, name, context, name === discriminator),
  );
  const properties = Object.fromEntries(required.map((name) => [name, { const: getTagValue(member, name)! }]));
  return { type: "object", properties, required };
}

/** Returns the string that `schema` itself requires as its `tag`, if that field has no other keyword. */
function getTagValue(schema: Schema, tag: string): string | undefined {
  if (typeof schema === "boolean" || !schema.required?.includes(tag)) return undefined;
  const [value, ...otherValues] = getBareValues(getOwn(schema.properties, tag) ?? true) ?? [];
  return typeof value === "string" && otherValues.length === 0 ? value : undefined;
}

function isObjectOrComposition(schema: Schema | undefined): boolean {
  if (typeof schema !== "object") return false;
  return schema.type === "object" || (schema.oneOf ?? schema.anyOf ?? schema.allOf) !== undefined;
}

/** The shorthand allows `tag` in each closed object that `member` includes. Only a `discriminator` intends that. */
function canAddTag(member: SchemaObject, tag: string, { types }: WriteContext, isDiscriminator: boolean): boolean {
  if (member.type !== "object") return false;
  if (member.$ref !== undefined && !isObjectOrComposition(types.get(parseReferenceName(member.$ref)))) return false;
  const parts = new Set<Schema>([member]);
  for (const part of parts) {
    if (typeof part === "boolean") return false;
    const constrainsTag = mayRejectKey(part, tag) || getOwn(part.properties, tag) !== undefined;
    if (part !== member && constrainsTag && !isDiscriminator) return false;
    if ((part.type ?? "object") !== "object" || part.enum || part.const !== undefined) return false;
    if (part.$ref !== undefined) parts.add(types.get(parseReferenceName(part.$ref)) ?? true);
    for (const children of [part.allOf, part.anyOf, part.oneOf]) children?.forEach((child) => parts.add(child));
  }
  return true;
}

/** Whether a schema limits its keys, other than by forbidding some names that are not `key`. */
function mayRejectKey({ propertyNames, ...rest }: SchemaObject, key: string): boolean {
  if (hasKeyConstraints(rest)) return true;
  if (propertyNames === undefined || propertyNames === true) return false;
  const { not, ...siblings } = removeAnnotations(propertyNames as Schema);
  const forbiddenNames = not !== undefined && isSameJson(siblings, {}) ? getBareValues(not as Schema) : undefined;
  return forbiddenNames?.includes(key) ?? true;
}

/** Returns the schemas that the `not` of `member` rejects. */
function getExcludedSchemas(member: SchemaObject): Schema[] {
  const not = member["not"] as Schema | undefined;
  if (not === undefined) return [];
  const { anyOf, ...siblings } = removeAnnotations(not);
  return anyOf && isSameJson(siblings, {}) ? anyOf : [not];
}

/** Returns the property whose values a catch-all `member` limits by way of `not`. */
function getExcludedProperty(member: SchemaObject): string | undefined {
  const [excluded] = getExcludedSchemas(member);
  const property = typeof excluded === "object" ? excluded.required?.[0] : undefined;
  return property !== undefined && getTagValue(member, property) === undefined ? property : undefined;
}

/** Whether `member` requires `tag`, and allows every string for it but `knownValues`. */
function acceptsOtherTagValues(member: SchemaObject, tag: string, knownValues: readonly string[]): boolean {
  if (member.experimental || member.deprecated || hasKeyConstraints(member)) return false;
  if (member.type !== "object" || !member.required?.includes(tag)) return false;
  if (!isSameJson(removeAnnotations(getOwn(member.properties, tag) ?? true), { type: "string" })) return false;
  const excluded = getExcludedSchemas(member);
  const excludedValues = excluded.map((schema) => getTagValue(schema, tag));
  return (
    excluded.every((schema) => constrainsOnlyField(schema, tag)) &&
    isSameJson(excludedValues.toSorted(), knownValues.toSorted())
  );
}

/** Returns a conditional that applies the constraints of `catchAll` to unknown tag values, if it has any. */
function getCatchAllConstraints(catchAll: SchemaObject, tag: string, knownValues: string[]): SchemaObject | undefined {
  const { not: _not, ...constraints } = removeAnnotations(catchAll);
  if (constraints["unevaluatedProperties"] === true) delete constraints["unevaluatedProperties"];
  if (constrainsOnlyField(constraints, tag)) return undefined;
  if (constraints.additionalProperties === true) delete constraints.additionalProperties;
  const hasKnownTag: SchemaObject = { type: "object", properties: { [tag]: { enum: knownValues } }, required: [tag] };
  return { if: hasKnownTag, else: removeField(constraints, tag) };
}

function constrainsOnlyField(schema: Schema, name: string): boolean {
  const { properties = {}, additionalProperties = true, ...rest } = removeAnnotations(schema);
  return (
    isSameJson(rest, { type: "object", required: [name] }) &&
    isSameJson(Object.keys(properties), [name]) &&
    additionalProperties === true
  );
}

const removeAnnotations = (schema: Schema): SchemaObject =>
  Object.fromEntries(Object.entries(schema).filter(([keyword]) => !isAnnotation(keyword)));

function removeField(schema: SchemaObject, name: string): SchemaObject {
  const { type: _type, properties: allProperties, required: allRequired, ...rest } = schema;
  const { [name]: _field, ...properties } = allProperties!;
  const required = allRequired!.filter((other) => other !== name);
  const isPlainReference = schema.$ref !== undefined && Object.keys(properties).length + required.length === 0;
  return isPlainReference ? rest : { ...schema, properties, required };
}

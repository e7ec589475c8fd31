import { getOwn } from "../json-schema/json.js";
import { parseReferenceName, type Schema, type SchemaObject } from "../json-schema/schema.js";

/** Returns the schema of a declared type, or `undefined` if it is unknown or still being expanded. */
export type FindSchema = (name: string) => Schema | undefined;

const compositions = ["allOf", "anyOf", "oneOf"] as const;
const keyCountKeywords = ["minProperties", "maxProperties"] as const;
const keyConstraintKeywords = [
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  ...keyCountKeywords,
] as const;

/** Returns the schema of `body` with one more required property, `tag`, whose value is `name`. */
export function addTag(body: Schema, tag: string, name: string, findSchema: FindSchema): Schema {
  if (typeof body === "boolean") return body && addTag({}, tag, name, findSchema);
  const named = body.$ref === undefined ? undefined : findSchema(parseReferenceName(body.$ref));
  if (named !== undefined && hasTag(named, tag, name)) return body;

  const schema = allowTagProperty(body, tag, name, findSchema, new Set());
  const declared = getOwn(schema.properties, tag);
  const field = declared === undefined || hasTag(schema, tag, name) ? declared : { allOf: [declared, { const: name }] };
  const properties = { [tag]: true, ...schema.properties, [tag]: field ?? { const: name } };
  return { ...schema, type: "object", properties, required: [...new Set([tag, ...(schema.required ?? [])])] };
}

function hasTag(schema: Schema, tag: string, name: string): boolean {
  if (typeof schema === "boolean" || schema.type !== "object" || !schema.required?.includes(tag)) return false;
  const field = getOwn(schema.properties, tag);
  return typeof field === "object" && (field.const === name || (field.enum?.length === 1 && field.enum[0] === name));
}

/** Whether `schema` limits the names or the number of an object's keys. */
export const hasKeyConstraints = (schema: Schema): boolean =>
  typeof schema === "object" &&
  keyConstraintKeywords.some((keyword) => schema[keyword] !== undefined && schema[keyword] !== true);

/** A closed object would reject the tag, so each one that applies is copied with the tag among its properties. */
function allowTagProperty(
  schema: SchemaObject,
  tag: string,
  name: string,
  findSchema: FindSchema,
  ancestors: Set<Schema>,
): SchemaObject {
  if (ancestors.has(schema)) return schema;
  ancestors.add(schema);
  const allowIn = (part: Schema) =>
    typeof part === "boolean" ? part : allowTagProperty(part, tag, name, findSchema, ancestors);
  let result = schema;
  for (const keyword of compositions) {
    const parts = schema[keyword]?.map(allowIn);
    if (parts?.some((part, index) => part !== schema[keyword]![index])) result = { ...result, [keyword]: parts };
  }
  if (hasKeyConstraints(schema) && getOwn(schema.properties, tag) === undefined) {
    result = { ...result, properties: { [tag]: { const: name }, ...schema.properties } };
    for (const keyword of keyCountKeywords) if (keyword in schema) result[keyword] = (schema[keyword] as number) + 1;
    if (schema["propertyNames"] !== undefined) {
      result["propertyNames"] = { anyOf: [{ const: tag }, schema["propertyNames"]] };
    }
  }
  const named = schema.$ref === undefined ? undefined : findSchema(parseReferenceName(schema.$ref));
  const inlined = named === undefined ? undefined : allowIn(named);
  if (typeof inlined === "object" && inlined !== named) {
    const { $ref: _reference, ...rest } = result;
    result = Object.keys(rest).length === 0 ? inlined : { ...rest, allOf: [inlined, ...(rest.allOf ?? [])] };
  }
  ancestors.delete(schema);
  return result;
}

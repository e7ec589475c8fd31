import { allJsonTypes } from "../../ir/alternatives.js";
import { getJsonType, isSameJson, type Json, toCanonicalJson } from "../../json-schema/json.js";
import { isAnnotation, type Schema, type SchemaObject } from "../../json-schema/schema.js";

const hasOnlyKeyword = (schema: SchemaObject, keyword: string) => keyword in schema && Object.keys(schema).length === 1;

/** Removes the redundant constructs of schema generators from `schema` itself. The result accepts the same values. */
export function simplifySchema(schema: SchemaObject): SchemaObject {
  if (!(schema.allOf ?? schema.anyOf ?? schema.oneOf)) return simplifyValueList(schema);
  return simplifyValueList(mergeEnums(unwrapReference(removeEmptyMembers(schema))));
}

/** Returns the values of a schema that has an `enum` or `const` and no other effective keyword. */
export function getBareValues(schema: Schema): Json[] | undefined {
  if (typeof schema === "boolean") return undefined;
  const simplified = simplifyValueList(schema);
  if (hasOnlyKeyword(simplified, "enum")) return simplified.enum;
  return hasOnlyKeyword(simplified, "const") ? [simplified.const as Json] : undefined;
}

/** zod writes `undefined` as `not: {}`, a union member that matches no value. */
function removeEmptyMembers(schema: SchemaObject): SchemaObject {
  const isEmpty = (member: Schema) =>
    member === false || (typeof member === "object" && (member["not"] === true || isSameJson(member["not"], {})));
  let simplified = schema;
  for (const keyword of ["anyOf", "oneOf"] as const) {
    if (!schema[keyword]?.some(isEmpty)) continue;
    const members = schema[keyword].filter((member) => !isEmpty(member));
    if (members.length > 0) simplified = { ...simplified, [keyword]: members };
  }
  return simplified;
}

/** Old drafts ignore the keywords beside `$ref`, so generators wrap it in `allOf` to add a description. */
function unwrapReference(schema: SchemaObject): SchemaObject {
  if (schema.$ref !== undefined) return schema;
  for (const keyword of ["allOf", "anyOf", "oneOf"] as const) {
    const member = schema[keyword]?.length === 1 ? schema[keyword][0] : undefined;
    if (typeof member !== "object" || !hasOnlyKeyword(member, "$ref")) continue;
    const { [keyword]: _wrapper, ...rest } = schema;
    return { ...member, ...rest };
  }
  return schema;
}

/** Converts a `oneOf` of disjoint enums to one enum. */
function mergeEnums(schema: SchemaObject): SchemaObject {
  if (!schema.oneOf) return schema;
  const { oneOf, ...rest } = schema;
  if (!Object.keys(rest).every(isAnnotation)) return schema;
  const valueLists = oneOf.map(getBareValues);
  if (!valueLists.every((list) => list !== undefined)) return schema;
  const values = valueLists.flat();
  return new Set(values.map(toCanonicalJson)).size === values.length ? { ...rest, enum: values } : schema;
}

/** Removes the values of an `enum` or `const` that `type` rejects, after which `type` is redundant. */
function simplifyValueList(schema: SchemaObject): SchemaObject {
  if ((schema.enum === undefined) === (schema.const === undefined)) return schema;
  const { type, enum: enumValues, const: constant, ...rest } = schema;
  const allowedTypes = new Set<string>([type ?? allJsonTypes].flat());
  const values = (enumValues ?? [constant!]).filter(
    (value) => allowedTypes.has(getJsonType(value)) || (allowedTypes.has("integer") && Number.isInteger(value)),
  );
  if (!enumValues && values.length === 1) return { ...rest, const: values[0]! };
  // Without `type`, a number that YAML prints in another notation, such as 1e-7, would be read back as a string.
  const needsType = values.some((value) => typeof value === "number" && !Number.isSafeInteger(value));
  return { ...rest, ...(needsType && { type: [...new Set(values.map(getJsonType))] }), enum: values };
}

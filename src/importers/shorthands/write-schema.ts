import { hasVariantMark, isSchemaBody } from "../../compiler/body.js";
import { isSameJson, setOwn } from "../../json-schema/json.js";
import {
  isAnnotation,
  mapChildren,
  mapKeywordValue,
  type Schema,
  type SchemaObject,
} from "../../json-schema/schema.js";
import { getStringAt } from "../formats/foreign-schemas.js";
import { joinParagraphs } from "../paragraphs.js";
import { splitExpression } from "./expressions.js";
import type { RawMap } from "./long-form.js";
import { simplifySchema } from "./simplify-schema.js";
import { findVariantsShorthand, type VariantsShorthand, type WriteContext } from "./variants.js";

/** A schema in the notation of a definition: a type expression, `false`, or a map. */
type RawSchema = string | false | RawMap;

const getUnionKeyword = (schema: SchemaObject) => (schema.oneOf ? "oneOf" : "anyOf");

/** Writes `schema` with each shorthand that is exactly equivalent, and as JSON Schema where none is. */
export function writeSchema(schema: Schema, context: WriteContext): RawSchema {
  if (typeof schema === "boolean") return schema && "unknown";
  const simplified = simplifySchema(schema);
  const { expression, rest } = splitExpression(simplified);
  if (Object.keys(rest).length === 0) return expression ?? "unknown";

  const fields = writeFields(simplified, context);
  const union = findUnion(rest, context);
  const replacedKeywords = ["description"];
  if (fields) replacedKeywords.push("properties", "required");
  if (union) replacedKeywords.push(getUnionKeyword(rest));
  if (union && isSameJson(rest["x-discriminator"], { propertyName: union.tag }))
    replacedKeywords.push("x-discriminator");
  const otherKeywords = Object.keys(rest).filter((keyword) => !replacedKeywords.includes(keyword));

  const catchAllDescription = union?.catchAll?.description;
  const description = catchAllDescription ? joinParagraphs(rest.description, catchAllDescription) : rest.description;
  const isUnconstrained = !union && otherKeywords.every(isAnnotation);
  const type = expression ?? (isUnconstrained ? "unknown" : undefined);
  const isTypeImplied = fields && expression === "object";

  // The description precedes a composite schema, and follows a simple one.
  const isComposite = fields ?? rest.oneOf ?? rest.anyOf ?? rest.allOf ?? rest.properties;
  const raw: RawMap = {};
  if (isComposite && description !== undefined) raw["description"] = description;
  if (type !== undefined && !isTypeImplied) raw["type"] = type;
  if (fields) raw["fields"] = fields;
  if (union) Object.assign(raw, writeVariants(union, context));
  const writeChild = (child: Schema, keyword: string) =>
    child === true && keyword === "additionalProperties" ? true : (writeSchema(child, context) as Schema);
  for (const keyword of otherKeywords) raw[keyword] = mapKeywordValue(rest, keyword, writeChild);
  if (!isComposite && description !== undefined) raw["description"] = description;
  return raw;
}

function findUnion(schema: SchemaObject, context: WriteContext): VariantsShorthand | undefined {
  const members = schema[getUnionKeyword(schema)];
  const union =
    members && findVariantsShorthand(members, context, getStringAt(schema, "x-discriminator", "propertyName"));
  // The constraints of a catch-all are written as `if` and `else`, which would replace those of `schema`.
  const hasConditional = "if" in schema || "then" in schema || "else" in schema;
  return union?.catchAllConstraints && hasConditional ? undefined : union;
}

/** Writes the properties of `schema` as `fields`, if that shorthand can express which of them are required. */
export function writeFields(schema: Schema, context: WriteContext): RawMap | undefined {
  if (typeof schema === "boolean") return undefined;
  const { properties, type, required = [] } = schema;
  const isObject = type === "object" || (Array.isArray(type) && type.includes("object"));
  if (!properties || !isObject) return undefined;
  if (required.some((name) => !Object.hasOwn(properties, name) || name.endsWith("?"))) return undefined;
  const requiredNames = new Set(required);
  const fields: Record<string, RawSchema> = {};
  for (const name in properties) {
    setOwn(fields, requiredNames.has(name) ? name : `${name}?`, writeSchema(properties[name]!, context));
  }
  return fields;
}

/** Writes a payload, params, a result or, with `tag`, a variant. It is a plain map of fields unless that is ambiguous. */
export function writeBody(schema: Schema, context: WriteContext, tag?: string): RawSchema {
  const raw = writeSchema(schema, context);
  if (typeof raw !== "object") return raw;
  const fields = raw["fields"] as RawMap | undefined;
  const hasOnlyFields = fields && Object.keys(raw).length === 1;
  if (hasOnlyFields && !isSchemaBody(fields, tag) && !hasVariantMark(fields)) return fields;
  if (isSchemaBody(raw, tag)) return raw;
  const { type, ...rest } = raw;
  if (fields && type === undefined) return { type: "object", ...raw };
  // The marks of a variant have an effect only at its top level.
  return tag === undefined ? { allOf: [raw] } : { allOf: [type], ...rest };
}

function writeVariants(union: VariantsShorthand, context: WriteContext): RawMap {
  const { tag, catchAll, catchAllConstraints = {} } = union;
  const variants = Object.fromEntries(union.variants.map(([name, body]) => [name, writeBody(body, context, tag)]));
  const conditional = mapChildren(catchAllConstraints, (child) => writeSchema(child, context) as Schema);
  return { tag, ...(catchAll && { open: true }), variants, ...conditional };
}

import { type Json, type JsonType, mapValues, parsePointer, formatPointer } from "./json.js";

/** A value of the keyword `type`. */
export type TypeKeyword = JsonType | "integer";

/** The keywords that describe a value without constraining it. */
export interface Annotations {
  title?: string;
  description?: string;
  default?: Json;
  examples?: Json[];
  deprecated?: boolean | string;
  experimental?: boolean;
  secret?: boolean;
  lenient?: boolean | "nullOnly";
  /** Set by the compiler on the `id` of a request, which may be an integer of any size. */
  requestId?: boolean;
}

/** JSON Schema 2020-12 with every shorthand expanded. `open`, `tag` and `bigint` are the only added constraints. */
export interface SchemaObject extends Annotations {
  $ref?: string;
  type?: TypeKeyword | TypeKeyword[];
  enum?: Json[];
  const?: Json;
  open?: boolean;
  tag?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  patternProperties?: Record<string, Schema>;
  dependentRequired?: Record<string, string[]>;
  dependentSchemas?: Record<string, Schema>;
  items?: Schema;
  prefixItems?: Schema[];
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  format?: string;
  bigint?: boolean;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  [keyword: string]: unknown;
}

/** A JSON Schema. */
export type Schema = boolean | SchemaObject;

export const typeKeywords: readonly TypeKeyword[] = [
  "string",
  "integer",
  "number",
  "boolean",
  "object",
  "array",
  "null",
];

/** The keywords whose value is one subschema, a list of them or a map of them. */
export const applicators: ReadonlyMap<string, "one" | "list" | "map"> = new Map([
  ...["items", "contains", "additionalProperties", "propertyNames", "not", "if", "then", "else"]
    .concat("unevaluatedItems", "unevaluatedProperties")
    .map((keyword) => [keyword, "one"] as const),
  ...["allOf", "anyOf", "oneOf", "prefixItems"].map((keyword) => [keyword, "list"] as const),
  ...["properties", "patternProperties", "dependentSchemas"].map((keyword) => [keyword, "map"] as const),
]);

const annotationKeywords = new Set(
  ["title", "description", "default", "examples", "deprecated", "experimental", "secret", "$comment"].concat([
    "lenient",
    "requestId",
    "readOnly",
    "writeOnly",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
  ]),
);

/** Whether `keyword` constrains no value. */
export const isAnnotation = (keyword: string): boolean => annotationKeywords.has(keyword) || keyword.startsWith("x-");

const typesPrefix = "#/types";

/** Returns `name` as the last segment of a `$ref`, with its leading slash. */
export const formatReferenceSegment = (name: string): string =>
  /^\w+$/.test(name) ? `/${name}` : `/${encodeURIComponent(formatPointer([name]).slice(1))}`;

/** Returns the schema that refers to the declared type `name`. */
export const createReferenceSchema = (name: string): SchemaObject => ({
  $ref: typesPrefix + formatReferenceSegment(name),
});

/** Returns the name of the declared type in a `$ref`. */
export function parseReferenceName(reference: string): string {
  const step = reference.slice(typesPrefix.length);
  return /[%~]/.test(step) ? parsePointer(decodeURIComponent(step)).join("/") : step.slice(1);
}

/** Returns the declared type that `schema` refers to, if it adds only annotations to it. */
export function getReferencedName(schema: Schema): string | undefined {
  if (typeof schema === "boolean" || (schema.$ref === undefined && schema.allOf?.length !== 1)) return undefined;
  const referenceKeyword = schema.$ref === undefined ? "allOf" : "$ref";
  for (const keyword in schema) if (keyword !== referenceKeyword && !isAnnotation(keyword)) return undefined;
  return schema.$ref === undefined ? getReferencedName(schema.allOf![0]!) : parseReferenceName(schema.$ref);
}

type MapChild = (child: Schema, keyword: string) => Schema;

/** Returns the value of `keyword`, with each subschema mapped. */
export function mapKeywordValue(schema: SchemaObject, keyword: string, map: MapChild): unknown {
  const holds = applicators.get(keyword);
  const value = schema[keyword];
  if (!holds) return value;
  if (holds === "one") return map(value as Schema, keyword);
  const inner = (child: Schema) => map(child, keyword);
  return holds === "list" ? (value as Schema[]).map(inner) : mapValues(value as Record<string, Schema>, inner);
}

/** Returns a copy of `schema` with each direct subschema mapped. */
export function mapChildren(schema: SchemaObject, map: MapChild): SchemaObject {
  const copy = { ...schema };
  for (const keyword in schema) if (applicators.has(keyword)) copy[keyword] = mapKeywordValue(schema, keyword, map);
  return copy;
}

/** Calls `visit` for each direct subschema. */
export function visitChildren(schema: SchemaObject, visit: (child: Schema, keyword: string) => void): void {
  for (const keyword in schema) {
    const holds = applicators.get(keyword);
    if (holds === "one") visit(schema[keyword] as Schema, keyword);
    else if (holds) for (const child of Object.values(schema[keyword] as Schema[])) visit(child, keyword);
  }
}

/** Adds the declared types that `schema` refers to, without following the references. */
export function collectReferencedNames(schema: Schema, names = new Set<string>()): Set<string> {
  if (typeof schema === "boolean") return names;
  if (schema.$ref !== undefined) names.add(parseReferenceName(schema.$ref));
  visitChildren(schema, (child) => collectReferencedNames(child, names));
  return names;
}

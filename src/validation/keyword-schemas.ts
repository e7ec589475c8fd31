import { type Json, mapValues } from "../json-schema/json.js";
import { type SchemaObject, typeKeywords } from "../json-schema/schema.js";
import { type AjvModule, createAjv } from "../runtime/compile.js";

/** Validates `value` against `schema`, which has no references. */
export type KeywordValidator = (data: { value: Json; schema: SchemaObject }) => unknown;

/** Ajv reads the values of these keywords through `$data`, so one validator serves every value. */
const dataKeywords = new Set([
  "const",
  "enum",
  "required",
  "pattern",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minProperties",
  "maxProperties",
]);

/** Returns the schema from which the `KeywordValidator` of `schema` is compiled. */
export function createValidatorSchema(schema: SchemaObject): SchemaObject {
  const value = mapValues(schema, (argument, keyword) =>
    dataKeywords.has(keyword) ? { $data: `/schema/${keyword}` } : argument,
  );
  return { properties: { value } };
}

/** Creates the Ajv instance that compiles a `KeywordValidator`. `code` is Ajv's option of that name. */
export function createKeywordAjv(ajvModule: AjvModule, code = {}): ReturnType<typeof createAjv> {
  const ajv = createAjv(ajvModule, {}, code);
  ajv.opts.$data = true;
  return ajv;
}

/** Returns the key of the precompiled validator for `keyword` with the value `argument`. */
export const getValidatorKey = (keyword: string, argument: unknown): string =>
  dataKeywords.has(keyword) ? keyword : `${keyword} ${JSON.stringify(argument)}`;

/** The keywords that usually remain of a schema once its subschemas are evaluated. They are mutually independent. */
const commonKeywords: [keyword: string, argument: unknown][] = [
  ...[...dataKeywords].map((keyword): [string, unknown] => [keyword, undefined]),
  ...typeKeywords.map((type): [string, unknown] => ["type", type]),
  ["items", false],
  ["anyOf", [false]],
  ["tag", ""],
  ["byTag", {}],
  ["byType", {}],
  ["byKey", {}],
];

/** Returns the schemas that the build precompiles, by validator key. */
export function getCommonKeywordSchemas(): Record<string, SchemaObject> {
  const entries = commonKeywords.map(([keyword, argument]) => [
    getValidatorKey(keyword, argument),
    createValidatorSchema({ tag: "", [keyword]: argument }),
  ]);
  return Object.fromEntries(entries);
}

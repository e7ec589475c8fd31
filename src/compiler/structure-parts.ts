import { mapValues } from "../json-schema/json.js";
import type { SchemaObject } from "../json-schema/schema.js";
import { type KeySchemas, createListSchema, createMapSchema, stringSchema } from "./keywords.js";

/** Returns the schema of a map that has only `keys`. */
export const createRecordSchema = (keys: KeySchemas, ...required: string[]): SchemaObject => ({
  type: "object",
  properties: mapValues(keys, ([value, description]) => ({ ...value, description })),
  additionalProperties: false,
  ...(required.length > 0 && { required }),
});

/** Also accepts null, which is how YAML parses a key without a value. */
export const makeNullable = (schema: SchemaObject): SchemaObject => ({
  ...schema,
  type: [schema.type as "object", "null"],
});

export const nonEmptyString = { ...stringSchema, minLength: 1 };
/** Also accepts a string, which must be one of `words` if those are given. */
export const withStringForm = (schema: SchemaObject, words?: string[]): SchemaObject => ({
  ...schema,
  type: ["string", schema.type as "object"],
  ...(words && { if: { type: schema.type! }, else: { enum: words }, examples: words }),
});
export const uniqueStrings = { ...createListSchema(stringSchema), uniqueItems: true };
/** Returns the schema of a top-level section that maps names to `values`. */
export const createSectionSchema = (values: SchemaObject) => makeNullable(createMapSchema(values));

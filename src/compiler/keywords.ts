import { applicators, type SchemaObject } from "../json-schema/schema.js";

export const anySchema = { $ref: "#/$defs/schema" };
export const anyBody = { $ref: "#/$defs/body" };
export const stringSchema = { type: "string" } satisfies SchemaObject;
export const booleanSchema = { type: "boolean" } satisfies SchemaObject;
/** Returns the schema of a list of `items`. */
export const createListSchema = (items: SchemaObject): SchemaObject => ({ type: "array", items });
/** Returns the schema of a map of `values`. */
export const createMapSchema = (values: SchemaObject): SchemaObject => ({
  type: "object",
  additionalProperties: values,
});

/** For each key of a map, the schema of its value and its description. */
export type KeySchemas = Record<string, [value: SchemaObject, description: string]>;

const numberSchema = { type: "number" } satisfies SchemaObject;
const sizeSchema = { type: "integer", minimum: 0 } satisfies SchemaObject;
const names = { ...createListSchema(stringSchema), uniqueItems: true };
const applicatorSchemas = {
  one: anySchema,
  list: { ...createListSchema(anySchema), minItems: 1 },
  map: createMapSchema(anySchema),
};

const applicatorDescriptions: Record<string, string> = {
  properties: "The schema of each key. Unlike in fields, a key is optional unless required lists it.",
  patternProperties: "Schemas for the keys that match a pattern.",
  additionalProperties: "The schema of undeclared keys. false forbids them.",
  unevaluatedProperties: "The schema of keys that no other keyword covers.",
  propertyNames: "The schema of every key.",
  dependentSchemas: "Schemas that apply when a key is present.",
  items: "The schema of each element.",
  prefixItems: "The schemas of a tuple's elements.",
  unevaluatedItems: "The schema of elements that no other keyword covers.",
  contains: "A schema that some element matches.",
  allOf: "A value matches all of these.",
  anyOf: "A value matches at least one of these.",
  oneOf: "A value matches exactly one of these.",
  not: "A value does not match this.",
  if: "Chooses between then and else.",
  // oxlint-disable-next-line unicorn/no-thenable -- a JSON Schema keyword
  then: "Applies to values that match if.",
  else: "Applies to values that do not match if.",
};

/** The annotations that messages, fields and variants share. */
export const commonAnnotations: KeySchemas = {
  description: [stringSchema, "Shown in generated comments and documents."],
  experimental: [booleanSchema, "Only for clients that opt in."],
  deprecated: [{ type: ["boolean", "string"] }, "true, or what to use instead."],
};

/** Every keyword that a schema may have. */
export const keywords: KeySchemas = {
  type: [
    { type: ["string", "null", "array"], items: { type: ["string", "null"] }, minItems: 1 },
    "A JSON type, unknown, a type's name, T[] or A | B.",
  ],
  fields: [createMapSchema(anySchema), "An object's fields. A name that ends in ? may be absent."],
  tag: [stringSchema, "The field that says which variant a value is."],
  variants: [
    { ...createMapSchema(anyBody), minProperties: 1 },
    "The members of a tagged union, by the value of its tag.",
  ],
  open: [booleanSchema, "Readers let unknown members of this enum or union through."],
  enum: [{ type: "array" }, "The values allowed."],
  const: [{}, "The only value allowed."],
  $ref: [stringSchema, "A named type, written #/types/Name."],
  ...commonAnnotations,
  secret: [
    booleanSchema,
    "true masks the value in recordings. false keeps a value whose name looks like a credential's.",
  ],
  bigint: [booleanSchema, "TypeScript holds this integer as a bigint, so that values beyond 2^53 keep their digits."],
  lenient: [
    { enum: [true, false, "nullOnly"] },
    "Readers replace an invalid value of this field with its default, or drop this invalid element. nullOnly limits that to null.",
  ],
  title: [stringSchema, "A short label."],
  default: [{}, "The value that an absent field stands for."],
  examples: [{ type: "array" }, "Valid values."],
  ...Object.fromEntries(
    [...applicators].map(([name, holds]) => [name, [applicatorSchemas[holds], applicatorDescriptions[name]!]]),
  ),
  required: [names, "The keys that must be present."],
  dependentRequired: [createMapSchema(names), "Keys that must be present when another is."],
  minProperties: [sizeSchema, "The minimum number of keys."],
  maxProperties: [sizeSchema, "The maximum number of keys."],
  minItems: [sizeSchema, "The minimum number of elements."],
  maxItems: [sizeSchema, "The maximum number of elements."],
  minContains: [sizeSchema, "The minimum number of elements that match contains."],
  maxContains: [sizeSchema, "The maximum number of elements that match contains."],
  uniqueItems: [booleanSchema, "No two elements are equal."],
  minLength: [sizeSchema, "The minimum number of characters."],
  maxLength: [sizeSchema, "The maximum number of characters."],
  pattern: [stringSchema, "A regular expression that a string matches."],
  format: [stringSchema, "The kind of string or number. Only an integer format, such as int32, is checked."],
  minimum: [numberSchema, "The lowest value."],
  maximum: [numberSchema, "The highest value."],
  exclusiveMinimum: [numberSchema, "Values are above this."],
  exclusiveMaximum: [numberSchema, "Values are below this."],
  multipleOf: [{ ...numberSchema, exclusiveMinimum: 0 }, "Values are multiples of this."],
  readOnly: [booleanSchema, "The value is set by its owner alone."],
  writeOnly: [booleanSchema, "The value is never sent back."],
  contentEncoding: [stringSchema, "How a string encodes its content, such as base64."],
  contentMediaType: [stringSchema, "The media type of a string's content."],
  contentSchema: [{}, "The schema of a string's content. It is not checked."],
  $comment: [stringSchema, "A note for those who edit the definition."],
};

/** Whether `key` is a built-in keyword or a user's `x-` keyword. */
export const isKeyword = (key: string): boolean => Object.hasOwn(keywords, key) || key.startsWith("x-");

/** Keywords that other schemas have and a definition does not, with what to write instead. */
export const unsupportedKeywords: ReadonlyMap<string, string> = new Map([
  ...["$defs", "definitions"].map((name) => [name, "Move these schemas to the top-level types."] as const),
  ...["$schema", "$vocabulary"].map((name) => [name, "Remove it: every schema here is 2020-12."] as const),
  ...["$id", "$anchor", "$dynamicAnchor", "$dynamicRef", "$recursiveAnchor", "$recursiveRef"].map(
    (name) => [name, "Put the schema under types and refer to it by name."] as const,
  ),
  ["nullable", "Add | null to the type."],
  ["discriminator", "Use tag."],
  ["additionalItems", "Use prefixItems with items."],
  ["dependencies", "Use dependentRequired or dependentSchemas."],
]);

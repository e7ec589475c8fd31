import { toCanonicalText } from "../runtime/comparisons.js";
import { isInheritedKey, mapValues } from "../json-schema/json.js";
import type { Schema, SchemaObject } from "../json-schema/schema.js";

/** Rewrites, in place, the keywords of one schema that Ajv evaluates wrongly. It accepts the same values. */
export const applyAjvWorkarounds = (schema: SchemaObject): SchemaObject =>
  splitLongLists(rewriteLoops(rewriteObjectValues(rewriteSpecialKeys(schema))));

const appendAllOf = (schema: SchemaObject, ...parts: Schema[]) => (schema.allOf = [...(schema.allOf ?? []), ...parts]);

/** Ajv compares objects by their `constructor`, which can be an ordinary key. */
function rewriteObjectValues(schema: SchemaObject): SchemaObject {
  for (const keyword of ["enum", "const"] as const) {
    const values = keyword === "enum" ? schema.enum : [schema.const];
    if (!values?.some((value) => typeof value === "object" && value !== null)) continue;
    delete schema[keyword];
    appendAllOf(schema, { canonicalEnum: values.map(toCanonicalText) });
  }
  return schema;
}

/** When there is no item or key to check, Ajv reuses the result for the previous value, or skips other keywords. */
function rewriteLoops(schema: SchemaObject): SchemaObject {
  const { prefixItems, items, contains, minContains = 1, propertyNames } = schema;
  if (propertyNames !== undefined) {
    delete schema["propertyNames"];
    appendAllOf(schema, { propertyNames });
  }
  if (contains !== undefined && minContains === 1) schema.minItems = Math.max(1, schema.minItems ?? 0);
  if (prefixItems && (contains !== undefined || schema.uniqueItems || "unevaluatedItems" in schema)) {
    delete schema.prefixItems;
    delete schema.items;
    appendAllOf(schema, { prefixItems, ...(items !== undefined && { items }) });
  }
  return schema;
}

/** Ajv finds `constructor` on every object, and skips the keys `__proto__` and "". */
const isSpecialKey = (key: string) => key === "" || isInheritedKey(key);

function rewriteSpecialKeys(schema: SchemaObject): SchemaObject {
  const safe = schema;
  for (const [key, field] of Object.entries(schema.properties ?? {})) {
    if (!isInheritedKey(key)) continue;
    // Patterns are matched against an object's own keys.
    delete safe.properties![key];
    safe.patternProperties = { ...safe.patternProperties, [`^(?:${key})$`]: field };
  }
  if (schema.patternProperties && Object.hasOwn(schema.patternProperties, "__proto__")) {
    const { ["__proto__"]: field, ...others } = schema.patternProperties;
    safe.patternProperties = { ...others, "(?:__proto__)": field! };
  }
  if (schema.required?.some(isSpecialKey)) {
    safe.ownRequired = schema.required;
    delete safe.required;
  }
  for (const keyword of ["dependentRequired", "dependentSchemas"] as const) {
    const entries = Object.entries<string[] | Schema>(schema[keyword] ?? {});
    if (!entries.flat(2).some((key) => typeof key === "string" && isSpecialKey(key))) continue;
    delete safe[keyword];
    const conditions = entries.map(([key, requirement]) => ({
      if: { type: "object" as const, ownRequired: [key] },
      // oxlint-disable-next-line unicorn/no-thenable -- a JSON Schema keyword
      then: Array.isArray(requirement) ? { ownRequired: requirement } : requirement,
    }));
    appendAllOf(safe, ...conditions);
  }
  return safe;
}

const maxListLength = 500;

const splitIntoChunks = <T>(list: readonly T[]): T[][] =>
  Array.from({ length: Math.ceil(list.length / maxListLength) }, (_, part) =>
    list.slice(part * maxListLength, (part + 1) * maxListLength),
  );

/** Ajv nests the code for each member of a list inside that for the previous one, so thousands overflow the stack. */
function splitLongLists(schema: SchemaObject): SchemaObject {
  const { properties } = schema;
  if (properties && Object.keys(properties).length > maxListLength) {
    appendAllOf(
      schema,
      ...splitIntoChunks(Object.entries(properties)).map((part) => ({ properties: Object.fromEntries(part) })),
    );
    schema.properties = mapValues(properties, () => true);
  }
  if (schema.oneOf && schema.oneOf.length > maxListLength) {
    const parts = splitIntoChunks(schema.oneOf);
    schema.oneOf = parts.map((anyOf) => ({ anyOf }));
    // oxlint-disable-next-line unicorn/no-thenable -- a JSON Schema keyword
    appendAllOf(schema, ...parts.map((part) => ({ if: { anyOf: part }, then: { oneOf: part } })));
  }
  for (const keyword of ["allOf", "anyOf"] as const) {
    const members = schema[keyword];
    if (members && members.length > maxListLength)
      schema[keyword] = splitIntoChunks(members).map((part) => ({ [keyword]: part }));
  }
  return schema;
}

import { isRecord } from "../json-schema/json.js";
import { isAnnotation } from "../json-schema/schema.js";
import { parseExpression } from "./expression.js";
import { isValidKeywordValue } from "./check-keywords.js";
import { isKeyword } from "./keywords.js";

/**
 * Whether an entry among a variant's fields annotates the variant, as `experimental: true` and `deprecated: true` do.
 */
export const isVariantMark = (key: string, value: unknown): boolean =>
  (key === "experimental" || key === "deprecated") && typeof value === "boolean";

/** Whether `fields` has an entry that annotates the variant. */
export const hasVariantMark = (fields: Readonly<Record<string, unknown>>): boolean =>
  isVariantMark("experimental", fields["experimental"]) || isVariantMark("deprecated", fields["deprecated"]);

/**
 * Whether the map under `payload`, `params`, `result` or a variant is a schema rather than a map of fields: all its
 * keys are keywords, and it cannot be read as fields. For a variant, pass the tag of its union.
 * To force the reading as a schema, write `{ allOf: [schema] }`.
 */
export function isSchemaBody(map: Readonly<Record<string, unknown>>, tag?: string): boolean {
  if (!Object.keys(map).every(isKeyword)) return false;
  return Object.entries(map).some(([key, value]) =>
    tag !== undefined && isVariantMark(key, value)
      ? false
      : (key === tag && typeof value === "string") || !canBeField(key, value),
  );
}

const keywordsWithNames = new Set(["fields", "properties", "variants"]);

function canBeField(key: string, value: unknown): boolean {
  if (key === "type" && (value === "object" || value === "array")) return false;
  if (typeof value === "string") return "schema" in parseExpression(value);
  if (!isRecord(value)) return value === null;
  // `fields: { title: string }` declares a title. It is not a field called "fields" whose title is "string".
  const keys = Object.keys(value);
  return (
    keys.every((inner) => isValidKeywordValue(inner, value[inner])) &&
    !(keywordsWithNames.has(key) && keys.every(isAnnotation))
  );
}

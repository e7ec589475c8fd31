import { isSchemaBody, isVariantMark } from "../../compiler/body.js";
import { isRecord, isSameJson, mapValues } from "../../json-schema/json.js";
import { applicators } from "../../json-schema/schema.js";

/** A map in a definition, as it is parsed from YAML. */
export type RawMap = Record<string, unknown>;

/** The position of a schema, which decides whether a map holds keywords or fields. A variant has its union's `tag`. */
export type SchemaRole = "schema" | "body" | { tag: string };

/** Returns `value` if it is a map, and otherwise an empty map. */
export const toRawMap = (value: unknown): RawMap => (isRecord(value) ? value : {});

/** Returns the name of the field that has `key` in a map of fields, where `?` marks an optional one. */
export const getFieldName = (key: string): string => key.replace(/\?$/, "");

/** Whether `raw` is a map of fields that is written without the keyword `fields`. */
function isFieldMap(raw: unknown, role: SchemaRole): boolean {
  if (role === "schema" || !isRecord(raw)) return false;
  return !isSchemaBody(raw, role === "body" ? undefined : role.tag);
}

/** Converts `raw` to a map of keywords, so that `string` and `{ type: string, secret: true }` can be compared. */
export function toLongForm(raw: unknown, role: SchemaRole): RawMap {
  const isVariant = typeof role === "object";
  if (raw === null && isVariant) return { fields: {} };
  if (typeof raw === "boolean") return raw ? { type: "unknown" } : { not: "unknown" };
  if (!isRecord(raw)) return { type: raw ?? "null" };
  if (isFieldMap(raw, role)) {
    const { marks = [], fields = [] } = Object.groupBy(Object.entries(raw), ([key, value]) =>
      isVariant && isVariantMark(key, value) ? "marks" : "fields",
    );
    return { fields: Object.fromEntries(fields), ...Object.fromEntries(marks) };
  }
  const { allOf } = raw;
  const isWrapper = role !== "schema" && Array.isArray(allOf) && allOf.length === 1 && Object.keys(raw).length === 1;
  if (isWrapper) return toLongForm(allOf[0], "schema");
  const { type, ...otherKeywords } = raw;
  return type === "object" && raw["fields"] ? otherKeywords : raw;
}

/** The inverse of `toLongForm`. Where several notations are possible, it uses that of `original`. */
export function toShortForm(keywords: RawMap, role: SchemaRole, original: unknown): unknown {
  if (isSameJson(keywords, toLongForm(original, role))) return original;
  if (typeof keywords["type"] === "string" && Object.keys(keywords).length === 1) return keywords["type"];
  const { fields, ...marks } = keywords;
  const fieldMap = { ...toRawMap(fields), ...marks };
  if (isFieldMap(original, role) && isSameJson(toLongForm(fieldMap, role), keywords)) return fieldMap;
  const withType = fields ? { type: "object", ...keywords } : keywords;
  const candidates = toRawMap(original)["type"] === "object" ? [withType] : [keywords, withType];
  return candidates.find((candidate) => !isFieldMap(candidate, role)) ?? { allOf: [keywords] };
}

/** Returns the role of the subschemas under `keyword` of the long form `keywords`. */
export const getChildRole = (keyword: string, keywords: RawMap): SchemaRole =>
  keyword === "variants" ? { tag: String(keywords["tag"]) } : "schema";

/** Returns whether `keyword` holds one subschema, a list or a map of them. It includes the shorthand keywords. */
export const getApplicatorKind = (keyword: string): "one" | "list" | "map" | undefined =>
  keyword === "fields" || keyword === "variants" ? "map" : applicators.get(keyword);

/** Returns a copy of the long form `keywords` with `transform` applied to each direct subschema. */
export function mapSubschemas(keywords: RawMap, transform: (child: unknown, role: SchemaRole) => unknown): RawMap {
  return mapValues(keywords, (value, keyword) => {
    const kind = getApplicatorKind(keyword);
    const transformChild = (child: unknown) => transform(child, getChildRole(keyword, keywords));
    if (kind === "list" && Array.isArray(value)) return value.map(transformChild);
    if (kind === "map" && isRecord(value)) return mapValues(value, transformChild);
    return kind === "one" ? transformChild(value) : value;
  });
}

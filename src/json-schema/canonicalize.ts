import { toCanonicalJson } from "./json.js";
import { isAnnotation, mapChildren, type Schema } from "./schema.js";

/**
 * Returns text that is equal for schemas that differ only in annotations. `default` counts, since projections use it.
 */
export const canonicalizeSchema = (schema: Schema): string => toCanonicalJson(removeDocumentation(schema));

function removeDocumentation(schema: Schema): Schema {
  if (typeof schema === "boolean") return schema;
  const kept = Object.entries(schema).filter(([keyword]) => keyword === "default" || !isAnnotation(keyword));
  const bare = mapChildren(Object.fromEntries(kept), removeDocumentation);
  if (bare.required) bare.required = bare.required.toSorted();
  return Object.keys(bare).length === 0 || bare;
}

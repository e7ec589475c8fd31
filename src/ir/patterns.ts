import { type Schema, visitChildren } from "../json-schema/schema.js";
import type { TypeReference } from "./type-reference.js";

/** Returns the regular expressions that are written in `references`. It does not follow declared types. */
export function collectPatterns(references: readonly TypeReference[]): string[] {
  const patterns = new Set<string>();
  function visit(schema: Schema): void {
    if (typeof schema === "boolean") return;
    if (schema.pattern !== undefined) patterns.add(schema.pattern);
    for (const pattern in schema.patternProperties) patterns.add(pattern);
    visitChildren(schema, visit);
  }
  for (const { schema } of references) visit(schema);
  return [...patterns];
}

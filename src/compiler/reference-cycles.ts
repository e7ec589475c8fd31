import { type UnresolvedFinding, createFinding } from "../diagnostics/unresolved-finding.js";
import { visitChildren, parseReferenceName, type Schema } from "../json-schema/schema.js";
import { limits } from "../source/limits.js";

/** The keywords whose schemas apply to the value itself rather than to a part of it. */
const sameValueKeywords = new Set(["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"]);

function collectSameValueNames(schema: Schema, names: string[] = []): string[] {
  if (typeof schema === "boolean") return names;
  if (schema.$ref !== undefined) names.push(parseReferenceName(schema.$ref));
  visitChildren(schema, (child, keyword) => sameValueKeywords.has(keyword) && collectSameValueNames(child, names));
  return names;
}

/**
 * Reports each type whose validation would not terminate, such as `A: A | string`, or would apply exponentially many
 * schemas to one value. Such a type is replaced in `types` by one that accepts anything.
 */
export function removeReferenceCycles(types: Map<string, Schema>): UnresolvedFinding[] {
  const findings: UnresolvedFinding[] = [];
  const schemaCounts = new Map<string, number>();
  const stack = new Set<string>();
  function rejectType(name: string, code: "type-cycle" | "limit", message: string, fix: string): number {
    findings.push(createFinding(code, { keyOf: ["types", name] }, message, { fix }));
    types.set(name, true);
    return 0;
  }
  function visit(name: string): number {
    if (stack.has(name)) {
      if (types.get(name) === true) return 0;
      const cycle = [...stack].slice([...stack].indexOf(name));
      const message = `"${name}" is defined as itself: ${[...cycle, name].join(" → ")}.`;
      return rejectType(
        name,
        "type-cycle",
        message,
        "A type may refer to itself only from a field or an array element.",
      );
    }
    if (schemaCounts.has(name)) return schemaCounts.get(name)!;
    stack.add(name);
    let schemaCount = collectSameValueNames(types.get(name) ?? true).reduce((sum, next) => sum + visit(next), 1);
    stack.delete(name);
    if (schemaCount > limits.schemasPerValue) {
      const message = `A value of "${name}" is held to more than the limit of ${limits.schemasPerValue} schemas.`;
      schemaCount = rejectType(name, "limit", message, "Name each type once in a union or an allOf.");
    }
    schemaCounts.set(name, schemaCount);
    return schemaCount;
  }
  for (const name of types.keys()) visit(name);
  return findings;
}

import { getKeyLocation } from "../../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import type { TypeGraph } from "../../ir/type-graph.js";
import { getOwn } from "../../json-schema/json.js";
import { parseReferenceName, type Schema } from "../../json-schema/schema.js";
import { getSettingLocation, type Rule } from "./rule.js";

/** Reports each type that must always contain itself, and so has no finite value. It reads schemas, to build no type. */
export const checkTypeCycles: Rule = (program) => {
  const requirements = findInfiniteTypes(program.graph);
  const findings: UnresolvedFinding[] = [];
  const visited = new Set<string>();
  for (const start of requirements.keys()) {
    const chain: string[] = [];
    let name = start;
    for (; !visited.has(name); name = requirements.get(name)!) {
      visited.add(name);
      chain.push(name);
    }
    // A type that only leads into a cycle is fixed together with that cycle.
    if (!chain.includes(name)) continue;
    const cycle = [...chain.slice(chain.indexOf(name)), name];
    const location = getKeyLocation(getSettingLocation(program, "types", name));
    const fix = "Make a field in the cycle optional or nullable, or add a variant that ends it.";
    findings.push(
      createFinding("type-cycle", location, `Every "${name}" must contain another: ${cycle.join(" → ")}.`, { fix }),
    );
  }
  return findings;
};

/** Maps each type that has no finite value to another such type that it requires. */
function findInfiniteTypes(graph: TypeGraph): Map<string, string> {
  const requirements = new Map(graph.declarationNames.map((name) => [name, name]));
  const dependents = new Map<string, Set<string>>();
  const queue = new Set(requirements.keys());
  for (const name of queue) {
    queue.delete(name);
    const requiredNames = getRequiredInfiniteNames(graph.getSchema(name), requirements);
    for (const required of requiredNames) dependents.getOrInsertComputed(required, () => new Set()).add(name);
    if (requiredNames.length > 0) requirements.set(name, requiredNames[0]!);
    else if (requirements.delete(name)) for (const dependent of dependents.get(name) ?? []) queue.add(dependent);
  }
  return requirements;
}

/** Returns the infinite types that leave `schema` without a value, or none if some value avoids them. */
function getRequiredInfiniteNames(schema: Schema, infiniteTypes: ReadonlyMap<string, string>): string[] {
  if (typeof schema === "boolean") return [];
  // Most schemas are only a scalar type.
  if (!(schema.$ref || schema.required || schema.minItems || schema.allOf || schema.anyOf || schema.oneOf)) return [];
  const { type, required = [], properties, prefixItems = [], items = true, minItems = 0 } = schema;
  const getNames = (child: Schema) => getRequiredInfiniteNames(child, infiniteTypes);
  const names = [
    ...(schema.allOf ?? []),
    ...(type === "object" ? required.map((name) => getOwn(properties, name) ?? true) : []),
    ...(type === "array" ? [...prefixItems, items].slice(0, minItems) : []),
  ].flatMap(getNames);
  const referencedName = schema.$ref === undefined ? undefined : parseReferenceName(schema.$ref);
  if (referencedName !== undefined && infiniteTypes.has(referencedName)) names.push(referencedName);
  const unions = [schema.anyOf, schema.oneOf].map((members = []) => members.map(getNames));
  const infiniteUnions = unions.filter((members) => members.every((memberNames) => memberNames.length > 0));
  return [...names, ...infiniteUnions.flat(2)];
}

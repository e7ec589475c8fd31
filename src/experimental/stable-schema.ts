import type { TypeGraph } from "../ir/type-graph.js";
import { mapValues } from "../json-schema/json.js";
import { mapChildren, type Schema } from "../json-schema/schema.js";
import { isExperimentalType } from "./experimental-types.js";
import { getStableValue, getStableValues } from "./opt-in.js";

const unionKeywords = ["anyOf", "oneOf"] as const;
/** Their subschemas apply to the same value as the schema that has them. */
const sameValueKeywords = new Set(["allOf", "then", "else", ...unionKeywords]);
const elementKeywords = new Set(["items", "prefixItems", "additionalProperties", "patternProperties"]);
/** Removing a part of a condition would change its result for stable values. */
const conditionKeywords = new Set(["not", "if"]);

/**
 * Returns `schema` without its experimental fields, variants and enum members. `enclosingSchemas` apply to the same
 * value, so a field that is experimental in one of them is removed too.
 */
export function createStableSchema(graph: TypeGraph, schema: Schema, enclosingSchemas: readonly Schema[] = []): Schema {
  if (typeof schema === "boolean") return schema;
  const owners = [schema, ...enclosingSchemas];
  const isStable = (child: Schema) => !isExperimentalType(graph.getReference(child));
  const isStableField = (name: string) =>
    owners.every((owner) => {
      const { target } = graph.getReference(owner);
      const field = target.kind === "object" ? target.fields.get(name) : undefined;
      return !field || !isExperimentalType(field.type);
    });

  const stable = { ...schema };
  if (schema.required) stable.required = schema.required.filter(isStableField);
  if (schema.properties) {
    const entries = Object.entries(schema.properties).filter(([name, field]) => isStable(field) && isStableField(name));
    stable.properties = Object.fromEntries(entries);
  }
  for (const keyword of unionKeywords) {
    const members = schema[keyword]?.filter(isStable);
    if (members) stable[keyword] = members.length > 0 ? members : [false];
  }
  if (schema.dependentRequired) {
    const entries = Object.entries(schema.dependentRequired).filter(([name]) => isStableField(name));
    stable.dependentRequired = mapValues(Object.fromEntries(entries), (names) => names.filter(isStableField));
  }
  if (schema.examples) stable.examples = getStableValues(graph.getReference(schema), schema.examples);
  if (schema.default !== undefined) {
    const value = getStableValue(graph.getReference(schema), schema.default);
    if (value === undefined) delete stable.default;
    else stable.default = value;
  }
  return mapChildren(stable, (child, keyword) => {
    if (conditionKeywords.has(keyword)) return child;
    if (elementKeywords.has(keyword) && !isStable(child)) return false;
    return createStableSchema(graph, child, sameValueKeywords.has(keyword) ? owners : []);
  });
}

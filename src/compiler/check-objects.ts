import { createFinding, type NodePath, type UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import { getAlternatives } from "../ir/alternatives.js";
import { findField } from "../ir/fields.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import { getOwn } from "../json-schema/json.js";
import type { Schema, SchemaObject } from "../json-schema/schema.js";
import type { ExpandedVariant } from "./expander.js";

/** Reports a type that is not an object. A payload, a variant, the context and the envelope are merged with other members. */
export function checkObjectType(reference: TypeReference, path: NodePath): UnresolvedFinding[] {
  if (getAlternatives(reference).every(({ type }) => ["object", "any", "never"].includes(type.kind))) return [];
  const fix = "Write a map of fields, or the name of an object type.";
  return [createFinding("invalid-value", path, `"${path.at(-1)}" must be an object.`, { fix })];
}

const recordKeywords = new Set(["type", "properties", "required", "description"]);

/** Most variants are plain records, and building their types would be a fifth of the time to compile a definition. */
const isPlainRecord = (schema: Schema): schema is SchemaObject =>
  typeof schema === "object" && schema.type === "object" && Object.keys(schema).every((key) => recordKeywords.has(key));

/** Reports a variant that cannot have the tag of its union. */
export function checkVariant(
  graph: TypeGraph,
  { path, tag, name, body, schema }: ExpandedVariant,
): UnresolvedFinding[] {
  if (isPlainRecord(body) && getOwn(body.properties, tag) === undefined) return [];
  const bodyType = graph.getReference(body);
  const findings = checkObjectType(bodyType, path);
  if (findings.length > 0) return findings;
  if (findField(graph.getReference(schema), [tag])?.type.target.kind !== "never") return [];
  if (findField(bodyType, [tag])) {
    const message = `The variant "${name}" has a field "${tag}", which is the tag of its union.`;
    return [createFinding("name-clash", { keyOf: [...path, tag] }, message, { fix: "Rename the field, or the tag." })];
  }
  const message = `The variant "${name}" is a closed type that contains its own union, so no tag can be added to it.`;
  return [createFinding("type-cycle", path, message, { fix: "Give the union a name of its own under types." })];
}

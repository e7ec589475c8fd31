import { parseReferenceName, type Schema, type SchemaObject, visitChildren } from "../json-schema/schema.js";
import type { TypeGraph } from "./type-graph.js";
import type { TypeReference } from "./type-reference.js";

/** Creates a test of whether a type, or any type that it contains or references, has keywords that satisfy `matches`. */
export function createKeywordSearch(
  graph: TypeGraph,
  matches: (keywords: SchemaObject) => boolean,
): (reference: TypeReference) => boolean {
  const matchingNames = new Set<string>();
  function search(schema: Schema): boolean {
    if (typeof schema === "boolean") return false;
    let isFound = matches(schema) || (schema.$ref !== undefined && matchingNames.has(parseReferenceName(schema.$ref)));
    visitChildren(schema, (child) => (isFound ||= search(child)));
    return isFound;
  }
  const directMatches = graph.declarationNames.filter((name) => search(graph.getSchema(name)));
  for (const name of graph.getDependentNames(directMatches)) matchingNames.add(name);
  return ({ schema }) => search(schema);
}

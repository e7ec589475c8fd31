import { getAlternatives } from "./alternatives.js";
import { getDeclaredFields } from "./declared-type.js";
import type { TypeGraph } from "./type-graph.js";
import type { TypeReference } from "./type-reference.js";
import type { ObjectType } from "./types.js";

/** The result of following a path of field names. */
export interface FieldMatch {
  type: TypeReference;
  /** A valid value can lack the field: it or one of its ancestors is optional or nullable. */
  optional: boolean;
  /** A member of a union on the path does not declare the field. */
  partial: boolean;
}

/** Follows `path` from `root`, through every member of each union. */
export function findField(root: TypeReference, path: readonly string[]): FieldMatch | undefined {
  const { graph } = root;
  const match: FieldMatch = { type: root, optional: false, partial: false };
  for (const name of path) {
    const fieldTypes = new Set<TypeReference>();
    match.partial ||= match.type.isOpen;
    for (const { type } of getAlternatives(match.type)) {
      const field = getDeclaredFields(graph, type).get(name);
      if (field) fieldTypes.add(field.type);
      match.optional ||= !field?.required;
      match.partial ||= !field && type.kind !== "null";
    }
    const [first, ...others] = fieldTypes;
    if (!first) return undefined;
    match.type = others.length === 0 ? first : graph.createUnion([...fieldTypes]);
  }
  return match;
}

/** Returns the names of the fields that any alternative of `reference` declares. */
export function getFieldNames(reference: TypeReference): string[] {
  const names = getAlternatives(reference).flatMap(({ type }) => [...getDeclaredFields(reference.graph, type).keys()]);
  return [...new Set(names)];
}

/** Returns the paths that differ from the unknown `path` in its first unknown segment, as spelling suggestions. */
export function getSimilarPaths(root: TypeReference, path: readonly string[]): string[] {
  const unknownIndex = path.findIndex((_, index) => !findField(root, path.slice(0, index + 1)));
  const parent = findField(root, path.slice(0, unknownIndex));
  return getFieldNames(parent?.type ?? root.graph.any).map((name) => path.with(unknownIndex, name).join("."));
}

/** Returns the type of the property `key`, or `undefined` if no field, pattern or `rest` of the object covers it. */
export function getPropertyType(graph: TypeGraph, type: ObjectType, key: string): TypeReference | undefined {
  const field = type.fields.get(key);
  if (field) return field.type;
  const matches = type.patterns.filter(({ pattern }) => new RegExp(pattern, "u").test(key));
  return matches.length > 0 ? graph.createIntersection(matches.map((match) => match.type)) : type.rest;
}

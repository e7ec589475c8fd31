import { getPossibleFields } from "../ir/declared-type.js";
import { createKeywordSearch } from "../ir/keyword-search.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Type } from "../ir/types.js";

/** Whether `reference`, or a type that it extends, has `experimental: true`. */
export const isExperimentalType = (reference: TypeReference): boolean =>
  reference.getAnnotation("experimental") === true;

/**
 * Whether `reference` is experimental, or is a union of only experimental members. This reads the members as they are
 * written, because the target of a union with one member does not have that member's annotations.
 */
export function hasNoStableValue(reference: TypeReference, ancestors = new Set<TypeReference>()): boolean {
  const { graph, schema } = reference;
  if (typeof schema === "boolean" || ancestors.has(reference)) return false;
  if (isExperimentalType(reference)) return true;
  const isUnstable = (part: TypeReference) => hasNoStableValue(part, new Set(ancestors).add(reference));
  for (const members of [schema.anyOf, schema.oneOf]) {
    if (members?.every((member) => isUnstable(graph.getReference(member, reference.source)))) return true;
  }
  return schema.experimental !== false && reference.bases.some(isUnstable);
}

/** Returns the members of a union, or of an enum that is written as one. Any other type has none. */
export const getMembers = (type: Type): TypeReference[] =>
  type.kind === "union" || type.kind === "enum" ? (type.members ?? []) : [];

function getChildTypes(graph: TypeGraph, type: Type): TypeReference[] {
  if (type.kind === "array") return [...type.prefix, type.items];
  if (type.kind !== "object") return getMembers(type);
  const properties = [...getPossibleFields(graph, type), ...type.patterns];
  return [...properties.map((property) => property.type), type.rest ?? graph.any];
}

/** Creates a test of whether a type contains an experimental part. All calls together visit each type once. */
export function createExperimentalPartSearch(graph: TypeGraph): (reference: TypeReference) => boolean {
  const hasAnnotation = createKeywordSearch(graph, (keywords) => keywords.experimental === true);
  const parentsByType = new Map<Type, Type[]>();
  const containingTypes = new Set<Type>();

  function visitFrom(root: Type): void {
    parentsByType.set(root, []);
    const queue = [root];
    const matches = new Set<Type>();
    for (const type of queue) {
      for (const child of getChildTypes(graph, type).filter(hasAnnotation)) {
        if (containingTypes.has(child.target) || hasNoStableValue(child)) matches.add(type);
        if (!parentsByType.has(child.target)) queue.push(child.target);
        parentsByType.getOrInsert(child.target, []).push(type);
      }
    }
    for (const type of matches) {
      containingTypes.add(type);
      for (const parent of parentsByType.get(type)!) matches.add(parent);
    }
  }

  return (reference) => {
    if (!hasAnnotation(reference)) return false;
    if (!parentsByType.has(reference.target)) visitFrom(reference.target);
    return containingTypes.has(reference.target);
  };
}

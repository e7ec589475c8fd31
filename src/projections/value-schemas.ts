// Finds every type that may describe a value in traffic. `TypeReference.target` describes valid values and merges the
// parts of a type, whereas traffic may be invalid and a `secret` mark counts in any part, even under `if` or `contains`.
// These functions therefore follow a type's keywords as they are written.
import type { TypeReference } from "../ir/type-reference.js";
import { getOwn, isRecord, type Json } from "../json-schema/json.js";
import { compileGuardedPattern } from "../json-schema/patterns.js";
import { type Schema, type SchemaObject, visitChildren } from "../json-schema/schema.js";

/** Returns the keywords that are written on `reference` itself, without those of its bases. */
export const getOwnKeywords = ({ schema }: TypeReference): SchemaObject => (typeof schema === "object" ? schema : {});

const getChild = ({ graph, source }: TypeReference, schema: unknown): TypeReference =>
  graph.getReference(schema as Schema, source);

/** Whether `predicate` holds for one of `references`, or for a type that they contain or refer to. */
export function containsType(
  references: readonly TypeReference[],
  predicate: (reference: TypeReference) => boolean,
): boolean {
  const reached = new Set(references);
  for (const reference of reached) {
    if (predicate(reference)) return true;
    for (const base of reference.bases) reached.add(base);
    visitChildren(getOwnKeywords(reference), (child) => reached.add(getChild(reference, child)));
  }
  return false;
}

/** Whether `reference` itself has `secret: true`. */
export const isMarkedSecret = (reference: TypeReference): boolean => getOwnKeywords(reference).secret === true;

/** Whether `reference` itself has `secret: false`. */
export const isMarkedPublic = (reference: TypeReference): boolean => getOwnKeywords(reference).secret === false;

/** Whether `reference` itself has `secret: true` or `secret: false`. */
export const hasSecretMark = (reference: TypeReference): boolean => getOwnKeywords(reference).secret !== undefined;

/**
 * Returns `references` with all their bases, branches and conditions. A branch of a union is excluded only when the tag
 * of `value` names another branch.
 */
export function expandTypes(references: readonly TypeReference[], value: Json): TypeReference[] {
  const expanded = new Set<TypeReference>();
  function add(reference: TypeReference): void {
    if (reference.isUnconstrained || reference.isForbidden || expanded.has(reference)) return;
    expanded.add(reference);
    const keywords = getOwnKeywords(reference);
    const dependentSchemas = Object.values(keywords.dependentSchemas ?? {});
    reference.bases.forEach(add);
    getPossibleBranches(reference, value).forEach(add);
    for (const schema of [...dependentSchemas, keywords["if"], keywords["then"], keywords["else"]]) {
      if (schema !== undefined) add(getChild(reference, schema));
    }
  }
  references.forEach(add);
  return [...expanded];
}

function getPossibleBranches(union: TypeReference, value: Json): TypeReference[] {
  const { anyOf = [], oneOf = [] } = getOwnKeywords(union);
  const branches = [...anyOf, ...oneOf].map((schema) => getChild(union, schema));
  if (branches.length === 0 || !isRecord(value)) return branches;
  const tag = union.target.kind === "union" ? union.target.tag : undefined;
  if (!tag) return branches;
  const actualTag = getOwn(value, tag.property);
  if (!tag.alternatives.some(({ tagValue }) => tagValue === actualTag)) return branches;
  return branches.filter(({ target }) => {
    const tagType = target.kind === "object" ? target.fields.get(tag.property)?.type.target : undefined;
    return tagType?.kind !== "enum" || tagType.values.includes(actualTag!);
  });
}

const compiledPatterns = new Map<string, ReturnType<typeof compileGuardedPattern>>();

/** A match that times out counts as a match, so that a secret under that pattern is still masked. */
function matchesPattern(pattern: string, key: string): boolean {
  const compiled = compiledPatterns.getOrInsertComputed(pattern, () => compileGuardedPattern(pattern));
  try {
    return compiled.test(key);
  } catch {
    return true;
  }
}

/** Returns the types of the field `key` in an object that the expanded types `parents` describe. */
export function getFieldTypes(parents: readonly TypeReference[], key: string): TypeReference[] {
  return parents.flatMap((parent) => {
    const { properties, patternProperties = {}, additionalProperties, unevaluatedProperties } = getOwnKeywords(parent);
    const schemas = Object.entries(patternProperties)
      .filter(([pattern]) => matchesPattern(pattern, key))
      .map(([, schema]) => schema);
    const declared = getOwn(properties, key);
    if (declared !== undefined) schemas.push(declared);
    if (schemas.length === 0) return getChild(parent, additionalProperties ?? unevaluatedProperties ?? true);
    return schemas.map((schema) => getChild(parent, schema));
  });
}

/** Returns the types of the item at `index` in an array that the expanded types `parents` describe. */
export function getItemTypes(parents: readonly TypeReference[], index: number): TypeReference[] {
  return parents.flatMap((parent) => {
    const { prefixItems, items, unevaluatedItems, contains = true } = getOwnKeywords(parent);
    return [getChild(parent, prefixItems?.[index] ?? items ?? unevaluatedItems ?? true), getChild(parent, contains)];
  });
}

/** Whether one of the expanded types `parents` names the field `key`. Any other key of an object is data. */
export function isDeclaredField(parents: readonly TypeReference[], key: string): boolean {
  return parents
    .map(getOwnKeywords)
    .some(({ properties, required }) => getOwn(properties, key) !== undefined || required?.includes(key));
}

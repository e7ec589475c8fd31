import type { Schema, SchemaObject } from "../json-schema/schema.js";
import { getAlternatives, getOnlyField } from "./alternatives.js";
import type { TypeGraph } from "./type-graph.js";
import type { TypeReference } from "./type-reference.js";
import type { Field, ObjectType, Type } from "./types.js";

const declaredTypes = new WeakMap<ObjectType, ObjectType>();

/**
 * Returns an object as a typed language must declare it, where an undeclared key cannot be written. Conditional fields
 * become optional, and `unevaluatedProperties` becomes `rest`.
 */
export function getDeclaredType(graph: TypeGraph, type: ObjectType): ObjectType {
  if (type.rest !== undefined) return type;
  if (!type.extraConstraints && type.fields.size !== 1) return type;
  return declaredTypes.getOrInsertComputed(type, () => addConditionalFields(graph, type));
}

const noFields = new Map<string, Field>();

/** Returns the fields of `getDeclaredType`, or none if `type` is not an object. */
export const getDeclaredFields = (graph: TypeGraph, type: Type): ReadonlyMap<string, Field> =>
  type.kind === "object" ? getDeclaredType(graph, type).fields : noFields;

/** Returns the types that the `not` constraints of `type` reject. */
export function getExcludedTypes(graph: TypeGraph, { extraConstraints = [], source }: Type): TypeReference[] {
  return extraConstraints.flatMap(({ not }) => (not ? [graph.getReference(not as Schema, source)] : []));
}

/** An object that has only a tag, and excludes some of its values, stands for the variants that a union does not list. */
function hasOnlyExcludingTag(graph: TypeGraph, type: ObjectType): boolean {
  const tag = getOnlyField(type);
  if (tag?.type.target.kind !== "string") return false;
  const getExcluded = (owner: Type) => getExcludedTypes(graph, owner).flatMap(getAlternatives);
  return (
    getExcluded(tag.type.target).some((excluded) => excluded.type.kind === "enum") ||
    getExcluded(type).some((excluded) => excluded.type.kind === "object" && excluded.type.fields.has(tag.name))
  );
}

/** Returns the schemas in `constraint` that apply to the same value, but only on a condition. */
function getConditionalSchemas(constraint: SchemaObject): Schema[] {
  const { dependentSchemas = {}, anyOf, oneOf } = constraint;
  const schemas = [
    constraint["then"],
    constraint["else"],
    ...Object.values(dependentSchemas),
    ...(anyOf ?? oneOf ?? []),
  ];
  return schemas.filter((schema) => schema !== undefined) as Schema[];
}

/** Returns the keys that `constraint` tests or requires without giving them a type. */
function getTestedKeys(graph: TypeGraph, constraint: SchemaObject): string[] {
  const condition = graph.getReference((constraint["if"] ?? true) as Schema).target;
  return [
    ...(condition.kind === "object" ? condition.fields.keys() : []),
    ...Object.keys(constraint.dependentSchemas ?? {}),
    ...Object.entries(constraint.dependentRequired ?? {}).flat(2),
  ];
}

const emptySchema: Schema = {};

function addConditionalFields(graph: TypeGraph, type: ObjectType): ObjectType {
  if (hasOnlyExcludingTag(graph, type)) return { ...type, rest: graph.getReference(emptySchema) };
  if (!type.extraConstraints) return type;
  const { source } = type;
  const typesByKey = new Map<string, Set<TypeReference>>();
  const addKey = (name: string) => typesByKey.getOrInsertComputed(name, () => new Set());
  const patterns = [...type.patterns];
  const parts = new Set<Type>([type]);
  for (const part of parts) {
    if (part.kind === "object" && part !== type) {
      patterns.push(...part.patterns);
      for (const field of part.fields.values()) addKey(field.name).add(field.type);
    }
    for (const constraint of part.extraConstraints ?? []) {
      getTestedKeys(graph, constraint).forEach(addKey);
      const branches = getConditionalSchemas(constraint).map((schema) => graph.getReference(schema, source));
      for (const alternative of branches.flatMap(getAlternatives)) parts.add(alternative.type);
    }
  }

  const fields = new Map(type.fields);
  for (const [name, references] of typesByKey) {
    if (fields.has(name)) continue;
    // `true` comes from a branch that only requires the key, and `false` from one that forbids it.
    const typed = [...references].filter(({ isUnconstrained, isForbidden }) => !isUnconstrained && !isForbidden);
    fields.set(name, {
      name,
      type: typed.length > 1 ? graph.createUnion(typed) : (typed[0] ?? graph.any),
      required: false,
      source,
    });
  }
  const unevaluated = type.extraConstraints.find((each) => "unevaluatedProperties" in each)?.["unevaluatedProperties"];
  return {
    ...type,
    fields,
    patterns,
    rest: unevaluated ? graph.getReference(unevaluated as Schema, source) : undefined,
  };
}

/** Returns an object's fields, with those under `then`, `else` and `dependentSchemas`. No condition is evaluated. */
export function getPossibleFields(graph: TypeGraph, type: ObjectType): Field[] {
  const branches = (type.extraConstraints ?? []).flatMap((constraint) => [
    constraint["then"],
    constraint["else"],
    ...Object.values(constraint.dependentSchemas ?? {}),
  ]);
  const fields = new Map(type.fields);
  for (const branch of branches) {
    const { target } = graph.getReference((branch ?? true) as Schema, type.source);
    for (const field of target.kind === "object" ? getPossibleFields(graph, target) : []) {
      const existing = fields.get(field.name);
      fields.set(
        field.name,
        existing ? { ...existing, type: graph.createIntersection([existing.type, field.type]) } : field,
      );
    }
  }
  return [...fields.values()];
}

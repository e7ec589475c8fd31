import type { TypeReference } from "../ir/type-reference.js";
import { isRecord, type Json } from "../json-schema/json.js";
import type { Schema, SchemaObject } from "../json-schema/schema.js";
import { isValidValue } from "../validation/is-valid-value.js";

const requiredSchemas = new WeakMap<string[], SchemaObject>();

/** Each list has one schema, so that the graph builds its type once. */
const getRequiredSchema = (required: string[]): SchemaObject => requiredSchemas.getOrInsert(required, { required });

/** Returns the types that the conditional constraints of `reference` require of a value like `value`. */
export function getConditionalRequirements({ graph, target }: TypeReference, value: Json): TypeReference[] {
  function getPresent<Requirement>(byKey: Record<string, Requirement> = {}): Requirement[] {
    const entries = Object.entries(byKey).filter(([key]) => isRecord(value) && Object.hasOwn(value, key));
    return entries.map(([, requirement]) => requirement);
  }
  function getBranch(constraint: SchemaObject): unknown[] {
    const condition = constraint["if"] as Schema | undefined;
    if (condition === undefined) return [];
    return isValidValue(graph.getReference(condition), value) ? [condition, constraint["then"]] : [constraint["else"]];
  }
  const schemas = (target.extraConstraints ?? []).flatMap((constraint) => [
    ...getBranch(constraint),
    ...getPresent(constraint.dependentSchemas),
    ...getPresent(constraint.dependentRequired).map(getRequiredSchema),
    (constraint.anyOf ?? constraint.oneOf)?.[0],
  ]);
  return schemas.filter((schema) => schema !== undefined).map((schema) => graph.getReference(schema as Schema));
}

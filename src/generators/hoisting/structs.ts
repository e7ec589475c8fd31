import { getAlternatives } from "../../ir/alternatives.js";
import { getDeclaredType, getExcludedTypes } from "../../ir/declared-type.js";
import type { TypeGraph } from "../../ir/type-graph.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { Field, ObjectType, Type } from "../../ir/types.js";
import type { Json } from "../../json-schema/json.js";
import type { DeclarationBase, StructDeclaration } from "./declarations.js";

/** Returns the struct for `type`, without the field `omittedField`. It is empty if `type` is not an object. */
export function createStruct(base: DeclarationBase, type: Type, omittedField?: string): StructDeclaration {
  if (type.kind !== "object") return { ...base, kind: "struct", fields: [], rest: undefined, isClosed: false };
  const { graph } = base.reference;
  const object = getDeclaredType(graph, type);
  const fields = [...object.fields.values()]
    .filter(({ name }) => name !== omittedField)
    .map((field) => ({ ...field, excludedStrings: getExcludedStrings(graph, object, field) }));
  const rest = getRestType(graph, object);
  return { ...base, kind: "struct", fields, rest, isClosed: !rest && object.rest === graph.never };
}

/** Returns the type of the values, if `type` is a map: an object that declares no field and accepts other keys. */
export function findMapValueType(graph: TypeGraph, type: ObjectType): TypeReference | undefined {
  const object = getDeclaredType(graph, type);
  if (object.fields.size > 0) return undefined;
  return getRestType(graph, object) ?? (object.rest ? undefined : graph.any);
}

/** Returns one type for the values of all undeclared keys, or `undefined` if they are not data. */
function getRestType(graph: TypeGraph, { patterns, rest }: ObjectType): TypeReference | undefined {
  const types = patterns.map(({ type }) => type);
  if (rest && !rest.isForbidden) types.push(rest);
  if (types.length === 0) return undefined;
  // Without `rest`, a key that matches no pattern can have any value.
  return types.length === 1 && rest ? types[0] : graph.any;
}

/** Returns the strings that `not` excludes from `field`, as it does in the catch-all member of a union. */
function getExcludedStrings(graph: TypeGraph, owner: ObjectType, field: Field): string[] {
  const { target } = field.type;
  if (target.kind !== "string") return [];
  const values = [
    ...getExcludedAlternatives(graph, target).flatMap(getEnumValues),
    ...getExcludedAlternatives(graph, owner).flatMap((type) => getOnlyFieldValues(type, field.name)),
  ];
  return values.filter((value) => typeof value === "string");
}

function getExcludedAlternatives(graph: TypeGraph, type: Type): Type[] {
  return getExcludedTypes(graph, type)
    .filter(({ target }) => !target.extraConstraints)
    .flatMap(getAlternatives)
    .map((alternative) => alternative.type);
}

const getEnumValues = (type: Type): Json[] => (type.kind === "enum" && !type.extraConstraints ? type.values : []);

/** Returns the enum values of the field `name`, if `type` is an object that constrains nothing else. */
function getOnlyFieldValues(type: Type, name: string): Json[] {
  if (type.kind !== "object" || type.extraConstraints || type.rest || type.patterns.length > 0) return [];
  const field = type.fields.size === 1 ? type.fields.get(name) : undefined;
  return field ? getEnumValues(field.type.target) : [];
}

/** Whether `base` has the same fields as `variant`, except for `tagProperty`. */
export function isVariantWithoutTag(base: TypeReference, variant: ObjectType, tagProperty: string): boolean {
  const { graph, target } = base;
  if (target.kind !== "object" || target.fields.size === 0) return false;
  const baseObject = getDeclaredType(graph, target);
  const variantObject = getDeclaredType(graph, variant);
  function isSameInVariant({ name, type, required }: Field): boolean {
    const field = variantObject.fields.get(name);
    return field?.type === type && field.required === required;
  }
  return (
    !baseObject.fields.has(tagProperty) &&
    baseObject.fields.size === variantObject.fields.size - 1 &&
    baseObject.rest === variantObject.rest &&
    baseObject.patterns.length === variantObject.patterns.length &&
    baseObject.fields.values().every(isSameInVariant)
  );
}

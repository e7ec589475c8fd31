// Derives the edits to a valid sample that a decoder must reject, and those that it must accept.

import { getAlternatives, getJsonTypes } from "../../ir/alternatives.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { Alternative, Field, ObjectType, Type } from "../../ir/types.js";
import { formatPointer, getJsonType, getOwn, isRecord, type Json, type JsonObject } from "../../json-schema/json.js";

/** One edit to a sample. `at` is the path of the edited value, which is removed if `to` is absent. */
export interface Mutation {
  title: string;
  at: string[];
  to?: Json;
}

/** A mutation that makes the sample invalid. `error` is the JSON Pointer that the decoder must report. */
export interface InvalidMutation extends Mutation {
  error: string;
}

/** The mutations of one sample: those that a decoder must reject, and those that a later version may send. */
export interface Mutations {
  refused: InvalidMutation[];
  tolerated: Mutation[];
}

/** A value inside a sample, with its path from the root. */
interface ValueNode {
  path: string[];
  reference: TypeReference;
  value: Json;
}

/** An object inside a sample, whose validity depends on `type` alone. */
interface ObjectNode {
  path: string[];
  type: ObjectType;
  value: JsonObject;
}

/** Returns a name for which `isTaken` is false, to stand for something that a later version adds. */
export function createUnknownName(isTaken: (name: string) => boolean): string {
  let name = "addedLater";
  while (isTaken(name)) name += "_";
  return name;
}

/** Returns the mutations of `sample`. They edit the value at `inputPath` where possible, instead of the frame. */
export function createMutations(reference: TypeReference, sample: Json, inputPath: readonly string[]): Mutations {
  const root: ValueNode = { path: [], reference, value: sample };
  const objects = collectObjects(root);
  const inputObjects = objects.filter(({ path }) => inputPath.every((key, index) => path[index] === key));
  const fields = [...inputObjects, ...objects.slice(0, 1)].flatMap(getFieldNodes);
  const invalid = createFieldMutations(root, fields);
  const tolerated: Mutation[] = [];

  const outermost = inputObjects[0] ?? objects[0];
  if (outermost?.type.patterns.length === 0) {
    const mutation = addUnknownField("an unknown field", outermost);
    if (outermost.type.rest?.isForbidden) invalid.push(mutation);
    else if (acceptsAnyField(outermost)) tolerated.push(mutation);
  }
  const innermost = inputObjects.slice(1).findLast(acceptsAnyField);
  if (innermost) tolerated.push(addUnknownField("a nested unknown field", innermost));

  const variants = [...fields, root]
    .flatMap((node) => findUnknownVariantEdit(node) ?? [])
    .toSorted((a, b) => a.at.length - b.at.length);
  if (variants.length > 0) tolerated.push({ title: "an unknown member of an open union", ...variants[0]! });
  if (variants.length > 1) tolerated.push({ title: "a nested unknown member of an open union", ...variants.at(-1)! });
  return { refused: invalid.map((mutation) => ({ ...mutation, error: formatPointer(mutation.at) })), tolerated };
}

/** Removes a required field, and gives a field (or else `root`) a value of the wrong JSON type. */
function createFieldMutations(root: ValueNode, fields: readonly (ValueNode & { field: Field })[]): Mutation[] {
  // A field with one value can be a tag, and without its tag a value can match another variant.
  const isConstant = ({ target }: TypeReference) => target.kind === "enum" && target.values.length === 1;
  const dataFields = fields.filter(({ reference }) => !isConstant(reference));
  const required = dataFields.find(({ field }) => field.required);
  const mutations: Mutation[] = required ? [{ title: "a missing required field", at: required.path }] : [];
  for (const { path, reference } of [...dataFields, root]) {
    const value = findValueOfWrongType(reference);
    if (value !== undefined) return [...mutations, { title: "a wrong type", at: path, to: value }];
  }
  return mutations;
}

/** Returns a value whose JSON type `reference` rejects. */
function findValueOfWrongType(reference: TypeReference): Json | undefined {
  const types = getAlternatives(reference).map(({ type }) => type);
  if (types.some((type) => type.kind === "any" || type.isKindInferred)) return undefined;
  const acceptedTypes = types.flatMap(getJsonTypes);
  return [false, 0, []].find((value) => !acceptedTypes.includes(getJsonType(value)));
}

const acceptsAnyField = ({ type }: ObjectNode): boolean =>
  type.patterns.length === 0 && (type.rest === undefined || type.rest.isUnconstrained);

function addUnknownField(title: string, { path, type }: ObjectNode): Mutation {
  return { title, at: [...path, createUnknownName((name) => type.fields.has(name))], to: true };
}

/** Returns the edit that turns the value of an open enum or union into an unknown variant. */
function findUnknownVariantEdit({ path, reference, value }: ValueNode): Omit<Mutation, "title"> | undefined {
  const type = reference.target;
  if (type.extraConstraints) return undefined;
  if (type.kind === "array" && Array.isArray(value) && value.length > 0) {
    return findUnknownVariantEdit({ path: [...path, "0"], reference: type.prefix[0] ?? type.items, value: value[0]! });
  }
  if (type.kind === "enum" && type.isOpen && typeof value === "string") {
    return { at: path, to: createUnknownName((name) => type.values.includes(name)) };
  }
  if (type.kind !== "union") return undefined;
  if (type.tag) {
    if (!type.isOpen || !isRecord(value)) return undefined;
    const tagValues = new Set(type.tag.alternatives.map(({ tagValue }) => tagValue));
    return { at: [...path, type.tag.property], to: createUnknownName((name) => tagValues.has(name)) };
  }
  const jsonType = getJsonType(value);
  const member = findOnlyMember(type.members, (leaf) => leaf.isKindInferred || getJsonTypes(leaf).includes(jsonType));
  return member && findUnknownVariantEdit({ path, reference: member, value });
}

/** Returns the member that has an alternative for which `matches` is true, unless several have one. */
function findOnlyMember(
  members: readonly TypeReference[],
  matches: (type: Alternative["type"]) => boolean,
): TypeReference | undefined {
  const matching = members.filter((member) => getAlternatives(member).some(({ type }) => matches(type)));
  return matching.length === 1 ? matching[0] : undefined;
}

/** Returns the objects under `root` whose validity depends on one object type alone, outermost first. */
function collectObjects(root: ValueNode): ObjectNode[] {
  const objects: ObjectNode[] = [];
  const queue = [root];
  for (const { path, reference, value } of queue) {
    if (Array.isArray(value) && value.length > 0) {
      const type = getNonNullType(reference);
      if (type.kind !== "array" || type.extraConstraints || type.unique) continue;
      queue.push({ path: [...path, "0"], reference: type.prefix[0] ?? type.items, value: value[0]! });
    } else if (isRecord(value)) {
      const type = findObjectType(reference, value);
      if (!type) continue;
      objects.push({ path, type, value });
      queue.push(...getFieldNodes({ path, type, value }));
    }
  }
  return objects;
}

function getFieldNodes({ path, type, value }: ObjectNode): (ValueNode & { field: Field })[] {
  const presentFields = [...type.fields.values()].filter(({ name }) => getOwn(value, name) !== undefined);
  return presentFields.map((field) => ({
    field,
    path: [...path, field.name],
    reference: field.type,
    value: value[field.name]!,
  }));
}

/** Returns the only object type of `reference` that `value` can match. */
function findObjectType({ target: type }: TypeReference, value: JsonObject): ObjectType | undefined {
  if (type.extraConstraints) return undefined;
  if (type.kind !== "union") return type.kind === "object" ? type : undefined;
  if (type.tag) {
    // An open member would accept an invalid value of another member as an unknown variant.
    if (type.members.length > 1 && type.members.some(({ isOpen }) => isOpen)) return undefined;
    const actualTag = getOwn(value, type.tag.property);
    return type.tag.alternatives.find(({ tagValue }) => tagValue === actualTag)?.type;
  }
  const member = findOnlyMember(type.members, (leaf) => leaf.isKindInferred || getJsonTypes(leaf).includes("object"));
  // Without its key, an externally tagged variant of an open union can pass as an unknown variant.
  return member && (!type.isOpen || member.isOpen) ? findObjectType(member, value) : undefined;
}

/** Returns `T` for a closed union of `T` and null, and otherwise the type itself. */
function getNonNullType({ target: type }: TypeReference): Type {
  if (type.kind !== "union" || type.extraConstraints || type.isOpen) return type;
  const nonNullMembers = type.members.filter(({ target }) => target.kind !== "null");
  return nonNullMembers.length === 1 ? nonNullMembers[0]!.target : type;
}

import { isRecord, type Json, type JsonObject, getJsonType, mapValues, getOwn } from "../json-schema/json.js";
import { getKeywordCheck } from "./keyword-check.js";
import { applicators, parseReferenceName, type Schema, type SchemaObject } from "../json-schema/schema.js";
import type { TypeGraph } from "../ir/type-graph.js";
import { lowerKeywords } from "./lower-schema.js";

const loweredSchemas = new WeakMap<TypeGraph, Map<Schema, Schema>>();

/**
 * Returns Ajv's result for one value without compiling `schema`. Each level of the value is checked against only the
 * keywords that apply to it, and the validators of those small parts are reused.
 */
export const interpretSchema = (graph: TypeGraph, schema: Schema, value: Json): boolean =>
  partiallyEvaluate(graph, lower(graph, schema), [value]) === true;

/** Marks a subschema to be lowered when a value first reaches it. */
const defer = (schema: Schema): Schema => (typeof schema === "boolean" ? schema : { later: schema });

function lower(graph: TypeGraph, schema: Schema): Schema {
  const schemas = loweredSchemas.getOrInsertComputed(graph, () => new Map());
  return schemas.getOrInsertComputed(schema, () => lowerKeywords(graph, schema, defer));
}

/** Returns the result if it is equal for every item of `values`, otherwise the remaining schema. */
function partiallyEvaluate(graph: TypeGraph, schema: Schema, values: readonly Json[]): Schema {
  if (typeof schema === "boolean" || values.length === 0) return values.length === 0 || schema;
  const remaining: SchemaObject = {};
  const referencedParts: Schema[] = [];
  for (const keyword in schema) {
    const keywordValue = schema[keyword];
    if (keyword === "later" || keyword === "$ref") {
      const target = keyword === "later" ? (keywordValue as Schema) : resolveReference(graph, keywordValue as string);
      const part = partiallyEvaluate(graph, lower(graph, target), values);
      if (part === false) return false;
      if (part !== true) referencedParts.push(part);
    } else {
      const part = evaluateKeyword(graph, schema, keyword, values);
      if (part !== undefined) remaining[keyword] = part;
    }
  }
  removeUnusedKeywords(remaining);
  if (referencedParts.length > 0) remaining.allOf = [...(remaining.allOf ?? []), ...referencedParts];
  if (Object.keys(remaining).length === 0) return true;
  if (values.length === 1 && hasRejectedPart(remaining)) return false;
  const accepted = values.filter(getKeywordCheck(remaining)).length;
  return accepted === values.length || (accepted > 0 && remaining);
}

const resolveReference = (graph: TypeGraph, reference: string): Schema =>
  graph.getSchema(parseReferenceName(reference.replace("#/definitions", "#/types")));

/** Removes the keywords that only modify another keyword which no longer remains. */
function removeUnusedKeywords(remaining: SchemaObject): void {
  const { byTag, tag, open, properties, additionalProperties } = remaining;
  if (byTag === undefined) {
    if (tag !== undefined) delete remaining.tag;
    if (open) delete remaining.open;
  } else if (!open && Object.keys(byTag!).length === 0) remaining.tag = "";
  if (properties && additionalProperties === undefined && Object.values(properties).every((part) => part === true)) {
    delete remaining.properties;
  }
}

/** Only the properties and the variant that the value has remain, so one rejected part rejects the value. */
const hasRejectedPart = (remaining: SchemaObject): boolean =>
  (remaining.additionalProperties === false && !remaining.patternProperties) ||
  ["properties", "byTag", "byType", "byKey", "allOf"].some(
    (keyword) => remaining[keyword] !== undefined && Object.values(remaining[keyword] as object).includes(false),
  );

/** Returns the value of `keyword` with its subschemas evaluated for `values`, or `undefined` if they all pass it. */
function evaluateKeyword(graph: TypeGraph, schema: SchemaObject, keyword: string, values: readonly Json[]): unknown {
  const keywordValue = schema[keyword];
  const valueKind = applicators.get(keyword);
  if (!valueKind && !narrowedKeywords.has(keyword)) return keywordValue;
  const objects = values.filter((value) => isRecord(value));
  const getObjectsWith = (key: string) => objects.filter((object) => Object.hasOwn(object, key));
  const evaluateCases = (names: readonly unknown[], getValues: (name: string) => readonly Json[]) => {
    const members = keywordValue as Record<string, Schema>;
    const applied = [...new Set(names)].filter((name) => typeof name === "string" && Object.hasOwn(members, name));
    return (applied as string[]).map(
      (name) => [name, partiallyEvaluate(graph, members[name]!, getValues(name))] as const,
    );
  };
  const dispatch = (candidates: readonly Json[], getCaseName: (value: Json) => unknown) => {
    const names = candidates.map(getCaseName);
    const parts = evaluateCases(names, (name) => candidates.filter((_, index) => names[index] === name));
    const passed = new Set<unknown>(parts.filter(([, part]) => part === true).map(([name]) => name));
    return names.every((name) => passed.has(name)) ? undefined : Object.fromEntries(parts);
  };

  switch (keyword) {
    case "required":
      return getIfNonEmpty((keywordValue as string[]).filter((key) => getObjectsWith(key).length < objects.length));
    case "properties": {
      const parts = evaluateCases(objects.flatMap(Object.keys), (key) =>
        getObjectsWith(key).map((object) => object[key]!),
      );
      const isClosed = (schema.additionalProperties ?? true) !== true;
      const kept = getIfNonEmpty(parts.filter(([, part]) => isClosed || part !== true));
      return kept && Object.fromEntries(kept);
    }
    case "byTag":
      return dispatch(objects, (object) => getOwn(object as JsonObject, schema.tag!));
    case "byType":
      return dispatch(values, getJsonType);
    case "byKey":
      return dispatch(objects, (object) =>
        Object.keys(keywordValue as object).find((key) => Object.hasOwn(object as JsonObject, key)),
      );
    case "tests":
      // A test applies either to the value or to each of its items.
      return (keywordValue as Schema[]).map((test) => partiallyEvaluate(graph, test, [...values, ...getItems(values)]));
  }
  const applied = getAppliedValues(schema, keyword, values);
  const inner = (child: Schema) => partiallyEvaluate(graph, child, applied);
  if (valueKind === "map") return mapValues(keywordValue as Record<string, Schema>, inner);
  if (valueKind === "one") {
    const part = inner(keywordValue as Schema);
    return part === true && (keyword === "items" || keyword === "additionalProperties") ? undefined : part;
  }
  const parts = (keywordValue as Schema[]).map(inner);
  if (keyword === "anyOf") return parts.includes(true) ? undefined : [...new Set(parts)];
  return keyword === "allOf" ? getIfNonEmpty(parts.filter((part) => part !== true)) : parts;
}

/** Returns the values that the subschemas under `keyword` can apply to. */
function getAppliedValues(
  { properties = {} }: SchemaObject,
  keyword: string,
  values: readonly Json[],
): readonly Json[] {
  if (sameValueKeywords.has(keyword)) return values;
  if (keyword !== "additionalProperties") return values.flatMap(keyword === "propertyNames" ? getKeys : getChildren);
  const entries = values.flatMap((value) => (isRecord(value) ? Object.entries(value) : []));
  return entries.filter(([key]) => !Object.hasOwn(properties, key)).map(([, inner]) => inner);
}

const getIfNonEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
const narrowedKeywords = new Set(["required", "byTag", "byType", "byKey", "tests"]);
const sameValueKeywords = new Set(["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"]);
const getChildren = (value: Json): Json[] => (typeof value === "object" && value !== null ? Object.values(value) : []);
const getItems = (values: readonly Json[]): Json[] => values.filter((value) => Array.isArray(value)).flat();
const getKeys = (value: Json): string[] => (isRecord(value) ? Object.keys(value) : []);

import type { SourceLocation } from "../diagnostics/source-location.js";
import { getJsonType, getOwn, isSameJson, type Json } from "../json-schema/json.js";
import { type Schema, type SchemaObject, type TypeKeyword, typeKeywords } from "../json-schema/schema.js";
import type { TypeGraph } from "./type-graph.js";
import type { ArrayType, Bound, Field, LeafType, ObjectType } from "./types.js";

/** The schemas that one value must satisfy. None has a `$ref`, an `allOf` or a union. */
export interface LeafInput {
  graph: TypeGraph;
  conjuncts: readonly SchemaObject[];
  source: SourceLocation;
}

const keywordsByType = {
  object: ["properties", "required", "additionalProperties", "patternProperties"],
  array: ["items", "prefixItems", "minItems", "maxItems", "uniqueItems"],
  string: ["minLength", "maxLength", "pattern"],
  number: ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
};

const typeByKeyword = new Map(
  Object.entries(keywordsByType).flatMap(([type, keywords]) =>
    keywords.map((keyword) => [keyword, type as TypeKeyword]),
  ),
);

const extraConstraintKeywords = new Set([
  "not",
  "if",
  "then",
  "else",
  "contains",
  "minContains",
  "maxContains",
  "unevaluatedItems",
  "propertyNames",
  "minProperties",
  "maxProperties",
  "dependentRequired",
  "dependentSchemas",
  "unevaluatedProperties",
]);

const includesType = (types: readonly TypeKeyword[], type: TypeKeyword): boolean =>
  types.includes(type) || (type === "integer" && types.includes("number"));

/** Returns the `type` keyword that describes `value` most narrowly. */
export const getTypeKeyword = (value: Json): TypeKeyword => (Number.isInteger(value) ? "integer" : getJsonType(value));

/** Whether `schema` has `enum` or `const`. */
export const hasValueList = (schema: SchemaObject): boolean => schema.enum !== undefined || schema.const !== undefined;

/** Returns the values of `type` that all `conjuncts` allow, or `undefined` if none has that keyword. */
export function getCommonTypeKeywords(conjuncts: readonly SchemaObject[]): TypeKeyword[] | undefined {
  let common: TypeKeyword[] | undefined;
  for (const { type } of conjuncts) {
    if (type === undefined) continue;
    const current = typeof type === "string" ? [type] : type;
    const previous = common;
    common = previous
      ? typeKeywords.filter((each) => includesType(current, each) && includesType(previous, each))
      : current;
  }
  return common?.includes("number") ? common.filter((type) => type !== "integer") : common;
}

/** Builds the type of `input`. `types` is its common `type`, which has at most one value unless it is an enum. */
export function buildLeafType(input: LeafInput, types: TypeKeyword[] | undefined): LeafType {
  const isEnum = input.conjuncts.some(hasValueList);
  const extraConstraints: SchemaObject[] = [];
  let inferredType: TypeKeyword | undefined;
  for (const conjunct of input.conjuncts) {
    let constraint: SchemaObject | undefined;
    for (const keyword in conjunct) {
      const type = typeByKeyword.get(keyword);
      inferredType ??= type;
      const isForOtherType = type !== undefined && (isEnum || (!types && type !== inferredType));
      if (isForOtherType || extraConstraintKeywords.has(keyword))
        constraint = { ...constraint, [keyword]: conjunct[keyword] };
    }
    if (constraint) extraConstraints.push(constraint);
  }

  const type = isEnum
    ? buildEnumType(input, types)
    : buildTypeOfKind(input, types ? types[0] : (inferredType ?? "any"));
  if (extraConstraints.length > 0) type.extraConstraints = [...(type.extraConstraints ?? []), ...extraConstraints];
  if (!types && !isEnum && inferredType) type.isKindInferred = true;
  return type;
}

interface ValueList {
  values: Json[];
  isOpen: boolean;
}

const allowsValue = ({ values, isOpen }: ValueList, value: Json): boolean =>
  values.some(
    (other) => isSameJson(value, other) || (isOpen && includesType([getTypeKeyword(other)], getTypeKeyword(value))),
  );

function buildEnumType({ conjuncts, source }: LeafInput, types: TypeKeyword[] | undefined): LeafType {
  const lists: ValueList[] = [];
  for (const conjunct of conjuncts) {
    if (conjunct.enum) lists.push({ values: conjunct.enum, isOpen: conjunct.open === true });
    if (conjunct.const !== undefined) lists.push({ values: [conjunct.const], isOpen: false });
  }
  const closedList = lists.find(({ isOpen }) => !isOpen);
  const candidates = closedList?.values ?? [...new Set(lists.flatMap((list) => list.values))];
  const values = candidates
    .filter((value) => !types || includesType(types, getTypeKeyword(value)))
    .filter((value) => lists.length === 1 || lists.every((list) => allowsValue(list, value)));
  if (values.length === 0) return { kind: "never", source };
  if (values.length === 1 && values[0] === null) return { kind: "null", source };
  return { kind: "enum", values, isOpen: !closedList, source };
}

function buildTypeOfKind(input: LeafInput, kind: TypeKeyword | "any" | undefined): LeafType {
  const { conjuncts, source } = input;
  const collect = <Keyword extends keyof SchemaObject>(keyword: Keyword) => collectValues(conjuncts, keyword);
  switch (kind) {
    case "object":
      return buildObjectType(input);
    case "array":
      return buildArrayType(input);
    case "string":
      return {
        kind,
        minLength: Math.max(0, ...collect("minLength")),
        maxLength: Math.min(...collect("maxLength")),
        patterns: collect("pattern"),
        format: collect("format")[0],
        source,
      };
    case "integer":
    case "number":
      return {
        kind: "number",
        integer: kind === "integer",
        isBigInt: kind === "integer" && conjuncts.some(({ bigint }) => bigint),
        lower: getTightestBound(Math.max, collect("minimum"), collect("exclusiveMinimum")),
        upper: getTightestBound(Math.min, collect("maximum"), collect("exclusiveMaximum")),
        multiples: collect("multipleOf"),
        format: collect("format")[0],
        source,
      };
    default:
      return { kind: kind ?? "never", source };
  }
}

function collectValues<Keyword extends keyof SchemaObject>(
  conjuncts: readonly SchemaObject[],
  keyword: Keyword,
): NonNullable<SchemaObject[Keyword]>[] {
  const values = [];
  for (const conjunct of conjuncts) {
    const value = conjunct[keyword];
    if (value !== undefined && value !== null) values.push(value);
  }
  return values;
}

function getTightestBound(select: (...values: number[]) => number, inclusive: number[], exclusive: number[]): Bound {
  const value = select(...inclusive, ...exclusive);
  return { value, exclusive: exclusive.includes(value) };
}

function buildArrayType({ graph, conjuncts, source }: LeafInput): ArrayType {
  const prefixLength = Math.max(0, ...collectValues(conjuncts, "prefixItems").map((prefix) => prefix.length));
  function getItemType(index: number) {
    const schemas = conjuncts.map(({ prefixItems, items }) => prefixItems?.[index] ?? items ?? true);
    return graph.intersectSchemas(schemas, source);
  }
  const items = getItemType(prefixLength);
  return {
    kind: "array",
    prefix: Array.from({ length: prefixLength }, (_, index) => getItemType(index)),
    items,
    minItems: Math.max(0, ...collectValues(conjuncts, "minItems")),
    maxItems: Math.min(items.isForbidden ? prefixLength : Infinity, ...collectValues(conjuncts, "maxItems")),
    unique: collectValues(conjuncts, "uniqueItems").includes(true),
    source,
  };
}

function buildObjectType({ graph, conjuncts, source }: LeafInput): ObjectType {
  const fields = new Map<string, Field>();
  function addField(name: string, fieldSource = source): Field {
    return fields.getOrInsertComputed(name, () => {
      const type = graph.intersectSchemas(getPropertySchemas(conjuncts, name), fieldSource);
      return { name, type, required: false, source: fieldSource };
    });
  }
  for (const { properties } of conjuncts) {
    for (const name in properties) addField(name, graph.sourceMap.findField(properties, name));
  }
  for (const { required = [] } of conjuncts) for (const name of required) addField(name).required = true;

  const patterns = collectValues(conjuncts, "patternProperties")
    .flatMap((schemas) => Object.entries(schemas))
    .map(([pattern, schema]) => ({ pattern, type: graph.getReference(schema, source) }));
  const restSchemas = collectValues(conjuncts, "additionalProperties");
  // An object that declares no properties at all is a map of anything, not an empty record.
  const isPlainMap = patterns.length === 0 && conjuncts.every(({ properties }) => !properties);
  const rest = restSchemas.length > 0 || isPlainMap ? graph.intersectSchemas(restSchemas, source) : undefined;
  const type: ObjectType = { kind: "object", fields, patterns, rest, source };

  // The patterns of one conjunct do not exempt a key from the `additionalProperties` of another.
  const keyConstraints = conjuncts.filter((each) => each.patternProperties || each.additionalProperties !== undefined);
  if (patterns.length > 0 && keyConstraints.length > 1) type.extraConstraints = keyConstraints;
  return type;
}

/** Returns every schema that applies to the property `key`. */
function getPropertySchemas(conjuncts: readonly SchemaObject[], key: string): Schema[] {
  const schemas: Schema[] = [];
  for (const { properties, patternProperties, additionalProperties } of conjuncts) {
    const previousCount = schemas.length;
    const declared = getOwn(properties, key);
    if (declared !== undefined) schemas.push(declared);
    for (const pattern in patternProperties) {
      if (new RegExp(pattern, "u").test(key)) schemas.push(patternProperties[pattern]!);
    }
    if (schemas.length === previousCount && additionalProperties !== undefined) schemas.push(additionalProperties);
  }
  return schemas;
}

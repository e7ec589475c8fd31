import { isSameJson } from "../json-schema/json.js";
import {
  applicators,
  getReferencedName,
  isAnnotation,
  parseReferenceName,
  type Schema,
  type SchemaObject,
} from "../json-schema/schema.js";
import type { TypeGraph } from "./type-graph.js";
import type { TypeReference } from "./type-reference.js";

/** Selects the keywords that a comparison counts. Results are cached for each filter, so declare it as a constant. */
export type KeywordFilter = (keyword: string) => boolean;

/** The annotations that change how a peer reads or writes a value. */
const wireAnnotations = new Set([
  "default",
  "lenient",
  "readOnly",
  "writeOnly",
  "contentEncoding",
  "contentMediaType",
  "contentSchema",
]);
const representationKeywords = new Set(["format", "bigint"]);
const unorderedKeywords = new Set(["required", "enum", "type", "anyOf", "oneOf", "allOf"]);

/** Selects `experimental` and the keywords that constrain a value, except `format` and `bigint`. */
export const isStructuralKeyword: KeywordFilter = (keyword) =>
  keyword === "experimental" || !(isAnnotation(keyword) || representationKeywords.has(keyword));

/** Selects every keyword whose change a peer could detect, and so no documentation. */
const isWireKeyword: KeywordFilter = (keyword) =>
  isStructuralKeyword(keyword) || representationKeywords.has(keyword) || wireAnnotations.has(keyword);

const comparers = new WeakMap<TypeGraph, WeakMap<TypeGraph, WeakMap<KeywordFilter, SchemaComparer>>>();

/**
 * Whether two types, of one graph or of two, have the same keywords at every depth. Only the keywords that `isCompared`
 * selects count. The names of declared types, inlining, and the order of fields, members and values do not.
 */
export function areTypesEqual(left: TypeReference, right: TypeReference, isCompared = isWireKeyword): boolean {
  const comparer = comparers
    .getOrInsertComputed(left.graph, () => new WeakMap())
    .getOrInsertComputed(right.graph, () => new WeakMap())
    .getOrInsertComputed(isCompared, () => new SchemaComparer(left.graph, right.graph, isCompared));
  return comparer.areEqual(left.schema, right.schema);
}

class SchemaComparer {
  /** The result for each pair of declared types. */
  readonly #results = new Map<string, boolean>();
  /** The pairs that are assumed to be equal, which ends recursion. Each may depend on those before it. */
  readonly #assumptions: string[] = [];

  constructor(
    readonly leftGraph: TypeGraph,
    readonly rightGraph: TypeGraph,
    readonly isCompared: KeywordFilter,
  ) {}

  areEqual(left: Schema, right: Schema): boolean {
    if (typeof left === "boolean" || typeof right === "boolean") return left === right;
    if (!this.#hasKeywords(left, right) || !this.#hasKeywords(right, left)) return this.#areEqualInlined(left, right);
    for (const keyword in left) {
      if (this.isCompared(keyword) && !this.#areValuesEqual(keyword, left[keyword], right[keyword])) return false;
    }
    return true;
  }

  /** Whether `schema` has each compared keyword of `other`. */
  #hasKeywords(schema: SchemaObject, other: SchemaObject): boolean {
    for (const keyword in other) if (!(keyword in schema) && this.isCompared(keyword)) return false;
    return true;
  }

  #areEqualInlined(left: SchemaObject, right: SchemaObject): boolean {
    if (left.experimental !== right.experimental && this.isCompared("experimental")) return false;
    const leftName = getReferencedName(left);
    const rightName = getReferencedName(right);
    if (leftName === undefined && rightName === undefined) return false;
    // Inlining a reference would discard the annotations beside it.
    if (leftName !== undefined && this.#hasComparedAnnotation(left)) return false;
    if (rightName !== undefined && this.#hasComparedAnnotation(right)) return false;
    return this.areEqual(
      leftName === undefined ? left : this.leftGraph.getSchema(leftName),
      rightName === undefined ? right : this.rightGraph.getSchema(rightName),
    );
  }

  #hasComparedAnnotation(schema: Schema): boolean {
    if (typeof schema === "boolean") return false;
    for (const keyword in schema) {
      if (keyword !== "experimental" && isAnnotation(keyword) && this.isCompared(keyword)) return true;
    }
    return schema.allOf?.some((part) => this.#hasComparedAnnotation(part)) ?? false;
  }

  #areValuesEqual(keyword: string, left: unknown, right: unknown): boolean {
    if (keyword === "$ref") {
      return this.#areDeclarationsEqual(parseReferenceName(left as string), parseReferenceName(right as string));
    }
    const applicator = applicators.get(keyword);
    if (!applicator && left === right) return true;
    if (applicator === "map")
      return this.#areMapsEqual(left as Record<string, Schema>, right as Record<string, Schema>);

    const areItemsEqual = (leftItem: unknown, rightItem: unknown) =>
      applicator ? this.areEqual(leftItem as Schema, rightItem as Schema) : isSameJson(leftItem, rightItem);
    if (!Array.isArray(left) || !Array.isArray(right)) return areItemsEqual(left, right);
    if (left.length !== right.length) return false;
    if (!unorderedKeywords.has(keyword)) return left.every((item, index) => areItemsEqual(item, right[index]));
    const unmatchedItems = [...right];
    for (const item of left) {
      const index = unmatchedItems.findIndex((candidate) => areItemsEqual(item, candidate));
      if (index < 0) return false;
      unmatchedItems.splice(index, 1);
    }
    return true;
  }

  #areMapsEqual(left: Record<string, Schema>, right: Record<string, Schema>): boolean {
    const keys = Object.keys(left);
    if (keys.length !== Object.keys(right).length) return false;
    return keys.every((key) => Object.hasOwn(right, key) && this.areEqual(left[key]!, right[key]!));
  }

  #areDeclarationsEqual(leftName: string, rightName: string): boolean {
    const key = `${leftName.length} ${leftName}${rightName}`;
    const result = this.#results.get(key);
    if (result !== undefined) return result;
    const start = this.#assumptions.push(key) - 1;
    this.#results.set(key, true);
    if (this.areEqual(this.leftGraph.getSchema(leftName), this.rightGraph.getSchema(rightName))) return true;
    for (const dependent of this.#assumptions.splice(start)) this.#results.delete(dependent);
    this.#results.set(key, false);
    return false;
  }
}

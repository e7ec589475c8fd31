import { getPropertyType } from "../ir/fields.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { ArrayType, ObjectType, Type, UnionType } from "../ir/types.js";
import { type Json, toCanonicalJson } from "../json-schema/json.js";
import type { Schema } from "../json-schema/schema.js";
import { isValidValue } from "../validation/is-valid-value.js";
import { getConditionalRequirements } from "./conditions.js";
import { isSample } from "./is-sample.js";
import { generateMatchingTexts, generateNumbers, generateStrings, isValidNumber, isValidString } from "./scalars.js";

/** A minimal sample has only the required parts. A full one has every optional part too, down to a fixed depth. */
export type SampleSize = "minimal" | "full";

const fullDepth = 5;
/** After this many values, a full sample gains no more optional parts. */
const maxOptionalSteps = 150;
/** After this many values, the search fails. */
const maxSteps = 20_000;
const maxRepairs = 4;

/**
 * Returns a valid value of `reference`, always the same one, or `undefined` if none was found. Each string is `name`
 * followed by the path to it. To sample one variant of a union, pass that variant's reference.
 */
export const createSample = (reference: TypeReference, size: SampleSize, name = ""): Json | undefined =>
  new Sampler(reference.graph).findValue(reference, name, size === "full" ? fullDepth : 0);

const getChildName = (name: string, key: string | number): string => (name === "" ? String(key) : `${name}.${key}`);

const isEmptyValue = (value: Json): boolean => ["null", "[]", "{}"].includes(JSON.stringify(value));

function getWeight({ target }: TypeReference): number {
  if (target.kind === "null") return 0;
  return 1 + (target.kind === "object" ? target.fields.size : 0);
}

/** In each method, `depth` is the number of levels that still get their optional parts. */
class Sampler {
  readonly #activeTypes = new Set<Type>();
  #stepCount = 0;

  constructor(readonly graph: TypeGraph) {}

  findValue(
    reference: TypeReference,
    name: string,
    depth: number,
    accept?: (value: Json) => boolean,
  ): Json | undefined {
    const type = reference.target;
    // A minimal value never needs to contain its own type.
    const isMinimal = depth <= 0 || this.#stepCount > maxOptionalSteps;
    if (++this.#stepCount > maxSteps || (isMinimal && this.#activeTypes.has(type))) return undefined;
    if (isMinimal) this.#activeTypes.add(type);
    try {
      for (const value of this.#generateCandidates(reference, name, isMinimal ? 0 : depth)) {
        if (value !== undefined && (!accept || accept(value))) return value;
      }
      return undefined;
    } finally {
      if (isMinimal) this.#activeTypes.delete(type);
    }
  }

  *#generateCandidates(reference: TypeReference, name: string, depth: number): Generator<Json | undefined> {
    const type = reference.target;
    const annotated = [...(reference.getAnnotation("examples") ?? []), reference.getAnnotation("default")];
    const examples = annotated.filter((value) => value !== undefined).filter((value) => isSample(reference, value));
    // A default of null or [] would leave a full sample without content.
    yield* examples.filter((value) => depth === 0 || !isEmptyValue(value));
    let repairCount = 0;
    for (const level of depth > 0 ? [depth, 0] : [0]) {
      for (const value of this.#generateValues(type, name, level)) {
        if (this.#stepCount > maxSteps) break;
        if (value === undefined) continue;
        if (!type.extraConstraints || isValidValue(reference, value)) yield value;
        else if ((type.kind === "object" || type.kind === "any") && ++repairCount <= maxRepairs) {
          yield this.#repairValue(reference, value, name, level);
        }
      }
    }
    yield* examples;
  }

  /** Generates an object again, with what its conditional constraints require of the `rejected` one. */
  #repairValue(reference: TypeReference, rejected: Json, name: string, depth: number): Json | undefined {
    let narrowed = reference;
    let value: Json | undefined = rejected;
    for (let round = 0; round < maxRepairs && value !== undefined; round++) {
      const requirements = getConditionalRequirements(narrowed, value);
      if (requirements.length === 0) break;
      narrowed = this.graph.createIntersection([narrowed, ...requirements]);
      [value] = this.#generateValues(narrowed.target, name, depth);
      if (value !== undefined && isSample(reference, value)) return value;
    }
    return undefined;
  }

  *#generateValues(type: Type, name: string, depth: number): Generator<Json | undefined> {
    switch (type.kind) {
      case "never":
        return;
      case "any":
        return yield* [name || "value", 1, true, null, {}, []];
      case "null":
        return yield null;
      case "boolean":
        return yield* [depth > 0, depth === 0];
      case "enum":
        return yield* depth > 0 ? type.values.toReversed() : type.values;
      case "string":
        return yield* generateStrings(type, name || "value").filter((text) => isValidString(type, text));
      case "number":
        return yield* generateNumbers(type, name).filter((number) => isValidNumber(type, number));
      case "array":
        return yield* this.#generateArrays(type, name, depth);
      case "object":
        return yield* this.#generateObjects(type, name, depth);
      case "union":
        return yield* this.#generateVariants(type, name, depth);
    }
  }

  /** A full sample prefers the largest member, and a minimal one the smallest. */
  *#generateVariants(type: UnionType, name: string, depth: number): Generator<Json | undefined> {
    const members = type.tag?.alternatives.map(({ reference }) => reference) ?? type.members;
    const direction = depth > 0 ? -1 : 1;
    for (const member of members.toSorted((a, b) => direction * (getWeight(a) - getWeight(b)))) {
      yield this.findValue(member, name, depth);
    }
    for (const member of members) yield* this.#generateCandidates(member, name, depth);
  }

  *#generateArrays(type: ArrayType, name: string, depth: number): Generator<Json> {
    if (type.minItems > type.maxItems) return;
    const { graph } = this;
    const preferredLength = Math.min(type.maxItems, Math.max(type.minItems, depth > 0 ? type.prefix.length || 1 : 0));
    const contained = (type.extraConstraints ?? []).flatMap(({ contains, minContains = 1 }) => {
      if (contains === undefined) return [];
      return Array<TypeReference>(Math.min(Number(minContains), maxOptionalSteps)).fill(
        graph.getReference(contains as Schema),
      );
    });
    // The type under `contains` is tried at no index, right after the prefix, and at every index.
    const strategies = [
      () => [],
      (index: number) => [contained[index - type.prefix.length] ?? graph.any],
      () => contained,
    ];
    for (const getExtraTypes of contained.length > 0 ? strategies : strategies.slice(0, 1)) {
      const items: Json[] = [];
      const itemTexts = new Set<string>();
      const isNew = (value: Json) => !type.unique || !itemTexts.has(toCanonicalJson(value));
      for (let index = 0; index <= Math.min(preferredLength + contained.length + 3, type.maxItems); index++) {
        if (index >= preferredLength) yield [...items];
        const itemType = graph.createIntersection([type.prefix[index] ?? type.items, ...getExtraTypes(index)]);
        const item = this.findValue(itemType, getChildName(name, index), depth - 1, isNew);
        if (item === undefined) break;
        items.push(item);
        if (type.unique) itemTexts.add(toCanonicalJson(item));
      }
    }
  }

  *#generateObjects(type: ObjectType, name: string, depth: number): Generator<Json> {
    const { graph } = this;
    const entries: [string, Json][] = [];
    const addEntry = (key: string): boolean => {
      const value = this.findValue(
        getPropertyType(graph, type, key) ?? graph.never,
        getChildName(name, key),
        depth - 1,
      );
      if (value !== undefined) entries.push([key, value]);
      return value !== undefined;
    };
    for (const { name: key, required } of type.fields.values()) {
      if ((required || depth > 0) && !addEntry(key) && required) return;
    }
    if (depth > 0 && type.fields.size === 0) generateMapKeys(graph, type).some(addEntry);
    yield Object.fromEntries(entries);

    // This is reached only when that object was rejected, as by `minProperties` or an overlapping `oneOf`.
    const firstEntries = [...entries];
    for (const key of [...type.fields.keys(), ...generateMapKeys(graph, type)]) {
      if (entries.some(([existing]) => existing === key) || !addEntry(key)) continue;
      yield* [[...firstEntries, entries.at(-1)!], entries].map((list) => Object.fromEntries(list));
    }
  }
}

const anyString: Schema = { type: "string" };

/** Yields candidate keys for a map, enough of them for its `minProperties`. */
export function* generateMapKeys(graph: TypeGraph, type: ObjectType): Generator<string> {
  const constraints = type.extraConstraints ?? [];
  const minKeyCount = Math.max(0, ...constraints.map(({ minProperties = 0 }) => Number(minProperties)));
  const plainKeys = ["key", "second", "third"];
  while (plainKeys.length < Math.min(minKeyCount, maxOptionalSteps)) plainKeys.push(`key${plainKeys.length + 1}`);
  for (const { propertyNames } of constraints) {
    if (propertyNames === undefined) continue;
    const keyType = graph.intersectSchemas([anyString, propertyNames as Schema]);
    const keys: string[] = [];
    for (const name of plainKeys) {
      const key = new Sampler(graph).findValue(keyType, name, 0, (value) => !keys.includes(value as string));
      if (typeof key !== "string") break;
      keys.push(key);
      yield key;
    }
  }
  yield* plainKeys;
  for (const { pattern } of type.patterns) yield* generateMatchingTexts(pattern, "key").take(plainKeys.length);
}

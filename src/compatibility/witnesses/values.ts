import { getAlternatives } from "../../ir/alternatives.js";
import { getEffectiveBounds } from "../../ir/integer-formats.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { ArrayType, NumberType, ObjectType, StringType, Type } from "../../ir/types.js";
import { isRecord, type Json, toCanonicalJson } from "../../json-schema/json.js";
import { createSample } from "../../samples/create-sample.js";
import { generateNumbers, generateStrings, isValidNumber, isValidString } from "../../samples/scalars.js";
import { getOtherSide, type VersionPair, type VersionSide } from "../version-pair.js";
import type { WitnessCandidates } from "./candidates.js";

/** The maximum length of a generated string or array. */
const maxValueLength = 10_000;
const untypedValues: Json[] = [
  null,
  1,
  "value",
  true,
  [],
  {},
  1.5,
  -1,
  "",
  false,
  [null],
  { key: null },
  [1],
  { key: 1 },
];

function* generateBoundaryStrings(type: StringType, readerTypes: readonly Type[]): Generator<string> {
  const stringTypes = [type, ...readerTypes].filter((candidate) => candidate.kind === "string");
  const lengths = stringTypes
    .flatMap(({ minLength, maxLength }) => [minLength, maxLength])
    .flatMap((limit) => [limit, limit + 1, limit - 1])
    .filter((length) => length >= 0 && length <= maxValueLength);
  yield* ["value", "", "?", "A", "0", " "];
  yield* generateStrings(type, "value");
  for (const length of lengths) yield* generateStrings({ ...type, minLength: length, maxLength: length }, "value");
}

function* generateBoundaryNumbers(type: NumberType, readerTypes: readonly Type[]): Generator<number> {
  const numberTypes = [type, ...readerTypes].filter((candidate) => candidate.kind === "number");
  const limits = numberTypes.map(getEffectiveBounds).flatMap(({ lower, upper }) => [lower.value, upper.value]);
  const [step = 1] = type.multiples;
  for (const limit of [...limits.filter(Number.isFinite), 1]) {
    const multiple = Math.round(limit / step) * step;
    yield* [limit, multiple, multiple + step, multiple - step];
    yield* [limit + 0.5, limit - 0.5, limit + 0.001, limit - 0.001, limit * 2];
  }
  yield* generateNumbers(type, "value");
}

/** Yields the minimal sample, then that sample with each optional field, then the full sample. */
function* generateSamples(reference: TypeReference): Generator<Json | undefined> {
  const minimal = createSample(reference, "minimal");
  yield minimal;
  const full = createSample(reference, "full");
  if (isRecord(minimal) && isRecord(full)) {
    for (const [key, value] of Object.entries(full)) yield { ...minimal, [key]: value };
  }
  yield full;
}

/** Yields varied values of `writerType`, small ones first, including those at the limits of `readerTypes`. */
export function* generateValues(
  writerType: TypeReference,
  readerTypes: readonly Type[] = [],
): Generator<Json | undefined> {
  for (const { reference, type } of getAlternatives(writerType)) {
    if (type.kind === "string") {
      yield* generateBoundaryStrings(type, readerTypes).filter((text) => isValidString(type, text));
    } else if (type.kind === "number") {
      const numbers = generateBoundaryNumbers(type, readerTypes).filter((value) => isValidNumber(type, value));
      // Adding 0 turns -0 into 0.
      yield* numbers.map((value) => value + 0);
    } else if (type.kind === "enum") yield* type.values;
    else if (type.kind === "any") yield* untypedValues;
    else yield* generateSamples(reference);
    if (type.kind === "array") for (const length of [1, 2, 3]) yield createArray(type, length);
    if (type.isKindInferred) yield* untypedValues;
  }
}

/** Returns values of the `writer` version's type, including those at the limits of the other version's type. */
export const getBoundaryCandidates = (types: VersionPair<TypeReference>, writer: VersionSide): WitnessCandidates => ({
  generate: () => generateValues(types[writer], [types[getOtherSide(writer)].target]),
});

/** Returns values of `writerType` outside the bounds of `readerType`, including integers beyond 2^53. */
export function findValuesOutOfBounds(writerType: NumberType, readerType: NumberType): number[] {
  const [step = 1] = writerType.multiples;
  const min = readerType.lower.value;
  const max = readerType.upper.value;
  const writerLimits = [writerType.upper.value, writerType.lower.value];
  const candidates = [
    (Math.floor(max / step) + 1) * step,
    (Math.ceil(min / step) - 1) * step,
    // Beyond 2^53, adding 1 does not change a number.
    max * 1.5,
    min * 1.5,
    // The limit of a 64-bit format is rounded to a number outside its range.
    ...writerLimits.filter((limit) => Math.abs(limit) <= Number.MAX_SAFE_INTEGER),
  ];
  // For an integer type, `isValidNumber` accepts only values up to 2^53.
  const isInBounds = (type: NumberType, value: number) => isValidNumber({ ...type, integer: false }, value);
  return candidates
    .filter((value) => !writerType.integer || Number.isInteger(value))
    .filter((value) => isInBounds(writerType, value) && !isInBounds({ ...readerType, multiples: [] }, value));
}

/** Creates a minimal value of an object type in which `key` is `value`, or is absent if `value` is `undefined`. */
export function createObject(reference: TypeReference, key: string, value: Json | undefined): Json | undefined {
  const { fields, extraConstraints } = reference.target as ObjectType;
  const otherFields = [...fields.values()].filter(({ name, required }) => required && name !== key);
  const entries = extraConstraints
    ? Object.entries(createSample(reference, "minimal") ?? {}).filter(([name]) => name !== key)
    : otherFields.map(({ name, type }) => [name, createSample(type, "minimal", name)] as const);
  if (entries.some(([, sample]) => sample === undefined)) return undefined;
  return Object.fromEntries(value === undefined ? entries : [...entries, [key, value]]) as Json;
}

/** Creates a value of `type` with at least `minLength` items. `fixedItems` gives the items at some indexes. */
export function createArray(
  type: ArrayType,
  minLength: number,
  fixedItems: ReadonlyMap<number, Json> = new Map(),
): Json[] | undefined {
  const length = Math.max(minLength, type.minItems);
  if (length > maxValueLength) return undefined;
  const usedItems = new Set(fixedItems.values().map(toCanonicalJson));
  const isUnused = (item: Json | undefined) => item !== undefined && !usedItems.has(toCanonicalJson(item));

  function createItem(index: number): Json | undefined {
    const itemType = type.prefix[index] ?? type.items;
    const sample = createSample(itemType, "minimal", `item${index}`);
    if (!type.unique || sample === undefined || isUnused(sample)) return sample;
    return generateValues(itemType).find(isUnused);
  }

  const items: Json[] = [];
  for (let index = 0; index < length; index++) {
    const item = fixedItems.has(index) ? fixedItems.get(index) : createItem(index);
    if (item === undefined) return undefined;
    if (type.unique) usedItems.add(toCanonicalJson(item));
    items.push(item);
  }
  return items;
}

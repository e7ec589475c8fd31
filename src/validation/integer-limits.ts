import type { BigIntLimits } from "../runtime/comparisons.js";
import { getIntegerRange } from "../ir/integer-formats.js";
import type { Schema, SchemaObject } from "../json-schema/schema.js";
import { getAlternatives } from "../ir/alternatives.js";
import type { Bound, NumberType } from "../ir/types.js";
import type { TypeGraph } from "../ir/type-graph.js";

/** Narrows the bounds of `lowered`, in place, to `min` and `max`. */
function narrowBounds(lowered: SchemaObject, min: number, max: number): void {
  lowered.minimum = Math.max(min, lowered.minimum ?? min);
  lowered.maximum = Math.min(max, lowered.maximum ?? max);
}

/** Adds the range of an integer `format` to `lowered` as `minimum` and `maximum`. */
export function addFormatRange(lowered: SchemaObject, format: string | undefined): void {
  const range = getIntegerRange(format);
  if (range) narrowBounds(lowered, Number(range.min), Number(range.max));
}

const numberKeywords = ["bigint", "format", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];

/**
 * Returns `lowered`, the validator's form of `schema`, with the limits of JavaScript: an integer is a safe one, or a
 * `bigint` where that is declared.
 */
export function addJavaScriptLimits(graph: TypeGraph, schema: Schema, lowered: Schema): Schema {
  if (typeof schema === "boolean" || typeof lowered === "boolean") return lowered;
  if (schema.requestId) return { requestId: true };
  const typeNames = [schema.type].flat();
  const isInteger = typeNames.includes("integer") && !typeNames.includes("number");
  if (!isInteger && !numberKeywords.some((keyword) => keyword in schema)) return lowered;

  const types = getAlternatives(graph.getReference(schema)).map(({ type }) => type);
  const bigIntTypes = types.filter((type) => type.kind === "number" && type.isBigInt) as NumberType[];
  if (isInteger || bigIntTypes.length > 0) narrowBounds(lowered, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  if (bigIntTypes.length === 0) return lowered;
  // oxlint-disable-next-line unicorn/no-thenable -- a JSON Schema keyword
  return { if: { isBigInt: true }, then: { bigIntLimits: bigIntTypes.map(getBigIntLimits) }, else: lowered };
}

function getBigIntLimits({ lower, upper, format, multiples }: NumberType): BigIntLimits {
  const range = getIntegerRange(format);
  const mins = [getInclusiveLimit(lower, 1), range?.min].filter((limit) => limit !== undefined);
  const maxes = [getInclusiveLimit(upper, -1), range?.max].filter((limit) => limit !== undefined);
  return {
    ...(mins.length > 0 && { min: String(mins.reduce((a, b) => (a > b ? a : b))) }),
    ...(maxes.length > 0 && { max: String(maxes.reduce((a, b) => (a < b ? a : b))) }),
    ...(multiples.length > 0 && { multiples }),
  };
}

/** Returns the integer nearest to `bound` on its allowed side. `direction` is 1 for a lower bound, -1 for an upper. */
function getInclusiveLimit({ value, exclusive }: Bound, direction: 1 | -1): bigint | undefined {
  if (!Number.isFinite(value)) return undefined;
  const rounded = direction * Math.ceil(direction * value);
  return BigInt(rounded) + (exclusive && rounded === value ? BigInt(direction) : 0n);
}

import type { Bound, NumberType } from "./types.js";

/** The inclusive limits of an integer `format`. */
export interface IntegerRange {
  min: bigint;
  max: bigint;
}

/** Returns the range that a `format` such as `int32` or `uint8` stands for. `int` and `uint` have 64 bits. */
export function getIntegerRange(format: string | undefined): IntegerRange | undefined {
  const match = format === undefined ? null : /^(u?)int(8|16|32|64|128)?$/.exec(format);
  if (!match) return undefined;
  const valueCount = 2n ** BigInt(match[2] ?? 64);
  return match[1] ? { min: 0n, max: valueCount - 1n } : { min: -valueCount / 2n, max: valueCount / 2n - 1n };
}

/** Returns the bounds of a number, narrowed to the range of its integer `format`. */
export function getEffectiveBounds(type: Pick<NumberType, "lower" | "upper" | "format">): {
  lower: Bound;
  upper: Bound;
} {
  const { lower, upper } = type;
  const range = getIntegerRange(type.format);
  if (!range) return { lower, upper };
  return {
    lower: lower.value >= range.min ? lower : { value: Number(range.min), exclusive: false },
    upper: upper.value <= range.max ? upper : { value: Number(range.max), exclusive: false },
  };
}

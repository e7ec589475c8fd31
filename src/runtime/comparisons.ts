/** Returns a text that is the same for equal JSON values, regardless of the order of their keys. */
export function toCanonicalText(value: unknown): string {
  if (typeof value !== "object" || value === null) {
    return typeof value === "string" ? JSON.stringify(value) : String(value);
  }
  if (Array.isArray(value)) return `[${value.map(toCanonicalText).join(",")}]`;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  members.sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${toCanonicalText(member)}`).join(",")}}`;
}

/** Whether no two of `items` are equal as JSON. */
export const hasUniqueItems = (items: unknown[]): boolean => new Set(items.map(toCanonicalText)).size === items.length;

/** Whether `value` is a multiple of `divisor`. It uses decimal digits, since in floating point 19.99 % 0.01 is not 0. */
export function isMultiple(value: number | bigint, divisor: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(divisor)) return (value as number) % divisor === 0;
  const [a, b] = [toDecimal(value), toDecimal(divisor)];
  const toScaledInteger = ({ digits, power }: typeof a) =>
    BigInt(digits + "0".repeat(power - Math.min(a.power, b.power)));
  return toScaledInteger(a) % toScaledInteger(b) === BigInt(0);
}

function toDecimal(value: number | bigint): { digits: string; power: number } {
  if (typeof value === "bigint") return { digits: String(value), power: 0 };
  const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  return { digits, power: Number(exponent) - digits.length + 1 };
}

/** The inclusive limits of a `bigint`, as decimal text. */
export interface BigIntLimits {
  min?: string;
  max?: string;
  multiples?: number[];
}

/** Whether `value` satisfies one of the `alternatives`. */
export const isWithinLimits = (value: bigint, alternatives: readonly BigIntLimits[]): boolean =>
  alternatives.some(
    ({ min, max, multiples = [] }) =>
      value >= BigInt(min ?? value) &&
      value <= BigInt(max ?? value) &&
      multiples.every((divisor) => isMultiple(value, divisor)),
  );

let cachedResults: Map<unknown, Map<unknown, boolean>> | undefined;

/** Caches the result of `run` for `test` and `value` until the outermost call returns, which avoids exponential time. */
export function memoizeTest(test: unknown, value: unknown, run: () => boolean): boolean {
  const isOutermost = !cachedResults;
  cachedResults ??= new Map();
  const results = cachedResults.get(test) ?? new Map<unknown, boolean>();
  cachedResults.set(test, results);
  try {
    if (!results.has(value)) results.set(value, run());
    return results.get(value)!;
  } finally {
    if (isOutermost) cachedResults = undefined;
  }
}

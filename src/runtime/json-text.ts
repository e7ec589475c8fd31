/** Matches a number token of 16 or more digits, the shortest that can exceed `Number.MAX_SAFE_INTEGER`. */
const longIntegerPattern = /(?:^|[:,[])\s*-?\d{16}/;

/** V8 scans for this unrolled form five times faster than for `\d{16}`, so it is tested first. */
const digitRunPattern = /* @__PURE__ */ new RegExp("\\d".repeat(16));

type Reviver = (key: string, value: unknown, context?: { source?: string }) => unknown;

const reviveUnsafeInteger: Reviver = (_key, value, context) => {
  if (typeof value !== "number" || Number.isSafeInteger(value)) return value;
  const source = context?.source ?? "";
  return /^-?\d+$/.test(source) ? BigInt(source) : value;
};

/** `JSON.parse`, except that an integer outside the safe range becomes a `bigint` with all its digits. */
export function parseJson(text: string): unknown {
  const hasLongInteger = digitRunPattern.test(text) && longIntegerPattern.test(text);
  return hasLongInteger ? JSON.parse(text, reviveUnsafeInteger) : JSON.parse(text);
}

function replaceBigInt(_key: string, value: unknown): unknown {
  if (typeof value !== "bigint") return value;
  return (JSON as unknown as { rawJSON(text: string): unknown }).rawJSON(String(value));
}

/** `JSON.stringify`, except that a `bigint` is written as a JSON number. */
export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    // A replacer makes serialization several times slower, so only a value that needs one gets it.
    return JSON.stringify(value, replaceBigInt);
  }
}

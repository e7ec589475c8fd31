import { limits } from "./limits.js";

/**
 * Parses plain JSON several times faster than the YAML parser. Returns `undefined` for text that is invalid, repeats a
 * key or is too deep, since the YAML parser reports the position and the cause.
 */
export function parseJson(text: string): { value: unknown } | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  try {
    const value = JSON.parse(text) as object;
    return countKeys(value, 1) === countKeysInText(text) ? { value } : undefined;
  } catch {
    return undefined;
  }
}

function countKeys(value: unknown, depth: number): number {
  if (typeof value !== "object" || value === null) return 0;
  if (depth + 1 >= limits.depth) return NaN;
  let keys = 0;
  if (Array.isArray(value))
    for (let index = 0; index < value.length; index++) keys += countKeys(value[index], depth + 1);
  else for (const key in value) keys += 1 + countKeys((value as Record<string, unknown>)[key], depth + 1);
  return keys;
}

/** Outside strings, JSON has one colon for each key. */
const countKeysInText = (text: string): number => text.replace(/(?:"[^"\\]*(?:\\.[^"\\]*)*"|[^":]+)+/g, "").length;

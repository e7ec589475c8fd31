import { createHmac, randomBytes } from "node:crypto";
import { toCanonicalJson, type Json } from "../../json-schema/json.js";

/** A mask without a digest. Findings use it, and traces of version 0.1.0 have no other. */
export const plainMask = "[masked]";

/** For each type that a mask can name, a value of that type. A mask that names none replaces a string. */
const placeholders = { integer: 1, bigint: 2n ** 53n + 1n, number: 0.5, boolean: true, object: {}, array: [] };

const maskSource = String.raw`\[masked(?:(?::(${Object.keys(placeholders).join("|")}))?:[\da-f]{16})?\]`;
const wholeMaskPattern = new RegExp(`^${maskSource}$`);
const maskPattern = new RegExp(maskSource);

/** Returns the mask that replaces `value`. */
export type CreateMask = (value: Json) => string;

/** Creates masks that are equal for equal values. The HMAC key is random, and exists only in memory. */
export function createMaskFactory(): CreateMask {
  const key = randomBytes(32);
  return (value) => {
    const digest = createHmac("sha256", key).update(toCanonicalJson(value)).digest("hex").slice(0, 16);
    return typeof value === "string" ? `[masked:${digest}]` : `[masked:${getTypeName(value)}:${digest}]`;
  };
}

function getTypeName(value: Json): string {
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}

/** Whether all of `value` is one mask. */
export const isMask = (value: unknown): boolean =>
  typeof value === "string" && value.startsWith("[masked") && wholeMaskPattern.test(value);

/** Whether `value` is a string with a mask in it. */
export const hasMask = (value: unknown): value is string =>
  typeof value === "string" && value.includes("[masked") && maskPattern.test(value);

/** Whether a string or a key at any depth of `root` has a mask in it. */
export function containsMask(root: unknown): boolean {
  const stack = [root];
  while (stack.length > 0) {
    const value = stack.pop();
    if (hasMask(value)) return true;
    if (Array.isArray(value)) for (const item of value) stack.push(item);
    else if (typeof value === "object") {
      for (const key in value) {
        if (hasMask(key)) return true;
        stack.push((value as Record<string, unknown>)[key]);
      }
    }
  }
  return false;
}

/** Returns a value of the same type as the one that was masked in `text`. */
export function getPlaceholder(text: string): Json {
  const typeName = wholeMaskPattern.exec(text)?.[1] as keyof typeof placeholders | undefined;
  return typeName === undefined ? text : (placeholders[typeName] as Json);
}

/** Whether `text`, which has a mask in it, may have been `expected` before it was masked. */
export function canMatchUnmasked(text: string, expected: Json): boolean {
  if (text === plainMask) return expected !== null;
  if (expected === null || typeof expected !== typeof getPlaceholder(text)) return false;
  if (typeof expected !== "string") return true;
  const parts = text.split(maskPattern);
  return expected.startsWith(parts[0]!) && expected.endsWith(parts.at(-1)!);
}

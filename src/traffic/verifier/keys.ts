import { truncateText } from "../../diagnostics/format-text.js";
import { type Json, toCanonicalJson } from "../../json-schema/json.js";
import { stringifyJson } from "../../runtime/json-text.js";
import { maskForFinding } from "../masking/values.js";

/** The values that a selector's `key` reads from a message. */
export interface Key {
  /** Equal for equal parts. 1 and "1" differ. */
  id: string;
  parts: Json[];
}

const maxQuoteLength = 200;

/** Creates the key that consists of `parts`. */
export function createKey(parts: Json[]): Key {
  let id = "";
  for (const part of parts) id += typeof part === "string" ? `${part.length}:${part}` : `#${toCanonicalJson(part)};`;
  return { id, parts };
}

/** Formats `value` for a violation's message: as JSON, truncated, with its credentials masked. */
export function quoteValue(value: Json | bigint): string {
  const text = stringifyJson(maskForFinding(value as Json));
  return truncateText(text, maxQuoteLength);
}

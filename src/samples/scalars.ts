import { createRequire } from "node:module";
import type RandExp from "randexp";
import { getEffectiveBounds } from "../ir/integer-formats.js";
import type { NumberType, StringType } from "../ir/types.js";
import { isMultiple } from "../runtime/comparisons.js";

function computeSeed(name: string): number {
  let seed = 7;
  for (let index = 0; index < name.length; index++) seed = (seed * 31 + name.charCodeAt(index)) % 2147483647;
  return seed || 1;
}

const formatDay = (seed: number) => `2025-01-${10 + (seed % 19)}`;
const formatUrl = (seed: number) => `https://example.com/${seed % 1000}`;
const formatters = new Map<string | undefined, (seed: number) => string>([
  ["date-time", (seed) => `${formatDay(seed)}T12:00:00Z`],
  ["date", formatDay],
  ["time", (seed) => `12:${10 + (seed % 50)}:00Z`],
  ["duration", (seed) => `PT${seed % 1000}S`],
  ["email", (seed) => `user${seed % 1000}@example.com`],
  ["hostname", (seed) => `host${seed % 1000}.example.com`],
  ["ipv4", (seed) => `192.0.2.${seed % 255}`],
  ["ipv6", (seed) => `2001:db8::${seed % 1000}`],
  ["uri", formatUrl],
  ["url", formatUrl],
  ["uri-reference", formatUrl],
  ["uuid", (seed) => `00000000-0000-4000-8000-${String(seed).padStart(12, "0")}`],
  ["byte", (seed) => btoa(String(seed))],
]);

const maxStringLength = 10_000;
const maxRandomRange = 100;
/** A pattern can take exponential time to reject a longer text. */
const maxGuessLength = 20;

/** Whether `text` satisfies the length and the patterns of a string type. */
export function isValidString({ minLength, maxLength, patterns }: StringType, text: string): boolean {
  const { length } = minLength > 0 || maxLength < Infinity ? [...text] : text;
  return length >= minLength && length <= maxLength && patterns.every((p) => new RegExp(p, "u").test(text));
}

/** Yields texts that probably match `pattern`. The same `name` always gives the same texts. */
export function* generateMatchingTexts(pattern: string, name: string, targetLength = 0): Generator<string> {
  const TextGenerator = createRequire(import.meta.url)("randexp") as typeof RandExp;
  let seed = computeSeed(name);
  try {
    const generator = new TextGenerator(pattern);
    let total = 0;
    generator.randInt = (low, high) => {
      seed = (seed * 48271) % 2147483647;
      const number = low + (seed % (Math.min(high - low, Math.max(maxRandomRange, targetLength)) + 1));
      // Repetitions multiply when they are nested.
      if ((total += number) > maxRandomRange * maxStringLength) throw new RangeError("The text would be too long.");
      return number;
    };
    for (let attempt = 0; attempt < 60; attempt++) {
      generator.max = 4 + Math.ceil((targetLength * attempt) / 20);
      const text = generator.gen();
      if (text.length <= maxStringLength) yield text;
    }
  } catch {
    // randexp reads only a part of the syntax. The caller then asks for an example.
  }
}

/** Yields candidate strings, best first. They are derived from `name`, so that a test detects two swapped fields. */
export function* generateStrings(type: StringType, name: string): Generator<string> {
  const { minLength, maxLength, patterns, format } = type;
  if (minLength > maxStringLength) return;
  const pad = (text: string) => text + "x".repeat(Math.max(0, minLength - [...text].length));
  if (formatters.has(format)) yield formatters.get(format)!(computeSeed(name));
  const guessLength = Math.min(maxLength, patterns.length > 0 ? maxGuessLength : Infinity);
  const padGuesses = (texts: string[]) => (minLength <= guessLength ? texts.map(pad) : []);
  yield* padGuesses([[...name].slice(-guessLength).join("")]);
  for (const pattern of patterns) {
    for (const text of generateMatchingTexts(pattern, name, minLength)) {
      yield* pattern.endsWith("$") ? [text] : [text, pad(text)];
    }
  }
  yield* padGuesses(["a", "B", "3", "", "Word", "Word-1_a!"]);
}

/** Whether `value` satisfies the bounds, format and multiples of a number type, and JavaScript holds it exactly. */
export function isValidNumber(type: NumberType, value: number): boolean {
  const { lower, upper } = getEffectiveBounds(type);
  return (
    (type.integer ? Number.isSafeInteger(value) : Number.isFinite(value)) &&
    (lower.exclusive ? value > lower.value : value >= lower.value) &&
    (upper.exclusive ? value < upper.value : value <= upper.value) &&
    type.multiples.every((step) => isMultiple(value, step))
  );
}

/** Yields candidate numbers, best first. The first is small enough for any integer format. */
export function* generateNumbers({ integer, lower, upper, multiples }: NumberType, name: string): Generator<number> {
  const preferred = 1 + (computeSeed(name) % 97);
  yield integer ? preferred : preferred + 0.5;
  const starts = [preferred, lower.value, upper.value, lower.value * 2, upper.value * 2, 0].filter(Number.isFinite);
  for (const step of [...multiples, multiples.reduce((a, b) => a * b, 1)]) {
    for (const start of starts) {
      for (let offset = 0; offset <= 20; offset++)
        yield* [offset, -offset].map((n) => (Math.round(start / step) + n) * step + 0);
    }
  }
  yield* [lower.value / 2 + upper.value / 2, lower.value, upper.value];
}

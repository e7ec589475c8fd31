// Identifiers that are valid in both Rust and Python.

import { pascalCase, snakeCase } from "change-case";

/** Replaces each character that an identifier cannot have by its code point. */
function escapeIdentifier(text: string): string {
  if (/^[A-Za-z_]\w*$/.test(text)) return text;
  // Both languages normalize identifiers, so one that is not in normal form could collide with another.
  const isNormalized = text === text.normalize("NFKC");
  const invalidCharacters = isNormalized ? /\P{XID_Continue}|[\p{Cf}\u30fb\uff65]|[^\0-\uffff]/gu : /\W/gu;
  return text.replace(invalidCharacters, (character) => `U${character.codePointAt(0)!.toString(16).toUpperCase()}`);
}

const ensureValidStart = (name: string, prefix: string): string =>
  /^\p{XID_Start}/u.test(name) ? name : prefix + name;

/** Returns the name of a variant. Text without letters or digits is written as its code points. */
export function toPascalIdentifier(text: string): string {
  const name = escapeIdentifier(pascalCase(text, { locale: false, mergeAmbiguousCharacters: true }) || text);
  return ensureValidStart(name || "Empty", "V");
}

/** Returns the name of a field or function. */
export function toSnakeIdentifier(text: string): string {
  const name = escapeIdentifier(snakeCase(text, { locale: false }) || text).toLowerCase();
  return ensureValidStart(name || "empty", "v");
}

/**
 * Returns the name for the `path` of a declaration. A declared type keeps its name, as in TypeScript. A type inside
 * another is `Outer_Field`, which no conventional name collides with, so adding a type renames no other.
 */
export function toTypeIdentifier([owner = "", ...segments]: readonly string[]): string {
  return ensureValidStart([escapeIdentifier(owner), ...segments.map(toPascalIdentifier)].join("_"), "T");
}

/** Splits a list of names at white space. */
export const splitNames = (text: string): string[] => text.trim().split(/\s+/);

import { getOwn, isRecord } from "../runtime/forms.js";

export { getOwn, isRecord };

/** A JSON value. */
export type Json = null | boolean | number | string | Json[] | JsonObject;
/** A JSON object. */
export interface JsonObject {
  [key: string]: Json;
}

/** The type of a JSON value. */
export type JsonType = "null" | "boolean" | "number" | "string" | "array" | "object";

/** Returns the JSON type of `value`. */
export const getJsonType = (value: Json): JsonType =>
  value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as JsonType);

/** Whether every JavaScript object inherits a property `key`. */
export const isInheritedKey = (key: string): boolean => key in Object.prototype;

/** Sets an own property. Assignment to `__proto__` would set the prototype instead. */
export function setOwn<T>(record: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") record[key] = value;
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Returns a record with the same keys and mapped values. */
export function mapValues<A, B>(record: Readonly<Record<string, A>>, map: (value: A, key: string) => B) {
  const mapped: Record<string, B> = {};
  for (const key in record) setOwn(mapped, key, map(record[key]!, key));
  return mapped;
}

/** Returns JSON with sorted keys, so that equal values give equal text. */
export const toCanonicalJson = (value: unknown): string =>
  JSON.stringify(value, (_key, inner: unknown) => {
    if (typeof inner === "bigint") return JSON.rawJSON(String(inner));
    return isRecord(inner) ? Object.fromEntries(Object.entries(inner).toSorted(([a], [b]) => (a < b ? -1 : 1))) : inner;
  });

/** Whether two values are equal as JSON. */
export const isSameJson = (a: unknown, b: unknown): boolean =>
  a === b || (typeof a === "object" && typeof b === "object" && toCanonicalJson(a) === toCanonicalJson(b));

/** Returns the value at a path of object keys. */
export function getValueAt(value: unknown, path: readonly string[]): Json | undefined {
  for (const key of path) value = isRecord(value) ? getOwn(value, key) : undefined;
  return value as Json | undefined;
}

/** Returns `path` as a JSON Pointer. */
export function formatPointer(path: readonly (string | number)[]): string {
  let pointer = "";
  for (const key of path) pointer += `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;
  return pointer;
}

/** Returns the segments of a JSON Pointer. */
export function parsePointer(pointer: string): string[] {
  const steps = pointer.split("/").slice(1);
  return pointer.includes("~") ? steps.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")) : steps;
}

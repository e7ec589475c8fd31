import { isRecord, getOwn } from "./forms.js";

/** Returns the value at `path`, following only own properties of objects. */
export const getValueAt = (value: unknown, path: readonly string[]): unknown =>
  path.reduce((parent, key) => (isRecord(parent) ? getOwn(parent, key) : undefined), value);

/** Returns a copy of `value` with `leaf` at a path. Missing objects on the path are created. */
export function replaceValueAt(value: unknown, [key, ...rest]: readonly string[], leaf: unknown): unknown {
  if (key === undefined) return leaf;
  const record = isRecord(value) ? value : {};
  return { ...record, [key]: replaceValueAt(getOwn(record, key), rest, leaf) };
}

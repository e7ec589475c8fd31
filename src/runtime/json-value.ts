import { createUncheckableError } from "./errors.js";
import { InvalidMessageError } from "./rpc-errors.js";

/** A value that JSON cannot represent. Each enclosing container prepends its key to `path`. */
class UnrepresentableValueError extends Error {
  path = "";
}

/**
 * Returns `value` as the peer will parse it: `toJSON` is applied and `undefined` members are removed. Plain JSON is
 * returned without a copy. Throws `InvalidMessageError` where `JSON.stringify` would lose data, as for `NaN`.
 */
export function toJsonValue(value: unknown, subject: string, rootPath = ""): unknown {
  try {
    return convertValue(value, "");
  } catch (error) {
    const { path, message } = error instanceof UnrepresentableValueError ? error : createUncheckableError(error);
    throw new InvalidMessageError([{ path: rootPath + path, message }], subject);
  }
}

function convertValue(value: unknown, key: string | number): unknown {
  const hasToJson = typeof value === "object" && typeof (value as { toJSON?: unknown } | null)?.toJSON === "function";
  if (!hasToJson) return convertByType(value);
  if (value instanceof Date && Number.isNaN(value.getTime())) {
    throw new UnrepresentableValueError("must be a valid Date");
  }
  return convertByType((value as { toJSON(key: string): unknown }).toJSON(String(key)));
}

function convertByType(value: unknown): unknown {
  switch (typeof value) {
    case "number":
      if (Number.isFinite(value)) return value;
      throw new UnrepresentableValueError(`must be a finite number, not ${value}`);
    case "object":
      if (value === null) return value;
      return Array.isArray(value) ? convertArray(value) : convertObject(value as Record<string, unknown>);
    case "function":
    case "symbol":
      return undefined;
    default:
      return value;
  }
}

function convertMember(value: unknown, key: string | number): unknown {
  if (typeof value === "string") return value;
  try {
    return convertValue(value, key);
  } catch (error) {
    if (error instanceof UnrepresentableValueError) {
      error.path = `/${String(key).replace(/~/g, "~0").replace(/\//g, "~1")}${error.path}`;
    }
    throw error;
  }
}

function convertArray(array: unknown[]): unknown[] {
  let copy: unknown[] | undefined = "toJSON" in array ? Array.from(array) : undefined;
  for (let index = 0; index < array.length; index++) {
    const converted = convertMember(array[index], index) ?? null;
    if (converted !== array[index]) (copy ??= Array.from(array))[index] = converted;
  }
  return copy ?? array;
}

function convertObject(object: Record<string, unknown>): unknown {
  const prototype: unknown = Object.getPrototypeOf(object);
  let copy: Record<string, unknown> | undefined;
  if (prototype !== Object.prototype && prototype !== null) {
    if (object instanceof Map || object instanceof Set || object instanceof Promise) {
      throw new UnrepresentableValueError(`must be a JSON value, not a ${object.constructor.name}`);
    }
    if (object instanceof Number || object instanceof String || object instanceof Boolean) {
      return convertByType(object.valueOf());
    }
    // A validator would read inherited members, which are not serialized.
    copy = { ...object };
  }
  for (const key of Object.keys(object)) {
    const member = object[key];
    const converted = convertMember(member, key);
    if (converted === undefined) delete (copy ??= { ...object })[key];
    else if (converted !== member) (copy ??= { ...object })[key] = converted;
  }
  return copy ?? object;
}

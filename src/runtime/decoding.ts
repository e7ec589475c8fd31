import { type ConversionTable, convertValue } from "./conversions.js";
import { type FindCheck, collectErrors, createUncheckableError, type ValidationError } from "./errors.js";
import { getOwn } from "./forms.js";

/** A valid message, a message whose name this version does not know, or an invalid one. */
export type Decoded<Message> =
  | { kind: "ok"; message: Message }
  | { kind: "unknown"; name: string; value: unknown }
  | { kind: "invalid"; errors: ValidationError[] };

/** The options of a generated decoder. */
export interface DecodeOptions {
  /** Rejects an invalid `lenient` value instead of replacing it, as a sender should. */
  strict?: boolean;
}

/** Decodes one message of a union. The last signature lets it be passed to `Array.prototype.map`. */
export interface Decoder<Message> {
  (value: unknown, options: DecodeOptions): Decoded<Message>;
  (value: unknown): Decoded<Message>;
}

/** Validates and converts values of one schema. Never throws. */
export type Reader = (value: unknown, options?: DecodeOptions) => Exclude<Decoded<unknown>, { kind: "unknown" }>;

/** Returns the reader for `name` in a table of schemas, or `undefined` if the table lacks it. */
export type FindReader = (table: string, name: string) => Reader | undefined;

/** Combines the validators with the conversions for `bigint`, `number` and `lenient` values. */
export function createReaderFinder(checkFor: FindCheck, loadConversions: () => ConversionTable): FindReader {
  let conversions: ConversionTable | undefined;
  return (table, name) => {
    const check = checkFor(table, name);
    if (!check) return undefined;
    const { roots, rules, hasBigInts } = (conversions ??= loadConversions());
    const rule = getOwn(getOwn(roots, table), name);
    return (value, options) => {
      try {
        const isValid = check(value);
        if (isValid && !hasBigInts) return { kind: "ok", message: value };
        const message = convertValue({ rules, checkFor, isLenient: !isValid && !options?.strict }, rule, value);
        if (isValid || check(message)) return { kind: "ok", message };
        return { kind: "invalid", errors: collectErrors(check, message) };
      } catch (error) {
        return { kind: "invalid", errors: [createUncheckableError(error)] };
      }
    };
  };
}

const createInvalidResult = (path: string, message: string) => ({
  kind: "invalid" as const,
  errors: [{ path, message }],
});

/** Former names, each with its current name. */
type Aliases = readonly (readonly [string, string])[];

function memoizeReaders(findReader: FindReader, table: string): (name: string) => Reader | undefined {
  const readers = new Map<string, Reader>();
  return (name) => {
    let reader = readers.get(name);
    if (!reader && (reader = findReader(table, name))) readers.set(name, reader);
    return reader;
  };
}

/** Creates the decoder of one union, whose messages have their name in the member `tag`. */
export function createDecoder<Message>(
  findReader: FindReader,
  table: string,
  tag: string,
  aliases: Aliases = [],
): Decoder<Message> {
  const findByName = memoizeReaders(findReader, table);
  const currentNames = new Map(aliases);

  function decode(value: unknown, options?: DecodeOptions): Decoded<Message> {
    if (typeof value !== "object" || value === null || Array.isArray(value))
      return createInvalidResult("", "must be object");
    const name = (value as Record<string, unknown>)[tag];
    if (typeof name !== "string")
      return createInvalidResult(`/${tag}`, name === undefined ? "is required" : "must be string");
    const read = findByName(name);
    if (read) return read(value, options) as Decoded<Message>;
    const current = currentNames.get(name);
    return current === undefined ? { kind: "unknown", name, value } : decode({ ...value, [tag]: current }, options);
  }

  return (value: unknown, options?: DecodeOptions): Decoded<Message> => {
    try {
      return decode(value, options);
    } catch (error) {
      return { kind: "invalid", errors: [createUncheckableError(error)] };
    }
  };
}

/** Creates the decoder of results, which do not carry their method. */
export function createResultDecoder<Results>(findReader: FindReader, table: string, aliases: Aliases = []) {
  const findByName = memoizeReaders(findReader, table);
  const currentNames = new Map(aliases);
  return <Method extends (keyof Results & string) | (string & {})>(
    method: Method,
    value: unknown,
    options?: DecodeOptions,
  ): Decoded<Method extends keyof Results ? Results[Method] : unknown> => {
    const read = findByName(currentNames.get(method) ?? method);
    return read ? (read(value, options) as never) : { kind: "unknown", name: method, value };
  };
}

/** Returns the errors that `read` finds in `value`. An invalid `lenient` value is one. */
export function getValidationErrors(read: Reader, value: unknown): ValidationError[] {
  const decoded = read(value, { strict: true });
  return decoded.kind === "ok" ? [] : decoded.errors;
}

/** Creates `validate`, which checks a value against a named type. */
export function createValidator<Types>(
  findReader: FindReader,
): (name: keyof Types & string, value: unknown) => ValidationError[] {
  const findByName = memoizeReaders(findReader, "definitions");
  return (name, value) => {
    const read = findByName(name);
    if (read) return getValidationErrors(read, value);
    return [{ path: "", message: `cannot be checked: no type is named ${name}` }];
  };
}

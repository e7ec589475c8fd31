import { describe, expect, test } from "vitest";
import { stringifyJson } from "../typescript/runtime/json-text.js";

type Decode = (value: unknown, options: { strict: boolean }) => unknown;
type Route = { kind: string; id?: unknown };
/** What a client without opt-in receives: the sample itself, nothing, or `value`. */
type StableValue = "same" | "withheld" | { value: unknown };

/** One edit to the last sample. `at` is the path of the edited value, which is removed if `to` is absent. */
interface Mutation {
  title: string;
  at: string[];
  to?: unknown;
}

/** The test cases of one message, result or type. */
export interface Cases<Value> {
  samples: { title: string; value: Value; json: string; route?: Route; stable?: StableValue }[];
  refused?: (Mutation & { error: string })[];
  tolerated?: Mutation[];
  /** The member that holds the message's name, and the aliases that the decoder must accept in it. */
  aliases?: { member: string; names: string[] };
  /** Each declared tag, and whether the message has it. */
  tags?: [string, boolean][];
  durable?: boolean;
}

/** An event, and the wire messages that it must be projected to. */
export interface ProjectionCase<Event, Context> {
  title: string;
  event: Event;
  context: Context;
  sends: { message: unknown; route: Route }[];
}

/** The generated functions under test. */
export interface Subject {
  decode: Decode;
  /** `false` if `decode` returns its input, with no integer turned into a `bigint`. */
  convertsValues?: boolean;
  routeOf?: (message: never) => unknown;
  forConnection?: (message: never, connection: { experimental: boolean }) => unknown;
  hasTag?: (message: never, tag: never) => boolean;
  isDurable?: (message: never) => boolean;
}

/** A placeholder for the manual functions, which these tests never call. */
export const noManual = {} as never;

/** Adapts `validate` for the type `name` to the interface of a decoder. */
export const createTypeSubject = <Name>(
  validate: (name: Name, value: unknown) => unknown[],
  name: NoInfer<Name>,
): Subject => ({
  convertsValues: false,
  decode(message) {
    const errors = validate(name, message);
    return errors.length === 0 ? { kind: "ok", message } : { kind: "invalid", errors };
  },
});

/** Returns a copy of `value` with `to` at the path, or without that member if `to` is undefined. */
function replaceAt(value: unknown, [key, ...childPath]: string[], to: unknown): unknown {
  if (key === undefined) return to;
  if (Array.isArray(value))
    return value.map((item, index) => (String(index) === key ? replaceAt(item, childPath, to) : item));
  const members = new Map(Object.entries(value as object));
  const member = replaceAt(members.get(key), childPath, to);
  if (member === undefined) members.delete(key);
  else members.set(key, member);
  return Object.fromEntries(members);
}

/** Compares JSON texts, because Vitest's matchers treat keys such as `constructor` specially. */
function expectEqualJson(actual: unknown, expected: unknown): void {
  function normalize(_key: string, value: unknown): unknown {
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  }
  expect(JSON.stringify(actual, normalize, 2)).toBe(JSON.stringify(expected, normalize, 2));
}

/** Returns `value` after a JSON round trip, which turns each `bigint` into a number. */
const toJson = (value: unknown): unknown => JSON.parse(stringifyJson(value));

/** A `lenient` field would hide a defect, so every sample is decoded strictly. */
const strict = { strict: true };

/** Defines the round-trip, routing, opt-in, mutation, alias, tag and persistence tests of `cases`. */
export function testValues<Value>(name: string, subject: Subject, cases: Cases<Value>): void {
  const { routeOf, forConnection, hasTag, isDurable } = subject;
  const decode = (value: unknown) => subject.decode(value, strict);
  const { samples, refused = [], tolerated = [], aliases, tags, durable } = cases;
  const lastSample = samples[samples.length - 1]!.value as never;
  describe(name, () => {
    for (const { title, value, json, route, stable } of samples) {
      test(`writes and reads back ${title}`, () => {
        const decoded = decode(JSON.parse(json));
        expectEqualJson(decoded, { kind: "ok", message: subject.convertsValues === false ? toJson(value) : value });
        expect(stringifyJson((decoded as { message: unknown }).message)).toBe(json);
      });
      if (route) test(`routes ${title}`, () => expectEqualJson(toJson(routeOf!(value as never)), route));
      if (!stable) continue;
      test(`shows only what is stable in ${title} without opt-in`, () => {
        const received = forConnection!(value as never, { experimental: false });
        if (typeof stable === "object") expectEqualJson(toJson(received), stable.value);
        else expect(received).toBe(stable === "same" ? value : undefined);
        expect(forConnection!(value as never, { experimental: true })).toBe(value);
        expect(stringifyJson(value)).toBe(json);
      });
    }
    for (const { title, at, to, error } of refused) {
      test(`refuses ${title}`, () => {
        expect(decode(replaceAt(lastSample, at, to))).toMatchObject({ kind: "invalid", errors: [{ path: error }] });
      });
    }
    for (const { title, at, to } of tolerated) {
      test(`tolerates ${title}`, () => {
        expectEqualJson(decode(replaceAt(lastSample, at, to)), { kind: "ok", message: replaceAt(lastSample, at, to) });
      });
    }
    for (const alias of aliases?.names ?? []) {
      test(`reads the former name ${alias}`, () => {
        expectEqualJson(decode(replaceAt(lastSample, [aliases!.member], alias)), { kind: "ok", message: lastSample });
      });
    }
    for (const [tag, isExpected] of tags ?? []) {
      test(`${isExpected ? "has" : "lacks"} the tag ${tag}`, () =>
        expect(hasTag!(lastSample, tag as never)).toBe(isExpected));
    }
    if (durable !== undefined) {
      test(durable ? "is durable" : "is transient", () => expect(isDurable!(lastSample)).toBe(durable));
    }
  });
}

/** Defines the tests of a message whose `name` is not in the definition, as a newer peer can send. */
export function testUnknown({ decode, routeOf }: Subject, member: string, name: string): void {
  const value = { [member]: name };
  test("an unknown name is unknown, not invalid", () =>
    expectEqualJson(decode(value, strict), { kind: "unknown", name, value }));
  if (routeOf)
    test("an unknown name has no route", () => expectEqualJson(routeOf(value as never), { kind: "invalid" }));
}

/** Defines tests that project, decode and route each event. The event's id is unique, so a wrong mapping shows. */
export function testProjections<Event, Context>(
  name: string,
  subject: Subject & { project: (event: Event, context: Context) => unknown[] },
  cases: ProjectionCase<NoInfer<Event>, NoInfer<Context>>[],
): void {
  describe(name, () => {
    for (const { title, event, context, sends } of cases) {
      test(sends.length > 0 ? `projects, sends and routes ${title}` : "stays inside the engine", () => {
        const received = subject.project(event, context).map((sent) => {
          const decoded = subject.decode(toJson(sent), strict) as { kind: string; message: never };
          return decoded.kind === "ok"
            ? { message: decoded.message, route: subject.routeOf!(decoded.message) }
            : decoded;
        });
        expectEqualJson(toJson(received), sends);
      });
    }
  });
}

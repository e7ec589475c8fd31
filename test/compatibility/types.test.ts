import { expect, test } from "vitest";
import { compileProgram } from "../support/definition.js";
import { findTypeChanges } from "./support.js";

const compileType = (schema, types = "") =>
  compileProgram(`types: { T: ${schema}, ${types} }\nserverNotifications: { n: { params: { t: T } } }`);

/** Returns each change, with a value of T that only the old version accepts and one that only the new one accepts. */
const summarizeChanges = (oldProgram, newProgram) =>
  findTypeChanges(oldProgram, newProgram).map(({ code, path, uses, rejections }) => {
    const formatWitness = (side) =>
      rejections[side] ? ` ${side}:${JSON.stringify(rejections[side].findWitness(uses[0].part)?.t)}` : "";
    return `${code} ${path}${formatWitness("old")}${formatWitness("new")}`;
  });

const declareTagged = (variants, extraKeywords = "") => `{ tag: k, variants: { ${variants} }${extraKeywords} }`;
const forms = "a: { anyOf: [{ fields: { x: string } }, { fields: { y: boolean } }] }";
const declareBesideOpenEnum = (variants) => `{ anyOf: [{ enum: [x], open: true }, ${declareTagged(variants)}] }`;
const declareKeyed = (...keys) =>
  `{ open: true, oneOf: [${keys.map((key) => `{ fields: { ${key}: string }, additionalProperties: false }`)}] }`;

test.each([
  ["{ fields: {} }", "{ fields: { a?: string } }", ["field-added T.a"]],
  ["{ fields: {} }", "{ fields: { a: string } }", ["field-added T.a old:{}"]],
  ["{ fields: { a: string } }", "{ fields: { a?: string } }", ["field-optional T.a new:{}"]],
  [
    "{ fields: {}, additionalProperties: false }",
    "{ fields: { a?: boolean }, additionalProperties: false }",
    ['field-added T.a new:{"a":true}'],
  ],
  ["object", "{ fields: { a?: string }, additionalProperties: true }", ['field-added T.a old:{"a":null}']],
  ["string", "string | null", ["nullable T new:null"]],
  ["integer", "number", ["type-changed T new:1.5"]],
  ["{ type: integer, maximum: 5 }", "{ type: integer, exclusiveMaximum: 5 }", ["limits-changed T old:5"]],
  ["{ enum: [a] }", "{ enum: [a, b] }", ['member-added T.b new:"b"']],
  ["{ enum: [a], open: true }", "{ enum: [a, b], open: true }", ["member-added T.b"]],
  ["{ enum: [a] }", "{ enum: [a], open: true }", ["opened T"]],
  ["{ enum: [a, b] }", "string", ['type-changed T new:"value"']],
  [declareTagged("a: {}, b: { x: string }"), declareTagged("b: { x: string }, a: {}"), []],
  [declareTagged("a: {}"), declareTagged("b: {}, a: {}"), ['member-added T.b new:{"k":"b"}']],
  [declareTagged("a: {}", ", open: true"), declareTagged("a: {}, b: {}", ", open: true"), ["member-added T.b"]],
  [declareTagged("a: {}, b: {}"), declareTagged("a: {}, b: { x: string }"), ['field-added T.b.x old:{"k":"b"}']],
  [
    declareTagged("a: { x: string }, b: {}"),
    declareTagged(`${forms}, b: {}`),
    ['member-added T.a new:{"k":"a","y":false}'],
  ],
  [declareTagged(`${forms}, b: {}`), declareTagged(`${forms}, b: { z?: string }`), ["field-added T.b.z"]],
  [declareTagged(`${forms}, b: {}`), declareTagged(`${forms}, b: {}, c: {}`), ['member-added T.c new:{"k":"c"}']],
  [
    declareTagged(`${forms}, b: {}`, ", open: true"),
    declareTagged(`${forms}, b: {}, c: {}`, ", open: true"),
    ["member-added T.c"],
  ],
  [declareBesideOpenEnum("a: {}"), declareBesideOpenEnum("a: {}, b: {}"), ['member-added T.b new:{"k":"b"}']],
  [
    `{ anyOf: [string, { anyOf: [integer, number] }] }`,
    `{ anyOf: [string, { oneOf: [integer, number] }] }`,
    ["constraint-changed T old:1"],
  ],
  [declareKeyed("a"), declareKeyed("a", "b"), ["member-added T.b"]],
  ['"string[]"', '"(string | null)[]"', ["nullable T[] new:[null]"]],
  ["array", "{ type: array, uniqueItems: true }", ['limits-changed T old:["item","item"]']],
  ["{ additionalProperties: string, type: object }", "object", ['type-changed T.* new:{"key":null}']],
  [
    "{ type: string, pattern: ^a+$ }",
    "{ type: string, pattern: ^aa*$ }",
    ["limits-changed T old:undefined new:undefined"],
  ],
  ["string", '{ type: string, not: { const: "" } }', ['constraint-changed T old:""']],
  ["{ fields: { next?: T } }", "{ fields: { next?: T, n: integer } }", ["field-added T.n old:{}"]],
])("%s to %s gives %j", (oldSchema, newSchema, expected) => {
  expect(summarizeChanges(compileType(oldSchema), compileType(newSchema))).toEqual(expected);
});

test("a type that is renamed, inlined or reworded is no change", () => {
  const oldProgram = compileType("{ fields: { a: A } }", "A: { fields: { self?: A } }");
  expect(
    summarizeChanges(oldProgram, compileType("{ fields: { a: B } }", "B: { description: New., fields: { self?: B } }")),
  ).toEqual([]);
  expect(
    summarizeChanges(
      oldProgram,
      compileType("{ fields: { a: { fields: { self?: A } } } }", "A: { fields: { self?: A } }"),
    ),
  ).toEqual([]);
});

test("a change is reported once, however it is reached", () => {
  const compileVersion = (status, base) =>
    compileType(
      '{ fields: { a: S | null, b: "S[]", c: C, d: D } }',
      `S: { enum: [${status}] }, Base: { fields: { ${base} } },
       C: { allOf: [Base, { fields: { c?: string } }] }, D: { allOf: [Base, { fields: { d?: string } }] }`,
    );
  const changes = findTypeChanges(compileVersion("x", ""), compileVersion("x, y", "id: string"));
  expect(changes.map(({ path }) => path)).toEqual(["Base.id", "S.y"]);
});

test.each([
  ["string", (constraint) => `{ type: string, not: ${constraint} }`],
  ["{ fields: {} }", (constraint) => `{ fields: {}, patternProperties: { ^a: ${constraint} } }`],
])("the hash of an edit to %s ignores descriptions", (originalSchema, declareWithConstraint) => {
  const getChangeText = (constraint) =>
    findTypeChanges(compileType(originalSchema), compileType(declareWithConstraint(constraint)))[0].text;
  expect(getChangeText("{ const: a }")).toMatch(/edit [\da-f]{8}/);
  expect(getChangeText("{ const: a, description: Reworded. }")).toBe(getChangeText("{ const: a }"));
  expect(getChangeText("{ const: b }")).not.toBe(getChangeText("{ const: a }"));
});

test("a constraint for unknown variants does not make a new variant a break, unless the constraint changes", () => {
  const declare = (tags, field) => {
    const constraint = `if: { fields: { k: { enum: [${tags}] } } }, else: { fields: { ${field}: string } }`;
    return compileType(
      declareTagged(tags.map((tag) => `${tag}: { id: string }`).join(), `, open: true, ${constraint}`),
    );
  };
  expect(summarizeChanges(declare(["a", "b"], "id"), declare(["a", "b", "c"], "id"))).toEqual(["member-added T.c"]);
  expect(summarizeChanges(declare(["a", "b"], "id"), declare(["a", "b"], "name")).join()).toContain(
    "constraint-changed",
  );
});

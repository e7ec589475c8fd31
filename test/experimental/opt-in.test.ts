import { expect, test } from "vitest";
import { findExperimentalPaths, getMark, getOptInTable, getStableValue } from "../../src/experimental/opt-in.js";
import { compileProgram } from "../support/definition.js";
import { checkStableParts, compileWithParams } from "./stable-parts.js";

test("removeExperimentalParts returns exactly the stable part, which the stable program accepts", async () => {
  await checkStableParts(40);
});

test("a definition with nothing experimental has an empty table", () => {
  expect(getOptInTable(compileWithParams({ a: "string[] | null" }))).toEqual({});
});

test("paths name each experimental part of a recursive value", () => {
  const table = getOptInTable(
    compileProgram(`
      types:
        Tree: { fields: { kids: "Tree[]", "a/b?": { type: string, experimental: true } } }
      clientRequests:
        get: { result: Tree }
        next: { experimental: true, aliases: [former], result: Tree }
    `),
  );
  const tree = { "a/b": "x", kids: [{ kids: [] }, { kids: [], "a/b": "y" }] };
  expect(findExperimentalPaths(table, getMark(table, "clientResults", "get"), tree)).toEqual(["/a~1b", "/kids/1/a~1b"]);
  expect(findExperimentalPaths(table, getMark(table, "client", "former"), {})).toEqual([""]);
  expect(getMark(table, "client", "constructor")).toBe(false);
});

test.each([
  [
    "a conditional field",
    "{ type: object, properties: { a: {} }, if: { required: [a] }, then: { properties: { b: { experimental: true } } } }",
    { a: 1, b: 1 },
    { a: 1 },
  ],
  [
    "a pattern of keys",
    "{ type: object, patternProperties: { ^x: { experimental: true } } }",
    { x1: 1, y: 1 },
    { y: 1 },
  ],
  [
    "an inherited name",
    "{ fields: { __proto__: { type: string, experimental: true } } }",
    JSON.parse('{"__proto__":"x","constructor":1}'),
    { constructor: 1 },
  ],
  [
    "items that become equal",
    "{ type: array, uniqueItems: true, items: { fields: { b?: { type: integer, experimental: true } } } }",
    [{ b: 1 }, { b: 2 }],
    [{}],
  ],
  [
    "a union with no stable member",
    "{ type: array, items: { anyOf: [{ type: string, experimental: true }] } }",
    ["a"],
    [],
  ],
  [
    "an unknown variant",
    "{ type: array, items: { tag: t, open: true, variants: { a: {}, b: { experimental: true } } } }",
    [{ t: "b" }, { t: "c" }],
    [{ t: "c" }],
  ],
])("%s", (_title, schema, value, expected) => {
  const { graph } = compileProgram(`types: { T: ${schema} }`);
  expect(JSON.stringify(getStableValue(graph.getDeclaration("T"), value))).toBe(JSON.stringify(expected));
});

test.each([
  ["dependentRequired: { a: [b] }", { a: 1, b: 1, c: 1 }, { c: 1 }],
  ["dependentRequired: { c: [a], a: [b] }", { a: 1, b: 1, c: 1 }, {}],
  ["dependentRequired: { a: [mode] }", { a: 1, mode: "fast" }, {}],
  ["dependentRequired: { a: [mode] }", { a: 1, b: 1, mode: "slow" }, { a: 1, mode: "slow" }],
  ["dependentRequired: { a: [b] }, required: [a]", { a: 1, b: 1 }, undefined],
  ["dependentSchemas: { a: { required: [b] } }", { a: 1, b: 1, c: 1 }, { c: 1 }],
])("with %s, a key that depends on a removed field of %j is removed too", (keywords, value, expected) => {
  const mode = "{ oneOf: [{ const: slow }, { const: fast, experimental: true }] }";
  const properties = `{ a: {}, b: { type: integer, experimental: true }, c: {}, mode: ${mode} }`;
  const { graph } = compileProgram(`types: { T: { type: object, properties: ${properties}, ${keywords} } }`);
  expect(getStableValue(graph.getDeclaration("T"), value)).toEqual(expected);
});

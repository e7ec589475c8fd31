import { expect, test } from "vitest";
import { areTypesEqual, isStructuralKeyword } from "../../src/ir/equality.js";
import { resolveYaml } from "../compatibility/support.js";

const resolveType = (declarations) => resolveYaml(`types: { ${declarations} }`).graph.getDeclaration("T");

const isAnyKeyword = () => true;

test.each([
  ["member order", "T: { enum: [a, b] }", "T: { enum: [b, a] }", [true, true, true]],
  ["type names", "T: { fields: { a: A } }, A: string", "T: { fields: { a: B } }, B: string", [true, true, true]],
  ["inlining", "T: { fields: { a: A } }, A: string", "T: { fields: { a: string } }", [true, true, true]],
  [
    "the unrolling of a recursive type",
    "T: { fields: { next?: T } }",
    "T: { fields: { next?: { fields: { next?: T } } } }",
    [true, true, true],
  ],
  ["a description", "T: string", "T: { type: string, description: Text. }", [true, true, false]],
  [
    "a description beside a reference",
    "T: { type: A, description: Text. }, A: string",
    "T: string",
    [true, true, false],
  ],
  ["a format", "T: string", "T: { type: string, format: uri }", [true, false, false]],
  ["a default beside a reference", "T: { type: A, default: x }, A: string", "T: string", [true, false, false]],
  [
    "a referenced type",
    "T: { fields: { a: A } }, A: string",
    "T: { fields: { a: A } }, A: number",
    [false, false, false],
  ],
  [
    "tuple order",
    "T: { type: array, prefixItems: [string, number] }",
    "T: { type: array, prefixItems: [number, string] }",
    [false, false, false],
  ],
])("types that differ in %s, by structural, wire and all keywords", (_, leftYaml, rightYaml, expected) => {
  const [left, right] = [leftYaml, rightYaml].map(resolveType);
  const filters = [isStructuralKeyword, undefined, isAnyKeyword];
  expect(filters.map((filter) => areTypesEqual(left, right, filter))).toEqual(expected);
  expect(filters.map((filter) => areTypesEqual(right, left, filter))).toEqual(expected);
});

test("a result that assumed an unequal pair to be equal is not cached", () => {
  const [left, right] = ["string", "number"].map((type) =>
    resolveType(`T: { fields: { a: A } }, A: { fields: { b?: B, value: ${type} } }, B: { fields: { a: A } },
      UsesB: { fields: { b: B } }`),
  );
  expect(areTypesEqual(left, right)).toBe(false);
  expect(areTypesEqual(left.graph.getDeclaration("UsesB"), right.graph.getDeclaration("UsesB"))).toBe(false);
});

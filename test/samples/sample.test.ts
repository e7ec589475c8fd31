import { expect, test } from "vitest";
import { createSample } from "../../src/samples/create-sample.js";
import { getValidator } from "../../src/validation/validators.js";
import { compileProgram } from "../support/definition.js";

const compileType = (schema) => compileProgram(`types:\n  T: ${schema}`).graph.getDeclaration("T");
const createSamples = (type) => ["minimal", "full"].map((size) => createSample(type, size));

test.each([
  ["{ fields: { a: string, b?: string } }", { a: "a" }, { a: "a", b: "b" }],
  ["{ fields: { a: string | null } }", { a: null }, { a: "a" }],
  ["{ fields: { a: 'string[]' } }", { a: [] }, { a: ["a.0"] }],
  ["{ fields: { __proto__: string } }", { ["__proto__"]: "__proto__" }, { ["__proto__"]: "__proto__" }],
  ["{ type: object, additionalProperties: boolean }", {}, { key: true }],
  ["{ enum: [low, high] }", "low", "high"],
  ["{ type: string, examples: [given] }", "given", "given"],
  ["{ type: 'string[]', default: [] }", [], ["0"]],
  ["{ type: integer, exclusiveMinimum: 1000, maximum: 1010, multipleOf: 7, not: { const: 1008 } }", 1001, 1001],
  ["{ type: string, not: { type: string } }", undefined, undefined],
  ["{ type: array, items: string, minItems: 100000000 }", undefined, undefined],
  ["{ type: string, pattern: '^(a{1000}){1000000}$' }", undefined, undefined],
])("%s", (schema, minimal, full) => {
  expect(JSON.stringify(createSamples(compileType(schema)))).toBe(JSON.stringify([minimal, full]));
});

test.each([
  "{ type: string, pattern: '^[a-f0-9]{8}-\\d+$', minLength: 20 }",
  "{ type: string, pattern: '^(a+)+$', minLength: 60 }",
  "{ type: string, pattern: '^/', minLength: 60 }",
  "{ type: string, pattern: '^(?=.*[A-Z])(?=.*\\d).{8,}$' }",
  "{ type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.001 }",
  "{ type: array, items: { enum: [a, b, c] }, uniqueItems: true, minItems: 3 }",
  "{ type: array, items: integer, contains: { const: 500 } }",
  "{ type: object, additionalProperties: string, minProperties: 2 }",
  "{ type: object, propertyNames: { pattern: '^x-' }, minProperties: 1 }",
  "{ fields: { a?: string, b?: string }, oneOf: [{ required: [a] }, { required: [b] }] }",
  "{ tag: k, variants: { pair: { left: T, right: T }, leaf: { a: string, b: string, c: string } } }",
  "{ fields: { a?: T, b?: T, c?: T, d?: T, e?: T, f?: T, g: 'T[]' } }",
])("%s has small, valid and stable samples", (schema) => {
  const type = compileType(schema);
  const samples = createSamples(type);
  expect(samples.map((value) => value !== undefined && getValidator(type)(value).length === 0)).toEqual([true, true]);
  expect(JSON.stringify(samples).length).toBeLessThan(5000);
  expect(createSamples(compileType(schema))).toEqual(samples);
});

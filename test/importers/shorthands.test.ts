import { describe, expect, test } from "vitest";
import {
  createBundle,
  importValues,
  createMessage,
  createObject,
  createRef,
  string,
  createVariant,
} from "./support.js";

const importType = (schema) => importValues(createBundle({ It: schema, A: string, "a b": string })).definition.types.It;
const nullType = { type: "null" };

describe("a type", () => {
  test.each([
    ["a titled string", { title: "It", type: "string" }, "string"],
    ["a title for people", { title: "The name", type: "string" }, { type: "string", title: "The name" }],
    ["anything", true, "unknown"],
    ["a description alone", { description: "Any." }, { type: "unknown", description: "Any." }],
    ["nothing", false, false],
    ["a nullable reference", { anyOf: [createRef("A"), nullType] }, "A | null"],
    ["a nullable list", { type: ["array", "null"], items: createRef("A") }, "A[] | null"],
    ["a list of a union", { type: "array", items: { type: ["string", "null"] } }, "(string | null)[]"],
    ["a bounded list", { type: "array", items: string, minItems: 1 }, { type: "string[]", minItems: 1 }],
    ["a wrapped reference", { allOf: [createRef("A")], default: "x" }, { type: "A", default: "x" }],
    ["a name with a space", createRef("a%20b"), { $ref: "#/types/a%20b" }],
    ["a Rust integer", { type: ["integer", "null"], format: "uint64" }, { type: "integer | null", format: "uint64" }],
    ["an enum", { type: "string", enum: ["a", "b"] }, { enum: ["a", "b"] }],
    ["an enum with a value of another type", { type: "string", enum: ["a", 1] }, { enum: ["a"] }],
    ["an enum in parts", { oneOf: [{ enum: ["a"] }, { const: "b" }] }, { enum: ["a", "b"] }],
    [
      "fields",
      createObject({ a: string, b: string }, { required: ["a"] }),
      { fields: { a: "string", "b?": "string" } },
    ],
    [
      "a tagged union",
      {
        oneOf: [
          createVariant("a"),
          createVariant("b", { n: string }),
          createVariant("c", {}, { description: "Third one." }),
        ],
      },
      { tag: "type", variants: { a: {}, b: { n: "string" }, c: { description: "Third one.", fields: {} } } },
    ],
    [
      "a variant with forms",
      { oneOf: [createVariant("a", {}, { anyOf: [createObject({ n: string }), createObject({ m: string })] })] },
      {
        tag: "type",
        variants: { a: { fields: {}, anyOf: [{ fields: { n: "string" } }, { fields: { m: "string" } }] } },
      },
    ],
  ])("is written with a shorthand: %s", (_, input, expected) => expect(importType(input)).toEqual(expected));

  test.each([
    ["a choice of exactly one", { oneOf: [string, createRef("A")] }, { oneOf: ["string", "A"] }],
    ["enums that overlap", { oneOf: [{ const: 1 }, { const: 1 }] }, { oneOf: [{ const: 1 }, { const: 1 }] }],
    ["properties with no type", { properties: { a: string } }, { properties: { a: "string" } }],
    ["an undeclared required key", createObject({}, { required: ["a"] }), createObject({}, { required: ["a"] })],
    ["a required key that ends in ?", createObject({ "a?": string }), createObject({ "a?": "string" })],
    [
      "a tag that is optional",
      { oneOf: [createVariant("a", {}, { required: [] })] },
      { oneOf: [{ fields: { "type?": { enum: ["a"] } } }] },
    ],
  ])("stays JSON Schema: %s", (_, input, expected) => expect(importType(input)).toEqual(expected));

  test.each([
    [
      { minimum: 1, exclusiveMinimum: true, maximum: 2, exclusiveMaximum: false },
      { exclusiveMinimum: 1, maximum: 2 },
    ],
    [
      { type: "array", items: [string], additionalItems: false },
      { type: "array", prefixItems: ["string"], items: false },
    ],
    [{ type: "array", items: string, additionalItems: false }, "string[]"],
    [
      { dependencies: { a: ["b"], c: { required: ["d"] } } },
      { dependentRequired: { a: ["b"] }, dependentSchemas: { c: { required: ["d"] } } },
    ],
    [
      { enum: ["a"], open: true, markdownDescription: "A", "x-kept": 1 },
      { enum: ["a"], "x-open": true, "x-markdownDescription": "A", "x-kept": 1 },
    ],
  ])("in another notation is equivalent: %j", (input, expected) => expect(importType(input)).toEqual(expected));
});

test.each([
  ["fields", createObject({ a: string }), { a: "string" }],
  ["fields named like keywords", createObject({ type: string, title: string }), { type: "string", title: "string" }],
  [
    "fields that would read as a schema",
    createObject({ type: { type: "object" } }),
    { type: "object", fields: { type: "object" } },
  ],
  [
    "a schema that would read as fields",
    { ...createRef("A"), description: "Word" },
    { allOf: [{ type: "A", description: "Word" }] },
  ],
])("params are written unambiguously: %s", (_, input, expected) => {
  const { definition } = importValues(
    createBundle({ A: string, ServerNotification: { oneOf: [createMessage("m", input)] } }),
  );
  expect(definition.serverNotifications.m.params).toEqual(expected);
});

import { Ajv } from "ajv";
import { expect, test } from "vitest";
import {
  createBundle,
  createDocuments,
  importValues,
  createObject,
  importProgram,
  isValidAs,
  createRef,
  string,
  createVariant,
} from "./support.js";
import { createValueGenerator } from "./values.js";

const named = {
  Text: createObject({ text: string }),
  Closed: createObject({ text: string }, { additionalProperties: false }),
  Tagged: createVariant("other"),
  Forbidding: createObject({ text: string }, { propertyNames: { not: { const: "stray" } } }),
  Either: { anyOf: [createObject({ text: string }), createObject({ n: string })] },
};
const createWrapper = (tag, name, extra = {}) => createVariant(tag, {}, { allOf: [createRef(name)], ...extra });
const createCatchAll = (names, extra = {}) =>
  createObject({ type: string }, { not: { anyOf: names.map((name) => createVariant(name)) }, ...extra });
const [a, b] = [createWrapper("a", "Text"), createVariant("b", { n: { type: "integer" } })];
const variants = { a: "Text", b: { n: "integer" } };

test.each([
  ["a tag beside a named type", { oneOf: [a, b] }, { tag: "type", variants }],
  ["a discriminator", { oneOf: [a, b], discriminator: { propertyName: "type" } }, { tag: "type", variants }],
  [
    "a described variant",
    { oneOf: [createWrapper("a", "Text", { description: "Words" })] },
    { tag: "type", variants: { a: { type: "Text", description: "Words" } } },
  ],
  [
    "a catch-all member",
    { description: "One.", anyOf: [a, b, createCatchAll(["b", "a"], { description: "Or a later one." })] },
    { description: "One.\n\nOr a later one.", tag: "type", open: true, variants },
  ],
  [
    "a variant that is itself a union",
    { anyOf: [createWrapper("a", "Either"), b, createCatchAll(["a", "b"])] },
    { tag: "type", open: true, variants: { ...variants, a: "Either" } },
  ],
  [
    "a named type that forbids another key",
    { oneOf: [createWrapper("a", "Forbidding"), b] },
    { tag: "type", variants: { ...variants, a: "Forbidding" } },
  ],
  ["a closed named type", { oneOf: [createWrapper("a", "Closed"), b] }, undefined],
  ["a named type with a tag of its own", { oneOf: [createWrapper("a", "Tagged"), b] }, undefined],
  ["catch-alls that may have a known tag", { anyOf: [a, b, createCatchAll(["a"])] }, undefined],
  ["catch-alls that may not have some unknown tag", { anyOf: [a, b, createCatchAll(["a", "b", "stray"])] }, undefined],
  [
    "catch-alls that are closed",
    { anyOf: [a, b, createCatchAll(["a", "b"], { additionalProperties: false })] },
    undefined,
  ],
  [
    "catch-alls with a field",
    { anyOf: [a, b, createCatchAll(["a", "b"], { properties: { type: string, text: string } })] },
    {
      tag: "type",
      open: true,
      variants,
      if: { fields: { type: { enum: ["a", "b"] } } },
      else: { fields: { "text?": "string" } },
    },
  ],
])("a union is written as variants only where that is equivalent: %s", (_, It, expected) => {
  const schema = createBundle({ It, ...named });
  const raw = importValues(schema).definition.types.It;
  expect("variants" in raw ? raw : undefined).toEqual(expected);

  const { graph } = importProgram(createDocuments(schema));
  const isValid = new Ajv({ strict: false }).compile({ ...schema, allOf: [createRef("It")] });
  const values = createValueGenerator(schema, 1)(It, 100);
  expect(values.filter((value) => isValidAs(graph.getDeclaration("It"), value) !== isValid(value))).toEqual([]);
});

test("a variant that names a type keeps its mark, with any tag property", () => {
  const old = createObject({ kind: { const: "old" } }, { allOf: [createRef("Text")], deprecated: true });
  const { graph } = importProgram(createDocuments(createBundle({ It: { oneOf: [old] }, ...named })));
  expect(graph.getSchema("It").oneOf[0].deprecated).toBe(true);
  expect([{ kind: "old", text: "" }, { kind: "old" }].map((v) => isValidAs(graph.getDeclaration("It"), v))).toEqual([
    true,
    false,
  ]);
});

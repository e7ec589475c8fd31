import { expect, test } from "vitest";
import { findDispatch, getCommonTag, getMergedVariants, getVariants } from "../../src/ir/classify-unions.js";
import { getUnknownVariants } from "../../src/ir/unknown-variants.js";
import { compileProgram } from "../support/definition.js";

const compileType = (schema) => compileProgram(`types:\n  T: ${schema}`).graph.getDeclaration("T");
const formatVariant = ({ name, discriminator }) => `${discriminator.kind} ${name ?? "-"}`;
const createKeyed = (key) => `{ fields: { ${key}: string }, additionalProperties: false }`;
const withForms =
  "{ tag: k, variants: { a: { anyOf: [{ fields: { x: string } }, { fields: { y: string } }] }, b: {} } }";

test.each([
  ["{ enum: [a, 1] }", ["literal a", "literal -"], undefined],
  ["{ tag: k, variants: { a: {}, b: {} } }", ["internalTag a", "internalTag b"], "k"],
  [
    "{ oneOf: [{ fields: { k: { enum: [a, b] } } }, { fields: { k: { const: c } } }] }",
    ["internalTag a", "internalTag b", "internalTag c"],
    "k",
  ],
  [withForms, ["internalTag a", "internalTag a", "internalTag b"], "k"],
  [
    `{ oneOf: [{ const: none }, ${createKeyed("a")}, ${createKeyed("b")}] }`,
    ["literal none", "externalTag a", "externalTag b"],
    undefined,
  ],
  ["string | integer", ["structural -", "structural -"], undefined],
])("%s has the variants %j", (schema, variants, tag) => {
  const type = compileType(schema);
  expect(getVariants(type).map(formatVariant)).toEqual(variants);
  expect(getCommonTag(type)).toBe(tag);
});

test("the forms of one tag value merge into one variant", () => {
  expect(getMergedVariants(compileType(withForms)).map(formatVariant)).toEqual(["internalTag a", "internalTag b"]);
});

test.each([
  ["{ anyOf: [string, { fields: { a: string } }] }", { string: "jsonType", object: "jsonType" }],
  [`{ anyOf: [${createKeyed("a")}, ${createKeyed("b")}] }`, { object: "externalTag" }],
  ["{ anyOf: [{ fields: { a: string } }, { fields: { b: string } }] }", undefined],
])("the members of %s are dispatched by %j", (schema, expected) => {
  const dispatches = findDispatch(compileType(schema).target.members);
  expect(dispatches && Object.fromEntries([...dispatches].map(([type, { kind }]) => [type, kind]))).toEqual(expected);
});

test.each([
  ["{ enum: [a], open: true }", [{ kind: "literal", jsonType: "string", known: ["a"] }]],
  ["{ tag: k, variants: { a: {} }, open: true }", [{ kind: "internalTag", property: "k", known: ["a"] }]],
  [
    `{ oneOf: [${createKeyed("a")}], open: true }`,
    [
      { kind: "literal", jsonType: "string", known: [] },
      { kind: "externalTag", known: ["a"] },
    ],
  ],
])("%s also accepts %j", (schema, expected) => {
  expect(getUnknownVariants(compileType(schema))).toEqual(expected);
});

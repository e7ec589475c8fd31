import { expect, test } from "vitest";
import { listVariants } from "../../src/impact/variants.js";
import { compileProgram } from "../support/definition.js";

test.each([
  [
    "a variant with two forms",
    "{ tag: k, variants: { a: { anyOf: [{ fields: { x: string } }, { fields: { y: string } }] }, b: {} } }",
  ],
  [
    "a catch-all member",
    "{ anyOf: [{ fields: { k: { const: a } } }, { fields: { k: { const: b } } }, { fields: { k: string, x: string }, not: { fields: { k: { enum: [a, b] } } } }] }",
  ],
])("a union with %s has each of its variants once", (_, union) => {
  const variants = listVariants(compileProgram(`types: { T: ${union} }`));
  expect(variants.map(({ name, tag }) => `${tag} ${name}`)).toEqual(["k a", "k b"]);
});

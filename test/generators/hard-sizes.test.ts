import { expect, test } from "vitest";
import { renderReference } from "../../src/generators/docs/index.js";
import { defaultLayout } from "../../src/generators/typescript/layout.js";
import { createTypeFiles } from "../../src/generators/typescript/types.js";
import { compileProgram } from "../support/definition.js";

const createRange = (count) => [...Array(count).keys()];
const createNestedType = (depth, wrap) => ({ T: createRange(depth).reduce(wrap, "string") });
const derivedFields = Object.fromEntries(createRange(9).map((n) => [`f${n}?`, { type: `T${n}`, required: ["f0"] }]));

test.each([
  ["fields beside maps", createNestedType(20, (a) => ({ fields: { a }, additionalProperties: "string" }))],
  [
    "tuples of several lengths",
    createNestedType(12, (a) => ({ type: "array", prefixItems: [a, "string", "string", "string"] })),
  ],
  ["arrays of one length", createNestedType(7, (items) => ({ type: "array", items, minItems: 8, maxItems: 8 }))],
  [
    "types that derive from each other",
    Object.fromEntries(createRange(9).map((n) => [`T${n}`, { fields: derivedFields }])),
  ],
])("%s do not grow exponentially when they are nested", (_title, types) => {
  const program = compileProgram(`types: ${JSON.stringify(types)}`);
  const code = createTypeFiles(program.graph)[0].render({ ...defaultLayout, printWidth: Infinity, tabWidth: 0 });
  expect(code).toMatch(/^export (type|interface) T/);
  expect(code.length).toBeLessThan(200_000);
  expect(renderReference(program).length).toBeLessThan(200_000);
});

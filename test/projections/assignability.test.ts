import { expect, test } from "vitest";
import { TypeGraph } from "../../src/ir/type-graph.js";
import { isAssignable } from "../../src/validation/assignability.js";

const [string, integer, number] = ["string", "integer", "number"].map((type) => ({ type }));

test.each([
  [integer, number],
  [{ ...number, multipleOf: 2 }, integer],
  [
    { ...integer, multipleOf: 4 },
    { ...integer, multipleOf: 2 },
  ],
  [
    { ...number, exclusiveMinimum: 0 },
    { ...number, minimum: 0 },
  ],
  [
    { ...integer, exclusiveMaximum: 5 },
    { ...number, maximum: 4 },
  ],
  [
    { ...string, maxLength: 3 },
    { ...string, maxLength: 4 },
  ],
  [{ ...string, pattern: "^a" }, string],
  [{ enum: ["ab"] }, { ...string, pattern: "^a" }],
  [{ enum: ["a"] }, { enum: ["a"], open: true }],
  [string, { type: ["string", "null"] }],
  [{ type: "boolean" }, { enum: [true, false, 1] }],
  [{ ...string, not: { const: "a" } }, string],
  [{ type: "object" }, true],
  [false, string],
])("%j is assignable to %j, but not the reverse", (...schemas) => {
  const graph = new TypeGraph(new Map());
  const [subtype, supertype] = schemas.map((schema) => graph.getReference(schema));
  expect([isAssignable(subtype, supertype), isAssignable(supertype, subtype)]).toEqual([true, false]);
});

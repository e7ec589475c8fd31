import { expect, test } from "vitest";
import { hoistAnonymousTypes } from "../../src/generators/hoisting/index.js";
import { compileProgram } from "../support/definition.js";

const hoistTypes = (yaml) => hoistAnonymousTypes(compileProgram(yaml));
const listDeclarations = (types) => types.declarations.map(({ path, kind }) => `${path.join(".")} ${kind}`);

test("each anonymous object, enum and union is declared under its path", () => {
  const types = hoistTypes(`
    types:
      Turn:
        fields:
          status: { enum: [running, done] }
          errors: { type: array, items: { fields: { code: integer } } }
          id: string | integer
          note: string | null
          item: { tag: kind, variants: { text: { value: string } } }
  `);
  expect(listDeclarations(types)).toEqual([
    "Turn struct",
    "Turn.status stringEnum",
    "Turn.errors.item struct",
    "Turn.id untaggedUnion",
    "Turn.item taggedUnion",
    "Turn.item.text struct",
    "ProjectionContext struct",
  ]);
});

test("a type inside a base is named after the base, not after a type that extends it", () => {
  const types = hoistTypes(`
    types:
      Derived: { allOf: [Base, { fields: { extra: string } }] }
      Base: { fields: { status: { enum: [running, done] } } }
  `);
  expect(listDeclarations(types).filter((line) => line.endsWith("stringEnum"))).toEqual(["Base.status stringEnum"]);
});

test("a cycle of anonymous arrays ends in any", () => {
  const types = hoistTypes(`
    types:
      Both: { allOf: [First, Second] }
      First: First[]
      Second: Second[]
  `);
  const kinds = [];
  for (let type = types.namedDeclarations.get("Both"); type; [type] = types.getChildren(type)) kinds.push(type.kind);
  expect(kinds).toEqual(["alias", "array", "array", "any"]);
});

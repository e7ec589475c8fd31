import { expect, test } from "vitest";
import { generateRust } from "../../src/generators/rust/index.js";
import { compileProgram } from "../support/definition.js";

function generateCrate(yaml) {
  const files = generateRust(compileProgram(yaml), { manualFile: "", report: () => {} });
  return Object.fromEntries(files.map(({ path, render }) => [path.replace(/^rust\/(src\/)?/, ""), render()]));
}

const createDefinition = (extraTypes = "") => `
  scopes: { thread: params.id }
  tags: { notice: A notice. }
  types:
    Turn: { fields: { error?: { fields: { code: integer } } } }
    ${extraTypes}
  events:
    reported: { payload: { id: string }, persistence: transient, projection: reported }
    requested: { persistence: manual, projection: { to: reported, manual: true } }
  serverNotifications:
    reported: { params: { id: string }, scope: thread, tags: [notice] }
`;

test.each([
  ["string", "String"],
  ["string | null", "Option<String>"],
  ["integer", "i64"],
  ["{ type: integer, format: uint16 }", "u16"],
  ["{ type: integer, format: uint }", "u64"],
  ["{ type: integer, minimum: 0, maximum: 1e19 }", "u64"],
  ["{ type: integer, maximum: 1e30 }", "serde_json::Number"],
  ["A | null", "Option<Box<A>>"],
  ["A[]", "Vec<A>"],
  ["{ type: array, prefixItems: [string], minItems: 1, maxItems: 1 }", "(String,)"],
])("a field of %s is %s", (schema, type) => {
  expect(generateCrate(`types:\n  A:\n    fields:\n      a: ${schema}`)["types.rs"]).toContain(`pub a: ${type},`);
});

test("no match on a union has a wildcard arm, so a new variant fails the build", () => {
  const crate = generateCrate(createDefinition());
  for (const module of ["projections.rs", "persistence.rs", "routing.rs", "tags.rs"]) {
    const patterns = crate[module].match(/^ *\S.*(?= => )/gm);
    expect(patterns.filter((pattern) => !/^ *\w+::\w+/.test(pattern))).toEqual([]);
  }
  expect(crate["projections.rs"]).toMatch(/pub trait ManualProjections \{\n +fn project_requested\(.*\) -> .*;\n\}/);
});

test("adding a type renames no other", () => {
  const [before, after] = ["", "TurnError: string"].map((extraTypes) =>
    generateCrate(createDefinition(extraTypes))["types.rs"].split("\n"),
  );
  expect(after.filter((line) => !before.includes(line))).toEqual(["pub type TurnError = String;"]);
  expect(before.filter((line) => !after.includes(line))).toEqual([]);
});

test("only a protocol that matches patterns at run time depends on a regex engine", () => {
  const keyed = "{ type: object, patternProperties: { ^x: { type: string, experimental: true } } }";
  expect(generateCrate(createDefinition())["Cargo.toml"]).not.toContain("regress");
  expect(generateCrate(`serverNotifications: { a: { params: { m: ${keyed} } } }`)["Cargo.toml"]).toContain("regress");
});

import * as fc from "fast-check";
import { format } from "prettier";
import { expect } from "vitest";
import { buildProgram } from "../../src/compiler/build-program.js";
import { defaultLayout } from "../../src/generators/typescript/layout.js";
import { createMessageFiles } from "../../src/generators/typescript/messages.js";
import { createTypeFiles } from "../../src/generators/typescript/types.js";

const names = ["A", "Ab", "BItem", "CRatherLongNameOfAType", "DNameThatTakesUpMoreThanHalfOfAnOrdinaryLineOfCode"];
const anyText = fc.constantFrom(
  "a",
  "k",
  "new",
  "1",
  "1e3",
  "",
  "a-b",
  "_key_61",
  "it's",
  'say "x"',
  "é",
  "名前",
  "someLongerNameOfAField",
);
const scalar = fc.oneof(anyText, fc.constantFrom(null, true, 0, -1, 2.5, 1e21, 1e-7, [], [1, "a"], {}, { a: [null] }));
const annotations = {
  description: fc.constantFrom("One line.", "Two\n\n  lines 名.", "* a */ b"),
  deprecated: fc.constant(true),
};
const createRecord = (members, requiredKeys = []) => fc.record(members, { requiredKeys, noNullPrototype: true });
const createMap = (key, item, minKeys = 0) => fc.dictionary(key, item, { minKeys, maxKeys: 4, noNullPrototype: true });
const createFields = (item) =>
  createMap(
    fc.oneof(
      anyText,
      anyText.map((name) => `${name}?`),
    ),
    item,
  );
const open = fc.constant(true);

const { schema } = fc.letrec((tie) => {
  const child = tie("schema");
  const list = fc.array(child, { minLength: 1, maxLength: 4 });
  const variant = createRecord({ fields: createFields(child), ...annotations }, ["fields"]);
  return {
    schema: fc.oneof(
      { maxDepth: 3, depthSize: "small" },
      fc.oneof(
        fc.constantFrom(...names, "string", "null", "unknown", "object", "integer | null", `${names[4]} | null`),
        createRecord({ enum: fc.array(scalar, { minLength: 1, maxLength: 6 }), open, ...annotations }, ["enum"]),
      ),
      createRecord({ fields: createFields(child), ...annotations }, ["fields"]),
      createRecord({ fields: createFields(child), additionalProperties: child, ...annotations }, ["fields"]),
      createRecord(
        { type: fc.constant("array"), items: child, prefixItems: list, minItems: fc.nat(2), ...annotations },
        ["type"],
      ),
      createRecord({ anyOf: list, open, ...annotations }, ["anyOf"]),
      createRecord({ tag: fc.constant("kind"), variants: createMap(anyText, variant, 1), open, ...annotations }, [
        "tag",
        "variants",
      ]),
      createRecord({ allOf: fc.tuple(fc.constantFrom(...names), child) }, ["allOf"]),
    ),
  };
});

const anyDefinition = fc.record({
  wire: createRecord({ jsonrpc: fc.boolean() }),
  types: fc.record(Object.fromEntries(names.map((name) => [name, schema]))),
  events: createMap(anyText, createRecord({ payload: schema, ...annotations })),
  clientRequests: createMap(anyText, createRecord({ params: schema, result: schema, ...annotations })),
});

const anyOptions = createRecord({
  printWidth: fc.integer({ min: 20, max: 140 }),
  tabWidth: fc.integer({ min: 1, max: 8 }),
  quoteProps: fc.constantFrom("consistent", "preserve"),
  trailingComma: fc.constantFrom("es5", "none"),
  ...Object.fromEntries(["useTabs", "semi", "singleQuote", "bracketSpacing"].map((flag) => [flag, fc.boolean()])),
});

/** Expects that Prettier changes no file for which `isLaidOut` is true, on `numRuns` random definitions and options. */
export async function expectPrettierLayout(numRuns: number) {
  const fileCounts = { laidOut: 0, needsPrettier: 0 };
  const property = fc.asyncProperty(anyDefinition, anyOptions, async (definition, options) => {
    const { program } = buildProgram({ format: 1, name: "any", ...definition });
    const files = [...createTypeFiles(program.graph), ...createMessageFiles(program)];
    for (const file of files.filter(({ isLaidOut }) => isLaidOut)) {
      const code = file.render({ ...defaultLayout, ...options });
      const formatted = await format(file.render(), { ...options, parser: "babel-ts" });
      const isLaidOut = file.isLaidOut(code);
      fileCounts[isLaidOut ? "laidOut" : "needsPrettier"]++;
      if (isLaidOut) expect(code).toBe(formatted);
    }
  });
  await fc.assert(property, { seed: 1, numRuns });
  expect(fileCounts.laidOut).toBeGreaterThan(fileCounts.needsPrettier);
}

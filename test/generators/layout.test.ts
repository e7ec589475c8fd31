import * as fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { resolveDefinition } from "../../src/compiler/resolve.js";
import { defaultLayout } from "../../src/generators/typescript/layout.js";
import { createMessageFiles } from "../../src/generators/typescript/messages.js";
import { createTypeFiles } from "../../src/generators/typescript/types.js";

const names = ["A", "Ab", "BItem", "CRatherLongNameOfAType", "DNameThatTakesUpMoreThanHalfOfAnOrdinaryLineOfCode"];
const text = fc.constantFrom(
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
const scalar = fc.oneof(text, fc.constantFrom(null, true, 0, -1, 2.5, 1e21, 1e-7, [], [1, "a"], {}, { a: [null] }));
const about = {
  description: fc.constantFrom("One line.", "Two\n\n  lines 名.", "* a */ b"),
  deprecated: fc.constant(true),
};
const some = (members, requiredKeys = []) => fc.record(members, { requiredKeys, noNullPrototype: true });
const mapOf = (key, item, minKeys = 0) => fc.dictionary(key, item, { minKeys, maxKeys: 4, noNullPrototype: true });
const fieldsOf = (item) =>
  mapOf(
    fc.oneof(
      text,
      text.map((name) => `${name}?`),
    ),
    item,
  );
const open = fc.constant(true);

const { schema } = fc.letrec((tie) => {
  const inner = tie("schema");
  const list = fc.array(inner, { minLength: 1, maxLength: 4 });
  const variant = some({ fields: fieldsOf(inner), ...about }, ["fields"]);
  return {
    schema: fc.oneof(
      { maxDepth: 3, depthSize: "small" },
      fc.oneof(
        fc.constantFrom(...names, "string", "null", "unknown", "object", "integer | null", `${names[4]} | null`),
        some({ enum: fc.array(scalar, { minLength: 1, maxLength: 6 }), open, ...about }, ["enum"]),
      ),
      some({ fields: fieldsOf(inner), ...about }, ["fields"]),
      some({ fields: fieldsOf(inner), additionalProperties: inner, ...about }, ["fields"]),
      some({ type: fc.constant("array"), items: inner, prefixItems: list, minItems: fc.nat(2), ...about }, ["type"]),
      some({ anyOf: list, open, ...about }, ["anyOf"]),
      some({ tag: fc.constant("kind"), variants: mapOf(text, variant, 1), open, ...about }, ["tag", "variants"]),
      some({ allOf: fc.tuple(fc.constantFrom(...names), inner) }, ["allOf"]),
    ),
  };
});

const definition = fc.record({
  wire: some({ jsonrpc: fc.boolean() }),
  types: fc.record(Object.fromEntries(names.map((name) => [name, schema]))),
  events: mapOf(text, some({ payload: schema, ...about })),
  clientRequests: mapOf(text, some({ params: schema, result: schema, ...about })),
});

const settings = some({
  printWidth: fc.integer({ min: 20, max: 140 }),
  tabWidth: fc.integer({ min: 1, max: 8 }),
  quoteProps: fc.constantFrom("consistent", "preserve"),
  trailingComma: fc.constantFrom("es5", "none"),
  ...Object.fromEntries(["useTabs", "semi", "singleQuote", "bracketSpacing"].map((flag) => [flag, fc.boolean()])),
});

test("Prettier leaves alone each file of types that is said to be laid out", async () => {
  const counts = { true: 0, false: 0 };
  const property = fc.property(definition, settings, async (written, style) => {
    const { protocol } = resolveDefinition({ format: 1, name: "any", ...written });
    for (const file of [...createTypeFiles(protocol.graph), ...createMessageFiles(protocol)].filter(({ isLaidOut }) => isLaidOut)) {
      const code = file.render({ ...defaultLayout, ...style });
      counts[file.isLaidOut(code)]++;
      const formatted = await format(file.render(), { ...style, parser: "babel-ts" });
      if (file.isLaidOut(code)) expect(code).toBe(formatted);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
  expect(counts.true).toBeGreaterThan(counts.false);
});

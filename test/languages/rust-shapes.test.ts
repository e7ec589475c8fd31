import { beforeAll, describe, expect, test } from "vitest";
import { printDefinition } from "../../src/importers/print.js";
import { toCanonicalJson } from "../../src/json-schema/json.js";
import { createReferenceSchema } from "../../src/json-schema/schema.js";
import { SourceDocument } from "../../src/source/document.js";
import { everywhere, manual } from "../support/hard-names.js";
import { hardShapes } from "../support/hard-shapes.js";
import { importSchemaCase, loadSchemaCases } from "../support/schema-cases.js";
import { generateCrate } from "./rust-crate.js";
import { removeUndeclaredFields } from "./support.js";

/** Adds the corpus cases to `types`. They share one crate, so a name that an earlier case has gets a numeric suffix. */
function addCorpusCases(types) {
  const defs = {};
  const shapes = loadSchemaCases().map(({ name, root, valid, invalid, defs: caseDefs }, index) => {
    const getUniqueName = (type) => (Object.hasOwn(defs, type) ? `${type}${index}` : type);
    const text = JSON.stringify(caseDefs).replace(/(?<="#\/\$defs\/)[^"]+/g, getUniqueName);
    const shape = { title: name, type: getUniqueName(root), valid, invalid };
    Object.assign(
      defs,
      Object.fromEntries(Object.entries(JSON.parse(text)).map(([key, value]) => [getUniqueName(key), value])),
    );
    return shape;
  });
  Object.assign(types, importSchemaCase({ name: "cases", defs }).types);
  return shapes;
}

const addHardShapes = (types) =>
  Object.entries(hardShapes).map(([title, { schema, valid }], index) => {
    const type = `T${index}`;
    types[type] = new SourceDocument("", `a: ${schema.replaceAll("Self", type)}`).parse().value.a;
    return { title, type, valid, invalid: [] };
  });

/** The cases whose invalid values break only a constraint that docs/reference/rust.md lists as not enforced. */
const unenforcedCases = [
  "oneof-required-only",
  "ref-sibling-constraint",
  "pattern-plus-named",
  "tuple-closed",
  "tuple-with-rest",
  "length-and-uniqueness",
];

const types = {};
const shapes = [...addCorpusCases(types), ...addHardShapes(types)];
const createMessages = (createMessage) =>
  Object.fromEntries(
    shapes.map(({ type }, index) => [`m${index}`, createMessage({ value: createReferenceSchema(type) }, index)]),
  );
const formatLine = (index, json) => `{"jsonrpc":"2.0","method":"m${index}","params":{"value":${json}}}`;

let crate, outputsByLine;
beforeAll(async () => {
  const events = createMessages((payload, index) => ({ payload, persistence: "durable", projection: `m${index}` }));
  const serverNotifications = createMessages((params) => ({ params }));
  crate = await generateCrate(printDefinition({ format: 1, name: "shapes", types, events, serverNotifications }), [
    "echo",
  ]);
  const lines = shapes.flatMap(({ valid, invalid }, index) =>
    [...valid, ...invalid].map((json) => formatLine(index, json)),
  );
  outputsByLine = new Map(crate.runEcho(lines).map((output, index) => [lines[index], output]));
}, 900_000);

test("the generated tests pass, and no description runs as a doctest", () => {
  const [, generated, documentation] = crate.runTests();
  expect(generated).toBeGreaterThan(3 * shapes.length);
  expect(documentation).toBe(0);
});

describe.each(shapes.map((shape, index) => ({ ...shape, index })))(
  "$title",
  ({ title, type, valid, invalid, index }) => {
    test("valid values round-trip", () => {
      for (const json of valid) {
        const output = outputsByLine.get(formatLine(index, json));
        const expected = removeUndeclaredFields(crate.program.graph.getDeclaration(type), JSON.parse(json));
        expect(toCanonicalJson(JSON.parse(output).params?.value ?? null), output).toBe(toCanonicalJson(expected));
        if (/^\d{16,}$/.test(json)) expect(output).toContain(json);
      }
    });
    if (invalid.length === 0) return;
    test("invalid values are rejected, unless they violate only an unenforcedCases constraint", () => {
      const accepted = invalid.filter((json) => !("invalid" in JSON.parse(outputsByLine.get(formatLine(index, json)))));
      expect(accepted.length > 0, accepted.join("\n")).toBe(unenforcedCases.includes(title));
    });
  },
);

test.each([
  ["a type, field, message, scope or tag", everywhere],
  ["an event with manual functions", manual],
])("%s can have any name", async (_description, json) => {
  const [, generated] = (await generateCrate(printDefinition(JSON.parse(json)))).runTests();
  expect(generated).toBeGreaterThan(Object.keys(JSON.parse(json).events).length);
});

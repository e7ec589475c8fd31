import { beforeAll, expect, test } from "vitest";
import { toCanonicalJson } from "../../src/json-schema/json.js";
import { createDocument } from "../support/definition.js";
import { hardShapes } from "../support/hard-shapes.js";
import { createCaseDefinition, loadSchemaCases } from "../support/schema-cases.js";
import { generatePackages } from "./python-tools.js";

/** The indexes of the invalid values that violate only a constraint that docs/reference/python.md lists as not enforced. */
const unenforcedIndexes = {
  "oneof-required-only": [1],
  "ref-sibling-constraint": [0],
  "pattern-plus-named": [1],
  "tuple-with-rest": [1, 2],
  "length-and-uniqueness": [1],
  "fields on a condition": [1],
  "a field that another calls for": [0],
  "a tuple of itself": [0],
  "a counted member": [0],
  "a map that needs several listed keys": [0],
};

const names = [
  ["user_id", "userId", "UserId", "user-id", "user id", "_private", "__init__", "__proto__", "0", "$ref", "l", "O"],
  ["class", "None", "match", "type", "self", "cls", "str", "list", "dict", "object", "print", "value", "set", "id"],
  ["rt", "wire", "models", "runtime", "tags", "decode", "encode", "Ok", "Route", "Literal", "Any", "cast", "Warning"],
  [
    "Model",
    "Field",
    "Config",
    "EventMsg",
    "WireEnvelope",
    "json",
    "copy",
    "schema",
    "register",
    "model_dump",
    "fields",
  ],
  ["Größe", "名前", "\u00e9", "e\u0301", "ﬁ", "fi", "😀", "𠮷", "a\u200db", "a\u202eb", "\0"],
  ['"""', "\"'\\", "a\nb", "{a} %s", "# noqa", "\\N{x}"],
].flat();
const mapNames = (createValue) => Object.fromEntries(names.map((name, index) => [name, createValue(name, index)]));
const createReference = (name) => ({ $ref: `#/types/${encodeURIComponent(name)}` });
const createObject = (properties) => ({ type: "object", properties, required: Object.keys(properties).slice(0, 1) });
const hardNames = {
  format: 1,
  version: "1.0.0-rc.1",
  description: '"""\\',
  scopes: mapNames(() => "params.key"),
  tags: { class: "a", "\"'\\": "b" },
  types: {
    ...mapNames((name, index) => ({
      description: name,
      ...createObject({
        [name]: { enum: [name], description: name },
        next: createReference(names[(index + 1) % names.length]),
      }),
    })),
    All: createObject(mapNames((name) => createReference(name))),
    Variants: { oneOf: names.map((name) => createObject({ class: { const: name } })), open: true },
    Keys: {
      oneOf: names.map((name) => ({ ...createObject({ [name]: { type: "integer" } }), additionalProperties: false })),
    },
  },
  events: mapNames((name) => ({
    payload: { value: createReference(name) },
    persistence: "durable",
    projection: "none",
  })),
  serverNotifications: mapNames((name) => ({ params: { key: "string" }, scope: name, tags: ["class"] })),
  clientRequests: mapNames((name) => ({
    description: name,
    params: { value: createReference(name) },
    result: { value: createReference(name) },
  })),
};

const shapes = Object.entries(hardShapes).map(([name, shape], index) => ({ ...shape, name, type: `T${index}` }));
const shapeLines = shapes.map(({ type, schema }) => `  ${type}: ${schema.replaceAll("Self", type)}\n`);
const cases = loadSchemaCases().map((schemaCase, index) => ({ ...schemaCase, module: `case${index}` }));

const suites = [
  ...cases.map(({ name, module, valid, invalid }) => {
    const createEventCase = (json) => ({
      module,
      decoder: "decode_event_msg",
      json: `{"type":"carried","value":${json}}`,
    });
    return { name, valid: valid.map(createEventCase), invalid: invalid.map(createEventCase) };
  }),
  ...shapes.map(({ name, type, valid, mistyped, invalid }) => {
    const createTypeCase = (json) => ({ module: "shapes", type, json });
    return { name, valid: valid.map(createTypeCase), invalid: [...mistyped, ...invalid].map(createTypeCase) };
  }),
];

let packages, encodedByCase;
beforeAll(async () => {
  packages = await generatePackages({
    ...Object.fromEntries(cases.map((schemaCase) => [schemaCase.module, createCaseDefinition(schemaCase)])),
    shapes: createDocument(`types:\n${shapeLines.join("")}`).text,
    names: JSON.stringify(hardNames),
    bare: "format: 1",
  });
  const values = suites.flatMap(({ valid, invalid }) => [...valid, ...invalid]);
  encodedByCase = new Map(packages.roundTrip(values).map((json, index) => [values[index], json]));
});

test("edge-case types and names generate without findings", () => expect(packages.findings).toEqual([]));

test("the packages pass ruff", () => expect(packages.runRuff()).toContain("All checks passed"));

test("the packages pass mypy --strict", () => expect(packages.runMypy()).toContain("no issues found"));

test("the packages pass their generated tests", () => {
  const passed = packages.runPytest().filter((id) => id.includes("test_round_trips_sample"));
  const modules = [...cases.map(({ module }) => module), "shapes", "names"];
  expect(modules.filter((module) => !passed.some((id) => id.includes(`test_${module}.py`)))).toEqual([]);
});

test.each(suites)("$name: valid values round-trip, and invalid values are rejected", ({ name, valid, invalid }) => {
  const normalize = (json) => json && canonicalize(json);
  expect(valid.map((value) => normalize(encodedByCase.get(value)))).toEqual(valid.map(({ json }) => normalize(json)));
  expect(invalid.flatMap((value, index) => (encodedByCase.get(value) === null ? [] : [index]))).toEqual(
    unenforcedIndexes[name] ?? [],
  );
});

/** Returns canonical JSON with long integers as strings, so that they are not rounded. */
const canonicalize = (json) => toCanonicalJson(JSON.parse(json.replace(/(?<![\d".])\d{16,}/g, '"$&"')));

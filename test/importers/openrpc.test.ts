import { expect, test } from "vitest";
import { importSchemas } from "../../src/importers/import.js";
import { SourceDocument } from "../../src/source/document.js";
import { createDocuments, importValues, createObject, importProgram, isValidAs, string } from "./support.js";

const integer = { type: "integer" };
const result = { name: "sum", schema: integer };
const createApi = (methods, components = {}) => ({
  openrpc: "1.3.2",
  info: { title: "Small API" },
  methods,
  components,
});
const createAddApi = (extra, components?) => createApi([{ name: "add", params: [], result, ...extra }], components);
const formatFindings = ({ findings }) => findings.map(({ severity, message }) => `${severity}: ${message}`);
const params = [
  { name: "a", schema: integer },
  { name: "b", schema: string, required: true },
  { name: "c", schema: string },
];

test.each([
  ["by-name", [{ b: "" }]],
  ["by-position", [[1, ""]]],
  [undefined, [{ b: "" }, [1, ""]]],
])("params that are %s", (paramStructure, expected) => {
  const { messages } = importProgram(createDocuments(createAddApi({ params, paramStructure })));
  const { input, isInputRequired } = messages.clientRequests.get("add");
  const values = [{ b: "" }, { a: 1 }, { b: 1 }, [1, ""], [1], ["", ""], [1, "", 1], null];
  expect(values.filter((value) => isValidAs(input, value))).toEqual(expected);
  expect(isInputRequired).toBe(true);
});

test("params in a list keep their names", () => {
  const named = [params[0], { ...params[1], summary: "The unit." }];
  const { prefixItems } = importValues(createAddApi({ params: named, paramStructure: "by-position" })).definition
    .clientRequests.add.params;
  expect(prefixItems.map(({ description }) => description)).toEqual(["The param a.", "b: The unit."]);
});

test("a method keeps its description, its errors and its deprecation", () => {
  const errors = [{ code: 1, message: "Too big" }, { $ref: "#/components/errors/Busy" }];
  const method = { summary: "Adds.", description: "Quickly.", deprecated: true, errors };
  const { definition } = importValues(createAddApi(method, { errors: { Busy: { code: 2, message: "Busy" } } }));
  expect(definition.name).toBe("small-api");
  expect(definition.clientRequests.add).toEqual({
    description: "Adds.\n\nQuickly.\n\nErrors:\n- 1: Too big\n- 2: Busy",
    deprecated: true,
    "params?": "unknown[] | object",
    result: "integer",
  });
});

test("a shared param with subschemas becomes one type", () => {
  const shared = [{ $ref: "#/components/contentDescriptors/Page" }];
  const methods = ["a", "b"].map((name) => ({ name, params: shared, result, paramStructure: "by-name" }));
  const Page = { name: "page", required: true, schema: createObject({ size: integer }) };
  const { definition } = importValues(createApi(methods, { contentDescriptors: { Page } }));
  expect(definition.types).toEqual({ Page: { fields: { size: "integer" } } });
  expect(definition.clientRequests.b.params).toEqual({ page: "Page" });
});

test.each([
  [{ result: undefined }, "note: Imported this method without a result under clientNotifications."],
  [{ links: [{ method: "add" }] }, "note: Omitted the links of this method."],
  [{ "x-cost": 3 }, "note: Omitted the x-cost of this method."],
  [{ result: { name: "none" } }, 'warning: This content descriptor has no "schema", so any value is accepted.'],
  [
    { result: { schema: false } },
    "warning: The result schema of add is false, so every response but an error is rejected.",
  ],
  [{ params: [params[0], params[0]] }, 'error: Each param of add must have a unique "name".'],
  [{ params: {} }, 'error: "params" must be a list.'],
  [{ params: [{ $ref: "#/gone" }] }, 'error: "#/gone" refers to nothing in this file or another local file.'],
])("%j is reported", (extra, expected) =>
  expect(formatFindings(importValues(createAddApi(extra)))).toEqual([expected]),
);

test("a param's dangling reference is reported once, at its position", () => {
  const [document] = createDocuments(createAddApi({ params: [{ name: "a", schema: { $ref: "#/gone" } }] }));
  const lines = importSchemas([document]).findings.map(({ line }) => document.text.split("\n")[line - 1].trim());
  expect(lines).toEqual(['"$ref": "#/gone"']);
});

function importWithFiles(main, files) {
  const read = (file) => files[file] && new SourceDocument(file, JSON.stringify(files[file]));
  return importSchemas(createDocuments(main), { read });
}

test("methods, params and errors may be in other files, and have references of their own", () => {
  const add = {
    name: "add",
    paramStructure: "by-name",
    params: [{ $ref: "#/Amount" }],
    result: { name: "sum", schema: { $ref: "../types.json#/definitions/Sum" } },
    errors: [{ $ref: "#/Busy" }],
  };
  const Amount = { name: "amount", required: true, schema: createObject({ sum: add.result.schema }) };
  const { definition, findings } = importWithFiles(createApi([{ $ref: "my%20methods/add.json#/add" }]), {
    "my methods/add.json": { add, Amount, Busy: { code: 2, message: "Busy" } },
    "types.json": { definitions: { Sum: integer } },
  });
  expect(findings).toEqual([]);
  expect(definition.types).toEqual({ Sum: "integer" });
  expect(definition.clientRequests.add).toEqual({
    description: "Errors:\n- 2: Busy",
    params: { amount: { fields: { sum: "Sum" } } },
    result: "Sum",
  });
});

test("a reference cycle between files is dangling", () => {
  const files = { "a.json": { $ref: "./b.json" }, "b.json": { $ref: "./a.json" } };
  const { findings } = importWithFiles(createApi([{ $ref: "a.json" }]), files);
  expect(findings.map(({ code }) => code)).toEqual(["dangling-reference"]);
});

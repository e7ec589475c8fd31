import { describe, expect, test } from "vitest";
import { importSchemas } from "../../src/importers/import.js";
import {
  createBundle,
  createDocuments,
  importValues,
  createMessage,
  createObject,
  importProgram,
  createRef,
  string,
} from "./support.js";
import { createUnionFile, createVariant } from "./support.js";

const integer = { type: "integer" };
const getCodes = ({ findings }) => findings.map(({ code }) => code);
const createEventFile = (definitions, fields = {}) =>
  createUnionFile("EventMsg", [createVariant("said", fields)], definitions);
const createWireFile = (definitions) => createUnionFile("ServerNotification", [createMessage("said")], definitions);

test("a bundle becomes a complete definition without framing types", () => {
  const optional = { ...createMessage("stop", { type: "null" }), required: ["method"] };
  const result = importValues(
    createBundle({
      JSONRPCRequest: createObject({ method: string }),
      ClientRequest: { oneOf: [optional] },
      ServerRequest: { oneOf: [{ ...createMessage("ask", createRef("v2/AskParams")), description: "Asks." }] },
      ServerNotification: {
        oneOf: [createMessage("said", createObject({ text: string }))],
        properties: { at: integer },
      },
      EventMsg: { oneOf: [createVariant("said", { text: string })] },
      v2: { AskParams: string, AskResponse: integer },
    }),
  );
  expect(result.definition).toEqual({
    format: 1,
    name: "small-protocol",
    wire: { jsonrpc: false, envelope: { "at?": "integer" } },
    types: { AskParams: "string", AskResponse: "integer" },
    events: { said: { payload: { text: "string" }, persistence: "todo", projection: "todo" } },
    serverNotifications: { said: { params: { text: "string" } } },
    clientNotifications: { ready: {} },
    clientRequests: { stop: { "params?": "null" } },
    serverRequests: { ask: { description: "Asks.", params: "AskParams", result: "AskResponse", wait: "block" } },
  });
  expect(getCodes(result)).toEqual(["import-unlinked"]);
});

describe("types with the same name", () => {
  const createTree = (leaf) => ({
    Leaf: leaf,
    Tree: createObject({ leaf: createRef("Leaf"), extra: { items: createRef("Tree") } }),
  });

  test("are merged when only their descriptions differ, even if they are recursive", () => {
    const result = importValues(
      createEventFile(createTree({ ...string, description: "A leaf." })),
      createWireFile(createTree(string)),
    );
    expect(Object.keys(result.definition.types)).toEqual(["Leaf", "Tree"]);
    expect(result.findings).toEqual([]);
  });

  test("are not merged when a referenced type differs, in any file order", () => {
    const files = [
      createEventFile(createTree(integer), { tree: createRef("Tree") }),
      createWireFile(createTree(string)),
    ];
    const result = importValues(...files);
    expect(result.definition.types).toEqual({
      CoreLeaf: "integer",
      CoreTree: { fields: { leaf: "CoreLeaf", extra: { items: "CoreTree" } } },
      Leaf: "string",
      Tree: { fields: { leaf: "Leaf", extra: { items: "Tree" } } },
    });
    expect(result.definition.events.said.payload).toEqual({ tree: "CoreTree" });
    expect(getCodes(result)).toEqual(["import-guess", "import-guess"]);
    expect(importValues(...files.toReversed()).definition).toEqual(result.definition);
  });

  test.each([
    [[createBundle({ Id: string, v2: { Id: integer } })], { BaseId: "string", Id: "integer" }],
    [
      [createEventFile({ Id: string }), createWireFile({ Id: integer, CoreId: true })],
      { CoreId: "unknown", CoreId2: "string", Id: "integer" },
    ],
    [
      [createEventFile({ Id: { default: 1 } }), createWireFile({ Id: true })],
      { CoreId: { type: "unknown", default: 1 }, Id: "unknown" },
    ],
  ])("get names that no other type has: %#", (files, expected) => {
    expect(importValues(...files).definition.types).toEqual(expected);
  });
});

test("a union that other schemas refer to is kept as a type too", () => {
  const file = createEventFile({}, { earlier: { type: "array", items: createRef("EventMsg") } });
  const { definition } = importValues({ ...file, definitions: { EventMsg: { oneOf: file.oneOf } } });
  expect(definition.events.said.payload).toEqual({ earlier: "CoreEventMsg[]" });
  expect(definition.types).toEqual({
    CoreEventMsg: { tag: "type", variants: { said: { earlier: "CoreEventMsg[]" } } },
  });
});

test("a reference to a nested schema declares a type for it", () => {
  const { definition } = importValues(
    createBundle({ User: createObject({ id: integer }), Owner: createRef("User/properties/id") }),
  );
  expect(definition.types).toMatchObject({ Owner: "UserId", UserId: "integer" });
});

test("__proto__ and constructor are ordinary names", () => {
  const named = (value) => Object.fromEntries(["__proto__", "constructor"].map((name) => [name, value(name)]));
  const union = { oneOf: Object.values(named((name) => createMessage(name, createRef(name)))) };
  const schema = createBundle({ ...named(() => createObject(named(() => string))), ServerNotification: union });
  const { graph, messages } = importProgram(createDocuments(schema));
  expect([...messages.serverNotifications.keys()]).toEqual(["__proto__", "constructor"]);
  expect([...graph.getDeclaration("__proto__").target.fields.keys()]).toEqual(["__proto__", "constructor"]);
});

describe("dangling references", () => {
  const documents = createDocuments(
    createBundle({ A: createRef("Gone"), B: { $ref: "other.json#/B" }, v2: { Gone: string } }),
  );

  test("are each reported at their position", () => {
    const { definition, findings } = importSchemas(documents);
    const lines = documents[0].text.split("\n");
    expect(definition).toBeUndefined();
    expect(findings.map((f) => [f.code, lines[f.line - 1].slice(f.column - 1, f.endColumn - 1), f.nearest])).toEqual([
      ["dangling-reference", "#/definitions/Gone", "#/definitions/v2/Gone"],
      ["dangling-reference", "other.json#/B", undefined],
    ]);
  });

  test("become unknown when they are allowed", () => {
    const { definition, findings } = importSchemas(documents, { allowDangling: true });
    expect(definition.types).toMatchObject({ A: "unknown", B: "unknown" });
    expect(findings.map(({ severity }) => severity)).toEqual(["warning", "warning"]);
  });
});

test.each([
  ["a type that JSON lacks", [createBundle({ A: { type: "Text" } })], "invalid-value"],
  ["a number for a schema", [createBundle({ A: 1 })], "invalid-value"],
  ["a map for a list", [createBundle({ A: { oneOf: {} } })], "invalid-value"],
  ["text for a list of names", [createBundle({ A: { type: "object", required: "a" } })], "invalid-value"],
  [
    "a message with no method",
    [createBundle({ ServerRequest: { oneOf: [createMessage("a"), null] } })],
    "invalid-value",
  ],
  ["two schemas for one message", [createEventFile({}), createEventFile({}, { text: string })], "name-clash"],
])("%s is an error", (_, files, code) => {
  const result = importValues(...files);
  expect(getCodes(result)).toContain(code);
  expect(result.definition).toBeUndefined();
});

test.each([
  [createBundle({ A: string, B: { ...createRef("A"), minLength: 1 } }), "Kept minLength"],
  [createUnionFile("ServerNotification", [createObject({ method: { const: "a" }, trace: string })]), 'Omitted "trace"'],
  [{ ...createEventFile({}), properties: { at: integer } }, "Omitted the fields"],
])("an ambiguous construct is reported: %#", (file, expectedText) => {
  expect(importValues(file).findings).toMatchObject([
    { code: "import-guess", message: expect.stringContaining(expectedText) },
  ]);
});

test.each([
  ["words in another order", ["user/logout"], ["LogoutUser"], ["LogoutUser"]],
  ["get for read", ["user/quota/read"], ["GetQuota", "SetQuota"], ["GetQuota"]],
  ["most of the words", ["tool/cache/reload"], ["ToolCacheRefresh"], ["ToolCacheRefresh"]],
  ["one result for two", ["file/lineWrite", "file/bulkWrite"], ["FileWrite"], ["FileWrite", "FileWrite"]],
  ["one word in common", ["user/login"], ["LogoutUser"], [undefined]],
  ["a tie between types", ["tool/cache/reload"], ["ToolCacheRefresh", "ToolCacheClear"], [undefined]],
  ["a tie between requests", ["tool/cache/reload", "tool/cache/drop"], ["ToolCacheRefresh"], [undefined, undefined]],
  ["an exact match for another request", ["user/login", "user/login/cancel"], ["LoginUser"], ["LoginUser", undefined]],
])("results are guessed, or not: %s", (_, methods, responses, expected) => {
  const types = Object.fromEntries(responses.map((name) => [`${name}Response`, string]));
  const result = importValues(
    createBundle({ ...types, ClientRequest: { oneOf: methods.map((method) => createMessage(method)) } }),
  );
  const results = methods.map((method) => result.definition.clientRequests[method].result);
  expect(results).toEqual(expected.map((name) => name && `${name}Response`));
  expect(getCodes(result)).toEqual(expected.map((name) => (name ? "import-guess" : "import-unlinked")));
});

import { expect, test } from "vitest";
import { normalizePattern } from "../../src/importers/normalize/patterns.js";
import { SourceDocument } from "../../src/source/document.js";
import { createDocuments, importValues, importProgram, isValidAs, createRef, string } from "./support.js";

const createDraft = (number) => ({ $schema: `http://json-schema.org/draft-0${number}/schema#` });
const createDatedDraft = (name) => ({ $schema: `https://json-schema.org/draft/${name}/schema` });
const integer = { type: "integer" };
const shortText = { definitions: { Text: string }, items: { ...createRef("Text"), maxLength: 1 } };
const createTree = (anchor, reference) => ({
  ...anchor,
  $id: "urn:example:strict",
  $ref: "urn:example:tree",
  required: ["name"],
  $defs: { Tree: { $id: "urn:example:tree", ...anchor, properties: { next: reference } } },
});

test.each([
  ["a boolean lower bound", { ...createDraft(4), minimum: 1, exclusiveMinimum: true }, 2, 1],
  ["a boolean upper bound that is off", { ...createDraft(4), maximum: 1, exclusiveMaximum: false }, 1, 2],
  ["a list of items", { ...createDraft(7), items: [string], additionalItems: integer }, ["a", 1], ["a", "b"]],
  ["additionalItems beside one schema", { ...createDraft(7), items: string, additionalItems: false }, ["a", "b"], [1]],
  ["a dependency on names", { ...createDraft(6), dependencies: { a: ["b", "b"] } }, { a: 1, b: 1 }, { a: 1 }],
  ["a dependency on a schema", { ...createDraft(6), dependencies: { a: false } }, { b: 1 }, { a: 1 }],
  ["dependencies in both notations", { dependencies: { a: ["b"] }, dependentRequired: { c: ["d"] } }, {}, { c: 1 }],
  ["siblings of $ref in draft-07", { ...createDraft(7), ...shortText }, ["long"], [1]],
  ["siblings of $ref in 2019-09", { ...createDatedDraft("2019-09"), ...shortText }, ["a"], ["long"]],
  ["a later keyword in draft-04", { ...createDraft(4), const: 1 }, 1, 2],
  [
    "an id as an anchor",
    { ...createDraft(4), items: { $ref: "#n" }, definitions: { N: { id: "#n", ...integer } } },
    [1],
    [""],
  ],
  ["an $anchor", { items: { $ref: "#n" }, $defs: { N: { $anchor: "n", ...integer } } }, [1], [""]],
  [
    "a pointer under an inner $id",
    { definitions: { A: string }, items: { $id: "inner", definitions: { A: integer }, allOf: [createRef("A")] } },
    [1],
    [""],
  ],
  [
    "an $id that is only a label",
    { definitions: { A: string }, items: { $id: "a", allOf: [createRef("A")] } },
    [""],
    [1],
  ],
  [
    "an $id under an unknown keyword",
    { note: { $id: "n", ...string }, $defs: { N: { $id: "n", ...integer } }, items: { $ref: "n" } },
    [1],
    [""],
  ],
  ["a pointer into a list", { prefixItems: [integer, { $ref: "#/prefixItems/0" }] }, [1, 2], [1, ""]],
  [
    "$dynamicRef",
    createTree({ $dynamicAnchor: "node" }, { $dynamicRef: "#node" }),
    { name: 1, next: { name: 2 } },
    { name: 1, next: {} },
  ],
  [
    "$recursiveRef",
    createTree({ $recursiveAnchor: true }, { $recursiveRef: "#" }),
    { name: 1, next: { name: 2 } },
    { name: 1, next: {} },
  ],
  [
    "the meta-schema",
    { items: { $ref: createDraft(7).$schema } },
    [{ not: { type: "null" } }],
    [{ not: { type: "text" } }],
  ],
  ["a loose pattern", { pattern: "^[\\w-.]\\:{x}$" }, "-:{x}", "+:{x}"],
  ["a malformed annotation", { ...integer, examples: 1, description: ["a"] }, 1, ""],
  ["required as a flag", { properties: { a: { ...integer, required: true } } }, {}, { a: "" }],
])("%s has the semantics of its draft", (_, schema, validValue, invalidValue) => {
  const { graph } = importProgram(createDocuments({ title: "It", ...schema }));
  expect([validValue, invalidValue].map((value) => isValidAs(graph.getDeclaration("It"), value))).toEqual([
    true,
    false,
  ]);
});

const createAnchored = (name) => ({ $id: name, $dynamicAnchor: "item", items: { $dynamicRef: "#item" } });

test.each([
  [{ ...createDraft(3), ...string }, "error", '"$schema" is not supported'],
  [{ $schema: "urn:example:dialect", ...string }, "error", '"$schema" is not supported'],
  [{ $defs: { A: createAnchored("a"), B: createAnchored("b") } }, "error", '"$dynamicRef" is not supported'],
  [{ pattern: "(" }, "error", "Invalid regular expression"],
  [{ ...string, nullable: true }, "warning", '"nullable: true" has no effect'],
  [{ ...createDraft(7), ...shortText }, "warning", "Omitted maxLength beside this $ref"],
])("%j gets a finding", (schema, severity, expectedText) => {
  expect(importValues(schema).findings[0]).toMatchObject({ severity, message: expect.stringContaining(expectedText) });
});

test.each([
  [String.raw`^\_\-\.$`, String.raw`^_-\.$`],
  [String.raw`[\_\-\w-.]`, String.raw`[_\-\w\-.]`],
  [String.raw`\${a}b{1,2}]\p{L}`, String.raw`\$\{a\}b{1,2}\]\p{L}`],
  [String.raw`\A(?P<n>a)\z`, "^(?<n>a)$"],
  [String.raw`\h\_`, String.raw`\h\_`],
])("the pattern %s becomes %s", (source, expected) => {
  expect(normalizePattern(source)).toBe(expected);
});

test("YAML is read too, and each definition keeps its name", () => {
  const yaml = "$defs:\n  user-id: &id { type: string }\n  Answer: { enum: [no, yes] }\n  Other: *id\n";
  const { graph } = importProgram([new SourceDocument("schema.yaml", yaml)]);
  expect(graph.declarationNames).toEqual(["Answer", "Other", "user-id"]);
  expect(isValidAs(graph.getDeclaration("Answer"), "no")).toBe(true);
});

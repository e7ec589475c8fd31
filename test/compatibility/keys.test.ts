import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { keywords } from "../../src/compiler/keywords.js";
import { definitionSchema } from "../../src/compiler/structure.js";
import { messageGroupKeys } from "../../src/ir/program.js";
import { diffYaml } from "./support.js";

// Each row is [text with a $ in it, old value of $, new value of $, the code that diff reports].
const IGNORED = undefined;

const keywordRows = {
  type: ["type: $", "string", "boolean", "type-changed"],
  fields: ["fields: { $ }", "", "b: string", "field-added"],
  tag: ["tag: $, variants: { x: {}, y: {} }", "k", "j", "member-removed"],
  variants: ["tag: k, variants: { x: {}, $: {} }", "y", "z", "member-added"],
  open: ["enum: [x], open: $", true, false, "closed"],
  enum: ["enum: [x, $]", "y", "z", "member-added"],
  const: ["const: $", "x", "y", "member-removed"],
  $ref: ['"\\u0024ref": "#/types/$"', "Text", "Flag", "type-changed"],
  description: ["type: string, description: $", "x", "y", IGNORED],
  experimental: ["type: string, experimental: $", false, true, "became-experimental"],
  deprecated: ["type: string, deprecated: $", false, true, IGNORED],
  secret: ["type: string, secret: $", true, false, IGNORED],
  bigint: ["type: integer, bigint: $", true, false, "bigint-changed"],
  lenient: ["type: string, lenient: $", true, false, "lenient-changed"],
  title: ["type: string, title: $", "x", "y", IGNORED],
  default: ["type: string, default: $", "x", "y", "default-changed"],
  examples: ["type: string, examples: [$]", "x", "y", IGNORED],
  items: ["type: array, items: $", "string", "boolean", "type-changed"],
  prefixItems: ["type: array, prefixItems: [$]", "string", "boolean", "type-changed"],
  contains: ["type: array, contains: $", "string", "boolean", "constraint-changed"],
  unevaluatedItems: ["type: array, unevaluatedItems: $", "string", "boolean", "constraint-changed"],
  properties: ["type: object, properties: { b: $ }", "string", "boolean", "type-changed"],
  patternProperties: ["type: object, patternProperties: { ^b: $ }", "string", "boolean", "type-changed"],
  additionalProperties: ["type: object, additionalProperties: $", "string", "boolean", "type-changed"],
  unevaluatedProperties: ["type: object, unevaluatedProperties: $", "string", "boolean", "constraint-changed"],
  propertyNames: ["type: object, propertyNames: { maxLength: $ }", 1, 2, "constraint-changed"],
  dependentSchemas: ["type: object, dependentSchemas: { b: { required: [$] } }", "x", "y", "constraint-changed"],
  allOf: ["allOf: [string, { maxLength: $ }]", 1, 2, "limits-changed"],
  anyOf: ["anyOf: [string, $]", "integer", "boolean", "type-changed"],
  oneOf: ["oneOf: [string, $]", "integer", "boolean", "type-changed"],
  not: ["type: string, not: { const: $ }", "x", "y", "constraint-changed"],
  if: ["if: $, then: false", "string", "boolean", "constraint-changed"],
  // oxlint-disable-next-line unicorn/no-thenable -- a JSON Schema keyword
  then: ["if: string, then: { maxLength: $ }", 1, 2, "constraint-changed"],
  else: ["if: string, else: $", "integer", "boolean", "constraint-changed"],
  required: ["type: object, properties: { b: string }, required: [$]", "", "b", "field-required"],
  dependentRequired: ["type: object, dependentRequired: { b: [$] }", "x", "y", "constraint-changed"],
  minProperties: ["type: object, minProperties: $", 1, 2, "constraint-changed"],
  maxProperties: ["type: object, maxProperties: $", 1, 2, "constraint-changed"],
  minItems: ["type: array, minItems: $", 1, 2, "limits-changed"],
  maxItems: ["type: array, maxItems: $", 1, 2, "limits-changed"],
  minContains: ["type: array, contains: string, minContains: $", 1, 2, "constraint-changed"],
  maxContains: ["type: array, contains: string, maxContains: $", 1, 2, "constraint-changed"],
  uniqueItems: ["type: array, uniqueItems: $", false, true, "limits-changed"],
  minLength: ["type: string, minLength: $", 1, 2, "limits-changed"],
  maxLength: ["type: string, maxLength: $", 1, 2, "limits-changed"],
  pattern: ["type: string, pattern: $", "x", "y", "limits-changed"],
  format: ["type: string, format: $", "date", "uri", "format-changed"],
  minimum: ["type: number, minimum: $", 1, 2, "limits-changed"],
  maximum: ["type: number, maximum: $", 1, 2, "limits-changed"],
  exclusiveMinimum: ["type: number, exclusiveMinimum: $", 1, 2, "limits-changed"],
  exclusiveMaximum: ["type: number, exclusiveMaximum: $", 1, 2, "limits-changed"],
  multipleOf: ["type: number, multipleOf: $", 1, 2, "limits-changed"],
  readOnly: ["type: string, readOnly: $", false, true, "read-only-changed"],
  writeOnly: ["type: string, writeOnly: $", false, true, "write-only-changed"],
  contentEncoding: ["type: string, contentEncoding: $", "base64", "base16", "content-encoding-changed"],
  contentMediaType: ["type: string, contentMediaType: $", "text/html", "text/csv", "content-media-type-changed"],
  contentSchema: ["type: string, contentSchema: { type: $ }", "object", "array", "content-schema-changed"],
  $comment: ['type: string, "\\u0024comment": $', "x", "y", IGNORED],
};

/** The keys of a message. Each is tested in every group that has it. */
const messageRows = {
  payload: ["payload: { a: $ }", "string", "boolean", "type-changed"],
  params: ["params: { a: $ }", "string", "boolean", "type-changed"],
  "params?": ["params?: { a: $ }", "string", "boolean", "type-changed"],
  result: ["result: { a: $ }", "string", "boolean", "type-changed"],
  persistence: ["persistence: $", "durable", "transient", "persistence-changed"],
  "projection.to": ["projection: { to: $ }", "first", "second", "projection-removed"],
  "projection.set.const": [
    "projection: { to: first, set: { a: { const: $ } } }",
    "x",
    "y",
    "projection-source-changed",
  ],
  "projection.drop": [
    "payload: { a: string }, projection: { to: first, drop: [$] }",
    "",
    "a",
    "projection-field-removed",
  ],
  "projection.manual": ["projection: { to: first, manual: $ }", false, true, IGNORED],
  scope: ["scope: $", "global", "thread", "scope-changed"],
  "wait.timeoutMs": ["wait: { timeoutMs: $, otherwise: 0 }", 2, 1, "wait-changed"],
  "wait.otherwise": ["wait: { timeoutMs: 1, otherwise: $ }", 1, 2, "wait-changed"],
  "withdrawnBy.message": ["withdrawnBy: { message: $, id: params.a }", "first", "second", "withdrawal-changed"],
  "withdrawnBy.id": ["withdrawnBy: { message: first, id: params.$ }", "a", "b", "withdrawal-changed"],
  "withdrawnBy.errorCode": ["withdrawnBy: { message: first, id: params.a, errorCode: $ }", 1, 2, "withdrawal-changed"],
  "cancelledBy.message": ["cancelledBy: { message: $, id: params.a }", "first", "second", "cancellation-changed"],
  "cancelledBy.id": ["cancelledBy: { message: first, id: params.$ }", "a", "b", "cancellation-changed"],
  description: ["description: $", "x", "y", IGNORED],
  experimental: ["experimental: $", false, true, "message-experimental"],
  deprecated: ["deprecated: $", false, true, "message-deprecated"],
  examples: ["examples: [$]", 1, 2, IGNORED],
  aliases: ["aliases: [$]", "x", "", "alias-removed"],
  tags: ["tags: [$]", "x", "y", IGNORED],
  catalog: ["catalog: $", "x", "y", "catalog-membership-changed"],
};

const request = "\nclientRequests: { m: { params: { a?: string } } }";
const notification = "\nserverNotifications: { n: { params: { a?: string }, scope: thread } }";

/** The other keys. A row that is ignored also covers every key below it. */
const topLevelRows = {
  format: ["format: $", "1", "1.0", IGNORED],
  name: ["name: $", "x", "y", IGNORED],
  version: ["version: $", 1, 2, IGNORED],
  description: ["description: $", "x", "y", IGNORED],
  "wire.jsonrpc": [`wire: { jsonrpc: $ }${request}`, true, false, "jsonrpc-changed"],
  "wire.envelope": [`wire: { envelope: { at: $ } }${request}`, "string", "integer", "type-changed"],
  "wire.optIn.request": [`wire: { optIn: { request: $, path: params.a } }${request}`, "m", "k", "opt-in-changed"],
  "wire.optIn.path": [`wire: { optIn: { request: m, path: params.$ } }${request}`, "a", "b", "opt-in-changed"],
  generate: [`generate: { experimental: $ }${request}`, true, false, IGNORED],
  consumers: ["consumers: [$]", "x", "y", IGNORED],
  context: [
    `context: { $ }\nscopes: { thread: params.a }\nevents: { e: { projection: n } }${notification}`,
    "a: string",
    "",
    "projection-field-removed",
  ],
  scopes: [`scopes: { thread: params.$ }${notification}`, "a", "b", "scope-changed"],
  tags: ["tags: { $: A class. }", "x", "y", IGNORED],
  "catalogs.frozen": ["catalogs: { v1: { frozen: $ } }", "todo", "x", IGNORED],
  compatibility: ["compatibility: { fail: [$] }", "old-client", "old-server", IGNORED],
  types: ["types: { T: $ }", "string", "boolean", "type-changed"],
  promises: [`promises: { p: { says: S., test: { file: $, name: t } } }${request}`, "x", "y", IGNORED],
  metrics: [`metrics: { $: { from: { message: m }, to: { response: m } } }${request}`, "x", "y", IGNORED],
  "history.where": ["history: { where: { type: $ } }", "x", "y", "history-changed"],
  "history.event": ["history: { event: $ }", "x", "y", "history-changed"],
};

/** Returns the dotted path of each key that has no keys below it. Names chosen by users add no segment. */
function listKeyPaths(schema) {
  if (typeof schema !== "object") return [];
  const ownPaths = Object.entries(schema.properties ?? {}).flatMap(([key, child]) => {
    const childPaths = listKeyPaths(child);
    return childPaths.length > 0 ? childPaths.map((path) => `${key}.${path}`) : [key];
  });
  return [...new Set([...ownPaths, ...listKeyPaths(schema.additionalProperties), ...listKeyPaths(schema.items)])];
}

const manual = readFileSync(new URL("../../docs/reference/compatibility.md", import.meta.url), "utf8");
const ignoredSection = manual.split("\n## ").find((section) => section.startsWith("What is ignored"));

function expectRow(key, [template, oldValue, newValue, code], createDefinition) {
  const [oldYaml, newYaml] = [oldValue, newValue].map((value) =>
    createDefinition(template.replace("$", String(value))),
  );
  expect(newYaml).not.toBe(oldYaml);
  const codes = diffYaml(oldYaml, newYaml).map((change) => change.code);
  if (code === IGNORED) {
    expect(codes).toEqual([]);
    expect(ignoredSection).toContain(`\`${key}\``);
  } else expect(codes).toContain(code);
}

describe("schema keywords", () => {
  test("each has a row", () => expect(Object.keys(keywordRows).toSorted()).toEqual(Object.keys(keywords).toSorted()));

  test.each(Object.entries(keywordRows))("%s", (keyword, row) => {
    const types = "types: { Text: string, Flag: boolean }";
    expectRow(keyword, row, (text) => `${types}\nclientRequests: { m: { params: { a?: { ${text} } } } }`);
  });
});

describe.each(messageGroupKeys)("keys of %s", (group) => {
  test.each(listKeyPaths(definitionSchema.properties[group]))("%s", (key) => {
    expect(Object.keys(messageRows)).toContain(key);
    const targets = "serverNotifications: { first: { params: { a?: string } }, second: {} }";
    const preamble = group === "events" ? targets : "scopes: { thread: params.a }";
    expectRow(key, messageRows[key], (text) => `${preamble}\n${group}: { m: { ${text} } }`);
  });
});

describe("other keys", () => {
  test("each has a row", () => {
    const ignoredKeys = Object.keys(topLevelRows).filter((key) => topLevelRows[key][3] === IGNORED);
    const sections = [...messageGroupKeys, ...ignoredKeys];
    const hasRow = (path) => path in topLevelRows || sections.some((section) => path.startsWith(`${section}.`));
    expect(listKeyPaths(definitionSchema).filter((path) => !hasRow(path))).toEqual([]);
  });

  test.each(Object.entries(topLevelRows))("%s", (key, row) => expectRow(key, row, (text) => text));
});

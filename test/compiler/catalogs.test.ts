import { expect, test } from "vitest";
import { computeCatalogDigest } from "../../src/catalogs/digest.js";
import { diffYaml, resolveYaml } from "../compatibility/support.js";
import { runCli, readFiles, createTempDirectory, writeFiles } from "../support/cli.js";
import { createDocument, getFindings, compileProgram } from "../support/definition.js";

const baseYaml = `
catalogs: { v1: {} }
scopes: { thread: params.threadId, turn: params.turnId }
types:
  Status: { enum: [busy, idle] }
  Tree: { fields: { size: { type: integer, minimum: 1 }, children: "Tree[]" } }
  Item: { tag: type, variants: { text: { text: string }, tree: { tree: Tree } } }
  Odd: { type: string, pattern: "^a", not: Status }
  Unused: string
events:
  began: { catalog: v1, payload: { at: number }, persistence: durable, projection: none }
serverNotifications:
  moved: { catalog: v1, params: { threadId: string, turnId: string, status: Status | null }, scope: thread }
  other: { params: { a: string }, scope: global }
clientRequests:
  read: { catalog: v1, aliases: [get, load], params: { odd?: Odd, all: boolean }, result: { item: Item } }
`;

const computeDigest = (yaml) => computeCatalogDigest(compileProgram(yaml), "v1");
const freezeCatalog = (value, yaml = baseYaml) => yaml.replace("v1: {}", `v1: { frozen: ${value} }`);

function editYaml(oldText, newText) {
  expect(baseYaml).toContain(oldText);
  return baseYaml.replaceAll(oldText, newText);
}

// Users store digests. If this fails, fix the code: the value may never change.
test("the digest is the same in every release", () =>
  expect(computeDigest(baseYaml)).toBe("c1-a9631812-8522208b318df5cf284095321e1eb1e1"));

test.each([
  ["Tree", "Branch"],
  ["[busy, idle]", "[idle, busy], description: What it does."],
  ["{ enum: [busy, idle] }", "{ oneOf: [{ const: idle }, { type: string, enum: [busy] }] }"],
  ["Status | null", "{ enum: [null, idle, busy] }"],
  ["text: { text: string }, tree: { tree: Tree }", "tree: { tree: Tree }, text: { text: string }"],
  ["threadId: string, turnId: string", "turnId: { type: string, deprecated: true }, threadId: Unused"],
  ['"Tree[]"', '{ type: array, items: { fields: { children: "Tree[]", size: { type: integer, minimum: 1 } } } }'],
  ["minimum: 1", "exclusiveMinimum: 0"],
  ["{ item: Item }", "{ type: object, properties: { item: Item }, required: [item], additionalProperties: true }"],
  ["{ odd?: Odd, all: boolean }", "{ allOf: [{ fields: { all: boolean } }, { fields: { odd?: Odd } }] }"],
  ["[get, load]", "[load, get], description: Reads., examples: [{ all: true }]"],
  ["{ a: string }", "{ b: number }"],
  ["Unused: string", "Unused: number"],
])("replacing %s with %s keeps the digest", (oldText, newText) =>
  expect(computeDigest(editYaml(oldText, newText))).toBe(computeDigest(baseYaml)),
);

test.each([
  ["[busy, idle]", "[busy, idle, gone]"],
  ["[busy, idle]", "[busy, idle], open: true"],
  ["{ enum: [busy, idle] }", "{ oneOf: [{ const: idle }, { const: busy, experimental: true }] }"],
  ["Status | null", "Status"],
  ["minimum: 1", "minimum: 2"],
  ["minimum: 1", "minimum: 1, default: 1"],
  ['"Tree[]"', '"Item[]"'],
  ["tag: type,", "tag: type, open: true,"],
  ["text: { text: string }", "text: { text: string, more?: string }"],
  ["text: { text: string }", "text: { fields: { text: string }, experimental: true }"],
  ["not: Status", "not: Unused"],
  ['"^a"', '"^b"'],
  ["odd?: Odd", "odd: Odd"],
  ["odd?: Odd", "odd?: { type: Odd, experimental: true }"],
  ["params: { odd", "params?: { odd"],
  ["{ item: Item }", "{ fields: { item: Item }, additionalProperties: false }"],
  ["[get, load]", "[get]"],
  ["read: {", "read: { experimental: true,"],
  ["read: {", "fetch: {"],
  ["other: {", "other: { catalog: v1,"],
  ["began: { catalog: v1,", "began: {"],
  ["scope: thread", "scope: turn"],
  ["thread: params.threadId", "thread: params.turnId"],
  ["durable", "transient"],
  ["types:", "wire: { jsonrpc: false }\ntypes:"],
])("replacing %s with %s changes the digest", (oldText, newText) => {
  expect(getFindings(freezeCatalog(computeDigest(baseYaml), editYaml(oldText, newText)))).toMatchObject([
    { code: "catalog-changed", line: 2 },
  ]);
});

test.each(["todo", "", '""'])("frozen: %s gives the digest to paste", (value) => {
  const [finding, ...others] = getFindings(freezeCatalog(value));
  expect([finding.code, others]).toEqual(["todo", []]);
  expect(getFindings(freezeCatalog(/c1-[\w-]+/.exec(finding.message)[0]))).toEqual([]);
});

test.each([
  [freezeCatalog(computeDigest(baseYaml), editYaml("other: {", "other: { catalog: v1,")), "added, removed or renamed"],
  [freezeCatalog(computeDigest(baseYaml), editYaml("minimum: 1", "minimum: 2")), "or a type they reach"],
  [freezeCatalog("c9-abc"), "unknown kind of digest"],
])("the finding says what kind of change it is: %#", (yaml, expected) =>
  expect(getFindings(yaml)[0].message).toContain(expected),
);

test("a misspelt type is not also a changed catalog", () => {
  const findings = getFindings(freezeCatalog(computeDigest(baseYaml), editYaml("item: Item", "item: Itme")));
  expect(findings.map(({ code }) => code)).toEqual(["unknown-type"]);
});

test("gen cannot make check pass, and impact and diff still run", async () => {
  const file = "protocol/protocol.yaml";
  const createFileText = (yaml) =>
    createDocument(`${freezeCatalog(computeDigest(baseYaml), yaml)}generate: { targets: [schema] }`).text;
  const cwd = createTempDirectory({ [file]: createFileText(baseYaml), "old.yaml": createFileText(baseYaml) });
  const getExitStatus = async (...args) => (await runCli(args, { cwd })).status;
  expect([await getExitStatus("gen"), await getExitStatus("check")]).toEqual([0, 0]);

  const changed = createFileText(editYaml("minimum: 1", "minimum: 2"));
  writeFiles(cwd, { [file]: changed });
  expect([await getExitStatus("gen"), await getExitStatus("impact", "moved")]).toEqual([0, 0]);
  const compared = await runCli(["diff", "old.yaml", "--format", "json"], { cwd });
  expect(JSON.parse(compared.stdout).changes).toMatchObject([{ path: expect.stringContaining("size") }]);
  const checked = await runCli(["check", "--format", "json"], { cwd });
  expect(checked.status).toBe(1);
  expect(JSON.parse(checked.stdout).findings).toMatchObject([{ code: "catalog-changed", severity: "error" }]);
  expect(readFiles(cwd)[file]).toBe(changed);
});

test.each(["Sum", "Sum | null"])(
  "a member of Sum that starts with %s has the same digest in any field order",
  (type) => {
    const [left, op] = [`left: { type: ${type}, description: The rest. }`, "op: { const: add }"];
    const declareSum = (fields) => `
    catalogs: { v1: {} }
    types:
      Sum: { oneOf: [{ fields: { ${fields.join(", ")} } }, { fields: { op: { const: one } } }] }
    clientNotifications:
      solve: { catalog: v1, params: { sum: Sum } }`;
    expect(computeDigest(declareSum([left, op]))).toBe(computeDigest(declareSum([op, left])));
    expect(computeDigest(declareSum([left, op]))).not.toBe(computeDigest(declareSum(["left: unknown", op])));
  },
);

test.each([
  ["serverNotifications", "scope: todo", "scope: global", "An edit to its scope changes the digest of catalog v1."],
  [
    "events",
    "persistence: todo",
    "persistence: durable",
    "An edit to its persistence changes the digest of catalog v1.",
  ],
  ["events", "projection: none", "projection: n", "An edit to its projection changes the digest of catalog v1."],
  ["serverRequests", "", "wait: block", "An edit to its wait changes the digest of catalog v1."],
  ["events", "", "aliases: [k]", "Also read under the name k."],
  [
    "clientRequests",
    "",
    "withdrawnBy: { message: c, id: params.id }",
    "Its withdrawnBy was absent and is c (params.id).",
  ],
])("%s: %j to %j changes the digest and is reported by diff", (group, oldKeys, newKeys, expected) => {
  const target = group === "events" ? "serverNotifications: { n: {} }" : "";
  const [oldYaml, newYaml] = [oldKeys, newKeys].map((keys) => `${target}\n${group}: { m: { catalog: v1, ${keys} } }`);
  expect(computeCatalogDigest(resolveYaml(newYaml), "v1")).not.toBe(computeCatalogDigest(resolveYaml(oldYaml), "v1"));
  expect(diffYaml(oldYaml, newYaml).map(({ text }) => text)).toEqual([expected]);
});

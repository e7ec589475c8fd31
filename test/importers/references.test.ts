import { execFileSync } from "node:child_process";
import { sep } from "node:path";
import { expect, test } from "vitest";
import { importSchemas } from "../../src/importers/import.js";
import { SourceDocument } from "../../src/source/document.js";
import { runCliInProcess } from "../support/cli-in-process.js";
import { createTempDirectory, writeFiles } from "../support/cli.js";
import {
  createBundle,
  createDocuments,
  createMessage,
  createObject,
  importProgram,
  isValidAs,
  createRef,
  string,
} from "./support.js";

const formatSchema = (schema) => (typeof schema === "string" ? schema : JSON.stringify(schema, null, 2));

/** Imports the first of these files, or those that are named. */
function importWithFiles(files, named = Object.keys(files).slice(0, 1)) {
  const read = (path) => {
    const schema = files[path.replaceAll(sep, "/")];
    return schema && new SourceDocument(path, formatSchema(schema));
  };
  return importSchemas(named.map(read), { read });
}

const common = { definitions: { Id: createRef("Text"), Text: string, Unused: string } };
const site = "https://example.com/schemas";

test.each([
  ["common.json", {}, "api/common.json", {}],
  ["../shared%20types/common.yaml", {}, "shared types/common.yaml", {}],
  ["./api/common.json", {}, "api/common.json", {}],
  ["common.json", { $id: "urn:example:main" }, "api/common.json", {}],
  ["/schemas/common", { $id: `${site}/main` }, "api/common.schema.json", {}],
  [`${site}/more/common.json`, { $id: `${site}/main.json` }, "api/more/common.json", {}],
  [`${site}/common.json`, {}, "api/common.json", { $id: `${site}/common.json` }],
])("%s with %j leads to %s, and only what is reached is imported", (reference, id, path, targetId) => {
  const main = { ...id, title: "Main", items: { $ref: `${reference}#/definitions/Id` } };
  const { definition, findings } = importWithFiles({ "api/main.json": main, [path]: { ...targetId, ...common } });
  expect(findings).toEqual([]);
  expect(definition.types).toEqual({ Main: { items: "Id" }, Id: "Text", Text: "string" });
});

test("files may refer to each other, whether one or both are inputs", () => {
  const files = { "a.json": { items: { $ref: "b.json" } }, "b.json": { items: { $ref: "a.json" } } };
  const types = { A: { items: "B" }, B: { items: "A" } };
  expect(importWithFiles(files, ["a.json", "b.json"]).definition.types).toEqual(types);
  expect(importWithFiles(files).definition.types).toEqual({ Root: { items: "B" }, B: { items: "Root" } });
});

test("an input file's type keeps its name in a conflict, unless it is a re-export", () => {
  const Id = { $ref: "common.json#/definitions/Id" };
  const files = { "main.json": { definitions: { Id, Text: { type: "integer" } } }, "common.json": common };
  expect(importWithFiles(files).definition.types).toEqual({ Id: "CommonText", CommonText: "string", Text: "integer" });
});

test("every dangling reference is reported at its position", () => {
  const references = ["b.json", "gone.json", "b.json#/nothing", "#nowhere", `${site}/b.json`, "/b.json"];
  const files = { "a.json": { allOf: references.map(($ref) => ({ $ref })) }, "b.json": { items: createRef("Lost") } };
  const { definition, findings } = importWithFiles(files);
  expect(definition).toBeUndefined();
  expect(findings.map(({ code, file, line, column }) => `${code} ${file}:${line}:${column}`)).toEqual(
    ["a.json:7:16", "a.json:10:16", "a.json:13:16", "a.json:16:16", "a.json:19:16", "b.json:3:14"].map(
      (location) => `dangling-reference ${location}`,
    ),
  );
});

test("a parse error is reported in the referenced file", () => {
  const { findings } = importWithFiles({ "a.json": { items: { $ref: "b.json" } }, "b.json": "{ [" });
  expect(findings).toMatchObject([{ file: "b.json", severity: "error" }]);
});

test.each([[createRef("Lost")], [{ oneOf: [createRef("Lost"), string] }], [{ not: createRef("Lost") }]])(
  "with dangling references allowed, %j rejects no value",
  (It) => {
    const { graph } = importProgram(createDocuments({ definitions: { It } }), { allowDangling: true });
    expect(["text", 1].map((value) => isValidAs(graph.getDeclaration("It"), value))).toEqual([true, true]);
  },
);

test("diff follows references on disk and at a revision", async () => {
  const main = createBundle({ ServerNotification: { oneOf: [createMessage("said", { $ref: "said.json" })] } });
  const cwd = createTempDirectory({
    "api/main.json": formatSchema(main),
    "api/said.json": formatSchema(createObject({ text: string })),
  });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd });
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "First");
  const diff = (...flags) => runCliInProcess(["diff", "HEAD:api/main.json", "api/main.json", ...flags], { cwd });

  writeFiles(cwd, { "api/said.json": formatSchema(createObject({ text: { type: "integer" } })) });
  expect(await diff()).toMatchObject({ status: 1, stdout: expect.stringContaining("text") });

  writeFiles(cwd, { "api/said.json": formatSchema(createObject({ text: createRef("Lost") })) });
  expect(await diff()).toMatchObject({ status: 2, stderr: expect.stringMatching(/said\.json:5:16 "#\/definitions/) });
  expect((await diff("--allow-dangling")).stdout).toContain("Leads nowhere in the new version.");
});

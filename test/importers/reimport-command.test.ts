import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dump, load } from "js-yaml";
import { expect, test } from "vitest";
import { importFiles } from "../../src/importers/import-files.js";
import { runCliInProcess } from "../support/cli-in-process.js";
import { readFiles, createTempDirectory, writeFiles } from "../support/cli.js";
import { createBundle, createMessage, createObject, string } from "./support.js";

const schemas = {
  "old.json": JSON.stringify(createBundle({ User: createObject({ id: string }) })),
  "new.json": JSON.stringify(createBundle({ User: createObject({ id: string }), Wish: string })),
};

async function createProject() {
  const cwd = createTempDirectory(schemas);
  const output = join(cwd, "p.yaml");
  const run = (schema) => importFiles({ schemas: [join(cwd, schema)], output });
  await run("old.json");
  return { cwd, output, run, text: `# Née à Zürich\n${readFileSync(output, "utf8")}` };
}

const toCrlf = (text) => text.replaceAll("\n", "\r\n");

test.each([
  ["CRLF", (text) => Buffer.from(toCrlf(text))],
  ["mixed line endings", (text) => Buffer.from(text.replace("\n", "\r\n"))],
  ["a byte-order mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${toCrlf(text)}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("a definition saved with %s stays that way", async (_, save) => {
  const { cwd, output, run, text } = await createProject();
  writeFiles(cwd, { "p.yaml": save(text) });
  await run("old.json");
  expect(readFileSync(output)).toEqual(save(text));
  await run("new.json");
  expect(readFileSync(output)).toEqual(save(text.replace("\nclientNotifications", "\n  Wish: string\n$&")));
});

test.each([
  ["Latin-1 text", (text) => ({ "p.yaml": Buffer.from(text, "latin1") }), "Save it as UTF-8"],
  ["a damaged record", () => ({ "p.yaml.imported": "{ <<<<<<<" }), "record of the last import, is damaged"],
])("%s stops the import before anything is written", async (_, files, expectedText) => {
  const { cwd, run, text } = await createProject();
  writeFiles(cwd, files(text));
  const before = readFiles(cwd);
  await expect(run("new.json")).rejects.toThrow(expectedText);
  expect(readFiles(cwd)).toEqual(before);
});

test.each([
  ["text", "added    types.Wish\n"],
  ["markdown", "- added `types.Wish`"],
])("the changes are printed as %s", async (format, expected) => {
  const { cwd } = await createProject();
  const { status, stdout } = await runCliInProcess(["import", "new.json", "-o", "p.yaml", "--format", format], { cwd });
  expect(stdout).toContain(expected);
  expect(status).toBe(0);
});

test("the changes are a member of the JSON report", async () => {
  const { cwd } = await createProject();
  const { stdout } = await runCliInProcess(["import", "new.json", "-o", "p.yaml", "--format", "json"], { cwd });
  expect(JSON.parse(stdout)).toEqual({ findings: [], changes: [{ kind: "added", path: ["types", "Wish"] }] });
});

test("a request is not reported as unlinked once it has a result, or when it is left out", async () => {
  const cwd = createTempDirectory({
    "s.json": JSON.stringify(createBundle({ ClientRequest: { oneOf: [createMessage("ask")] } })),
  });
  const codes = async (file, only?) => {
    const { findings } = await importFiles({ schemas: [join(cwd, "s.json")], output: join(cwd, file), only });
    return findings.map(({ code }) => code);
  };
  expect(await codes("only.yaml", ["ready"])).toEqual([]);
  expect(await codes("p.yaml")).toEqual(["import-unlinked"]);
  expect(await codes("p.yaml")).toEqual(["import-unlinked"]);
  writeFiles(cwd, { "p.yaml": readFiles(cwd)["p.yaml"].replace("ask: {}", "ask: { result: string }") });
  expect(await codes("p.yaml")).toEqual([]);
});

test("--open applies to later imports, until --no-open", async () => {
  const choice = { enum: ["a", "b"] };
  const shown = (fields) =>
    JSON.stringify(createBundle({ ServerNotification: { oneOf: [createMessage("shown", createObject(fields))] } }));
  const cwd = createTempDirectory({ "old.json": shown({ x: choice }), "new.json": shown({ x: choice, z: choice }) });
  const countOpenAfter = async (...args) => {
    await runCliInProcess(["import", ...args, "-o", "p.yaml"], { cwd });
    return readFiles(cwd)["p.yaml"].split("open: true").length - 1;
  };
  expect(await countOpenAfter("old.json", "--open")).toBe(1);
  expect(await countOpenAfter("new.json")).toBe(2);
  expect(await countOpenAfter("new.json", "--no-open")).toBe(0);
});

test("an ACP definition and record from before cancellation and lenient fields gain both, and keep their edits", async () => {
  const onError = { "x-deserialize-default-on-error": true };
  const $defs = {
    AskRequest: createObject(
      { pin: string, hint: { ...string, ...onError } },
      { "x-method": "ask", "x-side": "agent", required: ["pin"] },
    ),
    CancelNotification: createObject({ requestId: string }, { "x-method": "$/cancel_request", "x-side": "protocol" }),
  };
  const notifications = { "$/cancel_request": { params: "CancelNotification" } };
  const createDefinition = (pin) => ({
    format: 1,
    name: "acp",
    types: {
      AskRequest: { fields: { pin, "hint?": { type: "string", ...onError } } },
      CancelNotification: { fields: { requestId: "string" } },
    },
    clientRequests: { ask: { params: "AskRequest" } },
    clientNotifications: notifications,
    serverNotifications: notifications,
  });
  const pin = { type: "string", secret: true };
  const cwd = createTempDirectory({
    "schema.json": JSON.stringify({ $defs }),
    "p.yaml": dump(createDefinition(pin), { noRefs: true }),
    "p.yaml.imported": JSON.stringify({ open: false, ...createDefinition("string") }),
  });
  const { findings } = await importFiles({ schemas: [join(cwd, "schema.json")], output: join(cwd, "p.yaml") });
  expect(findings.map(({ code }) => code)).toEqual(["import-unlinked"]);
  expect(load(readFileSync(join(cwd, "p.yaml"), "utf8"))).toMatchObject({
    types: { AskRequest: { fields: { pin, "hint?": { type: "string", lenient: true } } } },
    clientRequests: { ask: { withdrawnBy: { message: "$/cancel_request", errorCode: -32800 } } },
  });
});

test("a secret that cannot be followed fails the import, and no file changes", async () => {
  const createSchema = (fields) => JSON.stringify(createBundle({ User: createObject(fields) }));
  const cwd = createTempDirectory({
    "old.json": createSchema({ pin: string }),
    "new.json": createSchema({ a: string, b: string }),
  });
  const output = join(cwd, "p.yaml");
  await importFiles({ schemas: [join(cwd, "old.json")], output });
  const edited = readFileSync(output, "utf8").replace("pin: string", "pin: { type: string, secret: true }");
  writeFiles(cwd, { "p.yaml": edited });
  const before = readFiles(cwd);
  const { status, stdout, stderr } = await runCliInProcess(["import", "new.json", "-o", "p.yaml"], { cwd });
  expect(stdout + stderr).toContain("secret-exposed");
  expect(status).toBe(1);
  expect(readFiles(cwd)).toEqual(before);
});

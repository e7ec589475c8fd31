import { expect, test } from "vitest";
import { runCliInProcess } from "../support/cli-in-process.js";
import { readFiles, createTempDirectory } from "../support/cli.js";
import { createBundle, createRef, string } from "./support.js";

const schema = JSON.stringify(createBundle({ Name: { ...string, description: "Née." } }), null, 2);
const output = "protocol/protocol.yaml";

test("import writes the definition, and changes nothing the second time", async () => {
  const cwd = createTempDirectory({ "schema.json": schema });
  const first = await runCliInProcess(["import", "schema.json"], { cwd });
  expect(first).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Wrote 1 message and 1 type to ${output}`),
  });
  const files = readFiles(cwd);
  expect(files[output]).toContain("Name: { type: string, description: Née. }");
  expect((await runCliInProcess(["import", "schema.json"], { cwd })).status).toBe(0);
  expect(readFiles(cwd)).toEqual(files);
});

test("a file saved as UTF-16 with CRLF gives the clean file's definition", async () => {
  const saved = Buffer.from(`\uFEFF${schema.replaceAll("\n", "\r\n")}`, "utf16le");
  const cwd = createTempDirectory({ "clean.json": schema, "my schema.json": saved });
  await runCliInProcess(["import", "clean.json", "-f", "clean.yaml"], { cwd });
  await runCliInProcess(["import", "my schema.json", "-o", "new directory/saved.yaml"], { cwd });
  const files = readFiles(cwd);
  expect(files["new directory/saved.yaml"]).toContain("Née.");
  expect(files["new directory/saved.yaml"]).toBe(files["clean.yaml"]);
});

test.each([
  [
    "an existing file that is not a definition",
    { "schema.json": schema, [output]: "name: mine\n" },
    2,
    "already exists",
  ],
  ["no file", {}, 2, "schema.json does not exist"],
  ["an empty file", { "schema.json": "" }, 2, "schema.json is empty"],
  ["other JSON", { "schema.json": '{ "name": "package" }' }, 2, "no messages to import in schema.json"],
  ["an empty union", { "schema.json": '{ "title": "EventMsg", "oneOf": [] }' }, 1, "an empty list"],
  ["a truncated file", { "schema.json": schema.slice(0, 200) }, 1, "[syntax]"],
  ["excessive nesting", { "schema.json": "[".repeat(100_000) }, 1, "[limit]"],
  [
    "a dangling reference",
    { "schema.json": JSON.stringify(createBundle({ A: createRef("B") })) },
    1,
    "--allow-dangling",
  ],
])("%s is reported, and nothing is written", async (_, files, expected, expectedText) => {
  const cwd = createTempDirectory(files);
  const { status, stdout, stderr } = await runCliInProcess(["import", "schema.json"], { cwd });
  expect(stdout + stderr).toContain(expectedText);
  expect(status).toBe(expected);
  expect(readFiles(cwd)).toEqual(files);
});

test("--allow-dangling imports a dangling reference as unknown", async () => {
  const cwd = createTempDirectory({ "schema.json": JSON.stringify(createBundle({ A: createRef("B") })) });
  expect((await runCliInProcess(["import", "schema.json", "--allow-dangling"], { cwd })).status).toBe(0);
  expect(readFiles(cwd)[output]).toContain("A: unknown");
});

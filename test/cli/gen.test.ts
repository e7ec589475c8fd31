import { readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readFiles, runCli, writeFiles } from "../support/cli.js";
import { getCodes, definition, definitionPath, createGeneratedProject, indexPath } from "./project.js";
import { manualDefinition, createProject, runForJson } from "./project.js";

const listDirectories = (cwd) => [
  ...new Set(Object.keys(readFiles(join(cwd, "generated"))).map((p) => p.split("/")[0])),
];

test("gen writes every target, and then only what changed", async () => {
  const cwd = await createGeneratedProject();
  expect(listDirectories(cwd)).toEqual([".definition.toml", "docs", "schema", "tests", "typescript"]);
  const { ino } = statSync(join(cwd, indexPath));
  expect(await runForJson(cwd, "gen", "--no-cache")).toEqual({ status: 0, findings: [], written: [], removed: [] });
  expect(statSync(join(cwd, indexPath)).ino).toBe(ino);
});

test("an invalid definition leaves the output as it was", async () => {
  const cwd = await createGeneratedProject();
  writeFiles(cwd, { [definitionPath]: definition.replace("persistence: transient", "") });
  const before = readFiles(cwd);
  const result = await runForJson(cwd, "gen");
  expect([result.status, getCodes(result)]).toEqual([1, ["error persistence-missing"]]);
  expect(readFiles(cwd)).toEqual(before);
});

test("the target tests implies typescript, and dropped targets are removed", async () => {
  const cwd = await createGeneratedProject();
  writeFiles(cwd, { [definitionPath]: `${definition}generate: { targets: [tests] }` });
  await runForJson(cwd, "gen");
  expect(listDirectories(cwd)).toEqual([".definition.toml", "tests", "typescript"]);
});

test("experimental: false leaves that surface out", async () => {
  const trial = `${definition}  onTrial: { experimental: true }\n`;
  const generateOutput = async (text) =>
    JSON.stringify(readFiles(join(await createGeneratedProject({ [definitionPath]: text }), "generated")));
  expect(await generateOutput(trial)).toContain("onTrial");
  expect(await generateOutput(`${trial}generate: { experimental: false }`)).not.toContain("onTrial");
});

test("the user's files and copies are kept, and the temporary files of a killed write are removed", async () => {
  const cwd = await createGeneratedProject();
  const text = readFileSync(join(cwd, indexPath), "utf8");
  const userFiles = { "generated/typescript/copy.ts": text, [`${indexPath}.1`]: text, "generated/docs/empty.md": "" };
  const temporaryFiles = { [`${indexPath}.1234567890`]: text.slice(0, 150), [`${indexPath}.987654321`]: "" };
  writeFiles(cwd, { ...userFiles, ...temporaryFiles });
  expect((await runForJson(cwd, "gen")).removed.toSorted()).toEqual(Object.keys(temporaryFiles));
  expect(readFiles(cwd)).toMatchObject(userFiles);
});

test.each([
  ["a file", { [indexPath]: "export const mine = 1;\n" }, indexPath],
  ["a directory for a file", { [`${indexPath}/a.txt`]: "mine" }, indexPath],
  ["a file for a directory", { "generated/typescript": "mine" }, "generated/typescript"],
  ["a file for out", { generated: "mine" }, "generated"],
])("%s at an output path stops all writing", async (_name, files, file) => {
  const cwd = createProject(files);
  const before = readFiles(cwd);
  expect(await runForJson(cwd, "gen")).toMatchObject({ status: 1, findings: [{ code: "not-generated", file }] });
  expect(readFiles(cwd)).toEqual(before);
});

test.each([
  ["generated/docs", "elsewhere"],
  [indexPath, "elsewhere/empty.ts"],
  [indexPath, "elsewhere/absent.ts"],
])("a link from %s to %s is rejected", async (link, target) => {
  const cwd = createProject({ "elsewhere/empty.ts": "", "generated/typescript/.gitkeep": "" });
  symlinkSync(join(cwd, target), join(cwd, link));
  expect(await runForJson(cwd, "gen")).toMatchObject({ status: 1, findings: [{ code: "not-generated", file: link }] });
  expect(readFiles(join(cwd, "elsewhere"))).toEqual({ "empty.ts": "" });
});

test("out itself may be a link", async () => {
  const cwd = createProject({ "elsewhere/.gitkeep": "" });
  symlinkSync(join(cwd, "elsewhere"), join(cwd, "generated"));
  expect((await runForJson(cwd, "gen")).written).toContain(indexPath);
  expect((await runForJson(cwd, "check")).status).toBe(0);
});

test("concurrent runs all succeed, and append each stub once", async () => {
  const files = { [definitionPath]: manualDefinition };
  const cwd = createProject(files);
  const results = await Promise.all([1, 2, 3].map(() => runCli(["gen"], { cwd })));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(readFiles(cwd)).toEqual(readFiles(await createGeneratedProject(files)));
});

test("stubs are appended after the user's bytes; gen warns of them and check fails", async () => {
  const own = "\uFEFF// mine\r\nexport const   kept = 1";
  const cwd = createProject({ [definitionPath]: manualDefinition, "src/projections.ts": own });
  expect(getCodes(await runForJson(cwd, "check"))).toContain("error stub-missing");
  const result = await runForJson(cwd, "gen");
  expect([result.status, getCodes(result)]).toEqual([0, ["warning stub-unimplemented"]]);
  const text = readFiles(cwd)["src/projections.ts"];
  expect(text.slice(0, own.length)).toBe(own);
  expect(text).not.toMatch(/[^\r]\n/);
  expect(getCodes(await runForJson(cwd, "check"))).toEqual(["error stub-unimplemented"]);
  await runForJson(cwd, "gen");
  expect(readFiles(cwd)["src/projections.ts"]).toBe(text);
});

test("a second definition cannot generate into the output directory of the first", async () => {
  const secondPath = "protocol/second.yaml";
  const cwd = await createGeneratedProject({ [secondPath]: `${definition}generate: { targets: [schema] }` });
  const before = readFiles(cwd);
  const message = `generated is already the output directory of ${definitionPath}.`;
  const findings = [{ code: "not-generated", file: secondPath, message, fix: expect.stringContaining("generate.out") }];
  expect(await runForJson(cwd, "gen", "-f", secondPath)).toMatchObject({ status: 1, findings });
  expect(readFiles(cwd)).toEqual(before);
  writeFiles(cwd, { [definitionPath]: `${definition}nonsense: 1` });
  expect(await runForJson(cwd, "gen", "-f", secondPath)).toMatchObject({ status: 1, findings });
});

test.each([
  ["is removed", (cwd) => rmSync(join(cwd, definitionPath))],
  ["sets another out", (cwd) => writeFiles(cwd, { [definitionPath]: `${definition}generate: { out: ../other }` })],
])("another definition takes over the output directory once the first %s", async (_name, release) => {
  const schemaOnly = `${definition}generate: { targets: [schema] }`;
  const cwd = await createGeneratedProject({ [definitionPath]: schemaOnly, "protocol/second.yaml": schemaOnly });
  release(cwd);
  expect(await runForJson(cwd, "gen", "-f", "protocol/second.yaml")).toMatchObject({ status: 0, findings: [] });
  writeFiles(cwd, { [definitionPath]: schemaOnly });
  expect((await runForJson(cwd, "gen")).findings[0].message).toContain("protocol/second.yaml");
});

test("the manual functions cannot be in a generated file", async () => {
  const cwd = createProject({ [definitionPath]: `${manualDefinition}generate: { projections: ../${indexPath} }` });
  expect(getCodes(await runForJson(cwd, "gen"))).toEqual(["error invalid-value"]);
});

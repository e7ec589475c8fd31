import { expect, test } from "vitest";
import { checkStubs } from "../../src/output/stubs.js";
import { compileProgram } from "../support/definition.js";
import { definition } from "./stubs-definition.js";

const checkFile = (text) =>
  checkStubs(compileProgram(definition), { file: "p.ts", text, generatedIndex: "./index.js" });
const getCodes = async (text) => (await checkFile(text)).findings.map(({ code, line }) => `${code}:${line}`);
const durable = "export const isTurnDoneDurable = () => true;\n";

test.each([
  ["export function projectTurnDone() { return []; }", []],
  ["export const projectTurnDone = () => [];", []],
  ["const mine = () => [];\nexport { mine as projectTurnDone };", []],
  ['export { projectTurnDone } from "./turns.js";', []],
  ['export * from "./turns.js";', []],
  ["export const { projectTurnDone } = make();", []],
  ["export const projectItem = () => [];\nexport const projectTurnDone = () => projectItem();", []],
  [
    "export const projectTurnDone = () => [];\nexport function projectOld() {}\nexport const projection = 1;",
    ["stub-orphaned:3"],
  ],
  ['export function projectTurnDone() { throw new Error("Not written yet"); }', ["stub-unimplemented:2"]],
  ["function projectTurnDone() {}", ["stub-missing:1"]],
  ["/* unfinished", ["syntax:2"]],
])("%j gives %j, and nothing is appended", async (text, expected) => {
  expect(await getCodes(durable + text)).toEqual(expected);
  expect((await checkFile(durable + text)).appended).toBeUndefined();
});

test("stubs are appended once, and then reported as unimplemented", async () => {
  const { findings, appended } = await checkFile(undefined);
  expect(findings.map(({ code }) => code)).toEqual(["stub-missing", "stub-missing"]);
  expect(await getCodes(appended)).toEqual(["stub-unimplemented:4", "stub-unimplemented:9"]);
  expect((await checkFile(appended)).appended).toBeUndefined();
});

test("a stub follows the file's line endings and imports, and starts on a line of its own", async () => {
  const { appended } = await checkFile(`import type { ManualProjections as M } from "./index.js";\r\n${durable}// end`);
  expect(appended).toMatch(/^\r\n\r\n.*\r\nexport const projectTurnDone: M\["projectTurnDone"\]/);
  expect(appended).not.toMatch(/import|[^\r]\n/);
});

import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { diff, formatReport, hasErrors } from "../../src/index.js";
import { runCli, createTempDirectory } from "../support/cli.js";
import { runGit } from "../support/git.js";
import { clientBreakYaml, createDefinition, file, originalYaml } from "./definitions.js";

const createServerBreakYaml = (extraYaml?) => createDefinition("string | null", "string", extraYaml);

function createProject(newYaml) {
  const directory = createTempDirectory({ "old.yaml": originalYaml, [file]: newYaml });
  runGit(directory, "init", "--quiet");
  return directory;
}

const runDiff = (newYaml, ...args) => runCli(["diff", "old.yaml", ...args], { cwd: createProject(newYaml) });

/** Runs `diff` in this process. */
function createReport(newYaml) {
  const originalDirectory = process.cwd();
  onTestFinished(() => process.chdir(originalDirectory));
  process.chdir(createProject(newYaml));
  return diff({ old: "old.yaml", file });
}

test.each([
  ["no change", originalYaml, [], 0],
  ["old clients", clientBreakYaml, [], 1],
  ["old servers", createServerBreakYaml(), [], 0],
  ["old servers, by flag", createServerBreakYaml(), ["--fail-on", "old-server"], 1],
  ["old servers, by setting", createServerBreakYaml("compatibility: { fail: [old-client, old-server] }"), [], 1],
  ["a misspelt pairing", originalYaml, ["--fail-on", "servers"], 2],
  ["a missing file", originalYaml, ["new.yaml"], 2],
])("the exit status for %s", async (_name, newYaml, args, status) => {
  expect(await runDiff(newYaml, ...args)).toMatchObject({ status });
});

test("every format shows the break", async () => {
  const report = await createReport(clientBreakYaml);
  const formats = ["json", "text", "markdown", "github"] as const;
  const outputs = await Promise.all(formats.map((format) => formatReport(report, format)));
  const [json, text, markdown, github] = outputs.map(stripVTControlCharacters);
  expect(JSON.parse(json)).toMatchObject({
    findings: [{ code: "breaking-change", severity: "error", file, line: 9 }],
    changes: [
      {
        path: "read.result.text",
        messages: ["read"],
        breaks: ["old-client"],
        witness: { message: "read", part: "result", value: { text: null }, validIn: "new" },
      },
    ],
  });
  expect(text).toMatch(/^Breaks old clients \(1\)\n[^]*\{"text":null\}/);
  expect(markdown).toMatch(/## Breaks old clients\n\n- `read.result.text`[^]*\{"text":null\}/);
  expect(github).toContain(`::error file=${file},line=9,`);
});

test("the printed approval lets the break pass, and is noted once it is unused", async () => {
  const [approval] = /^compatibility:[^]*?reason:/m.exec(await formatReport(await createReport(clientBreakYaml)));
  for (const [newYaml, expected] of [
    [clientBreakYaml, "Approved: Agreed."],
    [originalYaml, "[approval-unused]"],
  ]) {
    const report = await createReport(`${newYaml}${approval} Agreed.`);
    expect(hasErrors(report.findings)).toBe(false);
    expect(await formatReport(report)).toContain(expected);
  }
});

test("a definition whose format is in quotes gets a specific error", async () => {
  const cwd = createTempDirectory({ "a.yaml": 'format: "1"\nname: a\n' });
  const result = await runCli(["diff", "a.yaml", "a.yaml"], { cwd });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('1:10 "format" is a number, not text.') });
});

test("a dangling reference is rejected, or else undecided", async () => {
  const createMessageSchema = (method, params) => ({
    type: "object",
    properties: { method: { type: "string", enum: [method] }, params },
    required: ["method", "params"],
  });
  const oneOf = [createMessageSchema("lost", { $ref: "#/definitions/Gone" }), createMessageSchema("whole", true)];
  const cwd = createTempDirectory({ "a.json": JSON.stringify({ title: "ServerNotification", oneOf }) });
  const rejected = await runCli(["diff", "a.json", "a.json"], { cwd });
  expect(rejected).toMatchObject({ status: 2, stderr: expect.stringContaining("--allow-dangling") });
  const allowed = await runCli(["diff", "a.json", "a.json", "--allow-dangling", "--format", "json"], { cwd });
  expect(allowed.status).toBe(1);
  expect(JSON.parse(allowed.stdout).changes).toMatchObject([
    { path: "#/definitions/Gone", messages: ["lost"], breaks: ["old-client", "old-server"], undecided: true },
  ]);
});

import { expect, test } from "vitest";
import { createFindingAt } from "../../src/diagnostics/finding.js";
import { formatMarkdown } from "../../src/diagnostics/reporters/markdown.js";
import { runCli } from "../support/cli.js";
import { runGit } from "../support/git.js";
import { definition, definitionPath, createProject } from "./project.js";

const misspelledDefinition = `${definition}types:\n  Session: string\n  Holder: Sesion\n`;

async function runCheckInFormat(format, env = {}) {
  const cwd = createProject({ [definitionPath]: misspelledDefinition });
  runGit(cwd, "init");
  const result = await runCli(["check", "--format", format], { cwd, env });
  expect(result).toMatchObject({ status: 1, stderr: "" });
  return result.stdout;
}

test("text has the location, a code frame and the closest name", async () => {
  const text = await runCheckInFormat("text", { NO_COLOR: undefined, FORCE_COLOR: undefined, CI: "true" });
  expect(text).toMatch(/^protocol\/protocol.yaml:13:11 error .*\[unknown-type\]/);
  expect(text).toMatch(/> 13 \| {3}Holder: Sesion\n.*\^{6}\n/);
  expect(text).toContain('Did you mean "Session"?');
  expect(text).not.toContain("\x1b");
});

test("text is colored on request", async () => {
  expect(await runCheckInFormat("text", { NO_COLOR: undefined, FORCE_COLOR: "1" })).toContain("\x1b[31merror");
});

test("json", async () => {
  expect(JSON.parse(await runCheckInFormat("json")).findings).toMatchObject([
    { code: "unknown-type", severity: "error", file: definitionPath, line: 13, column: 11 },
  ]);
});

test("github", async () => {
  expect(await runCheckInFormat("github")).toMatch(
    /^::error file=protocol\/protocol.yaml,line=13,col=11,title=unknown-type::.+\n$/,
  );
});

test("sarif", async () => {
  const physicalLocation = { artifactLocation: { uri: definitionPath }, region: { startLine: 13, startColumn: 11 } };
  expect(JSON.parse(await runCheckInFormat("sarif"))).toMatchObject({
    version: "2.1.0",
    runs: [{ results: [{ ruleId: "unknown-type", level: "error", locations: [{ physicalLocation }] }] }],
  });
});

test("markdown", async () => {
  expect(await runCheckInFormat("markdown")).toContain(
    "- **error** `unknown-type` at `protocol/protocol.yaml:13:11`: ",
  );
});

test("markdown fits in a comment, and keeps errors before warnings", () => {
  const findings = Array.from({ length: 2000 }, (_, index) =>
    createFindingAt("unknown-type", { file: "a.yaml", line: index + 1, column: 1 }, "There is no such type.", {
      severity: index < 1999 ? "warning" : "error",
    }),
  );
  const text = formatMarkdown({ findings, summary: "" });
  const listed = text.match(/^- \*\*/gm).length;
  expect(text.length).toBeLessThan(33_000);
  expect(text).toContain("- **error** `unknown-type` at `a.yaml:2000:1`");
  expect(text).toContain(`- ${2000 - listed} more findings`);
});

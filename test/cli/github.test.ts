import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createFindingAt } from "../../src/diagnostics/finding.js";
import { formatSarif } from "../../src/diagnostics/reporters/sarif.js";
import { runCliInProcess } from "../support/cli-in-process.js";
import { createTempDirectory, writeFiles } from "../support/cli.js";
import { commitAll } from "../support/git.js";

const definitionPath = "packages/my api/protocol/protocol.yaml";
const createDefinition = (params) =>
  `format: 1\nname: api\nserverNotifications:\n  notice:\n    params: { ${params} }\n`;

/** A repository whose last commit makes a breaking change, and which has no generated files. */
function createRepository() {
  const root = createTempDirectory({ [definitionPath]: createDefinition("text: string") });
  commitAll(root);
  writeFiles(root, { [definitionPath]: createDefinition("text?: string"), "traces/a.jsonl": "not JSON\n" });
  commitAll(root);
  return { root, cwd: join(root, "packages/my api") };
}

test.each([
  [["check", "--against", "HEAD^"], definitionPath],
  [["diff", "HEAD^"], definitionPath],
  [["diff", "HEAD^", "HEAD"], definitionPath],
  [["diff", "HEAD^", `HEAD:${definitionPath}`], definitionPath],
  [["diff", "HEAD^", "HEAD:./protocol/protocol.yaml"], definitionPath],
  [["verify", "../../traces/a.jsonl"], "traces/a.jsonl"],
])("%j in a subdirectory gives paths from the repository root", async (args, expectedPath) => {
  const { cwd } = createRepository();
  const github = await runCliInProcess([...args, "--format", "github"], { cwd });
  expect(/file=([^,]*)/.exec(github.stdout)[1]).toBe(expectedPath);
  const sarif = await runCliInProcess([...args, "--format", "sarif"], { cwd });
  const [{ locations }] = JSON.parse(sarif.stdout).runs[0].results;
  expect(locations[0].physicalLocation.artifactLocation.uri).toBe(encodeURI(expectedPath));
});

test("breaks come before drift, and paths have no symbolic link", async () => {
  const { root } = createRepository();
  symlinkSync("packages/my api", join(root, "link"));
  const args = ["check", "-f", "link/protocol/protocol.yaml", "--against", "HEAD^", "--format", "github"];
  const { stdout } = await runCliInProcess(args, { cwd: root });
  const [first, ...rest] = stdout.trim().split("\n");
  expect(first).toMatch(/^::error file=packages\/my api\/protocol\/protocol.yaml,.*title=breaking-change::/);
  expect(rest.length).toBeGreaterThan(10);
  for (const line of rest) expect(line).toMatch(/^::error file=packages\/my api\/generated\/.*title=drift::/);
});

const createFinding = (line) =>
  createFindingAt("unknown-type", { file: "a.yaml", line, column: 3 }, "There is no type A.");
const getSarifRun = (findings) => JSON.parse(formatSarif({ findings, summary: "" })).runs[0];

test("SARIF has the properties that GitHub code scanning requires", () => {
  const { tool, results } = getSarifRun([createFinding(2), { ...createFinding(5), code: "my-promise", endColumn: 9 }]);
  const message = { text: expect.stringMatching(/\w/) };
  expect(tool.driver.rules).toEqual(
    ["unknown-type", "my-promise"].map((id) => ({
      id,
      shortDescription: message,
      fullDescription: message,
      help: message,
    })),
  );
  expect(results.map(({ locations }) => locations[0].physicalLocation.region)).toEqual([
    { startLine: 2, startColumn: 3, endLine: 2, endColumn: 4 },
    { startLine: 5, startColumn: 3, endLine: 5, endColumn: 9 },
  ]);
});

test("SARIF fingerprints are distinct, and do not change when lines move", () => {
  const getFingerprints = (lines) =>
    getSarifRun(lines.map(createFinding)).results.map((result) => result.partialFingerprints.primaryLocationLineHash);
  expect(new Set(getFingerprints([1, 2])).size).toBe(2);
  expect(getFingerprints([11, 12])).toEqual(getFingerprints([1, 2]));
});

import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { commands } from "../../src/cli/commands.js";
import { formatGenCommand } from "../../src/cli/options.js";
import { definitionSchema } from "../../src/compiler/structure.js";
import { runCli, readFiles, createTempDirectory, startCli, writeFiles } from "../support/cli.js";
import { runCliInProcess } from "../support/cli-in-process.js";
import { definition, definitionPath, createProject, runForJson } from "./project.js";

test.each(commands.map(({ usage }) => usage.split(" ")[0]))("%s --help has an example", async (name) => {
  const { status, stdout } = await runCliInProcess([name, "--help"], { cwd: createTempDirectory() });
  expect(status).toBe(0);
  expect(stdout).toContain(`Examples:\n  protocol ${name}`);
});

test.each([
  [[], "missing command"],
  [["gne"], "Did you mean gen?"],
  [["gen", "--fast"], "unknown option '--fast'"],
  [["gen", "extra"], "too many arguments"],
  [["import"], "missing required argument"],
  [["check", "-f", "absent.yaml"], "absent.yaml does not exist"],
  [["check", "-f", "protocol"], "protocol is a "],
])("%j cannot run", async (args, expected) => {
  const { status, stdout, stderr } = await runCliInProcess([...args, "--format", "json"], { cwd: createProject() });
  expect(status).toBe(2);
  expect(stderr).toContain(expected);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(JSON.parse(stdout)).toEqual({ findings: [], error: expect.stringContaining(expected) });
});

test("an unknown format lists the known ones", async () => {
  const { status, stderr } = await runCli(["check", "--format", "xml"], { cwd: createProject() });
  expect([status, stderr]).toEqual([2, expect.stringContaining("text, json, github, sarif, markdown")]);
});

test("the definition is found from a subdirectory, and paths are relative to it", async () => {
  const cwd = createProject({ "src/deep/a.txt": "" });
  expect((await runForJson(join(cwd, "src/deep"), "gen")).written).toContain("../../generated/typescript/index.ts");
});

test("-f may have spaces, and the fix for drift repeats it", async () => {
  const cwd = createTempDirectory({ "my api/p.yaml": definition });
  expect((await runForJson(cwd, "check", "-f", "my api/p.yaml")).findings[0].fix).toBe(
    "Run protocol gen -f 'my api/p.yaml'",
  );
  expect((await runForJson(cwd, "-f", "my api/p.yaml", "gen")).status).toBe(0);
  expect((await runForJson(cwd, "check", "-f", "my api/p.yaml")).status).toBe(0);
});

test("on Windows, the fix is quoted as cmd.exe needs it", () => {
  vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => void vi.restoreAllMocks());
  expect(formatGenCommand({ file: "C:\\my api\\p.yaml" })).toBe('protocol gen -f "C:\\my api\\p.yaml"');
});

test("a wildcard that the shell left is expanded", async () => {
  const line = '{"t":0,"from":"server","message":{"jsonrpc":"2.0","method":"notice","params":{}}}\n';
  const cwd = createProject({ "runs (1)/a.jsonl": line, "runs (1)/b.jsonl": line, "runs (1)/c.txt": line });
  const { findings } = await runForJson(cwd, "verify", "runs (1)/*.jsonl");
  expect(findings.map(({ file }) => file)).toEqual(["runs (1)/a.jsonl", "runs (1)/b.jsonl"]);
  expect(await runForJson(cwd, "import", "absent/*.json")).toMatchObject({ error: "absent/*.json does not exist." });
});

test("init writes a definition that passes gen and check, and never overwrites", async () => {
  const cwd = createTempDirectory();
  expect((await runCli(["init"], { cwd })).stdout).toMatch(/ajv[^]*vitest/);
  expect(await runForJson(cwd, "gen")).toMatchObject({ status: 0, findings: [] });
  expect(await runForJson(cwd, "check")).toEqual({ status: 0, findings: [] });

  const existingProject = createProject();
  expect(await runForJson(existingProject, "init")).toMatchObject({
    status: 2,
    error: expect.stringContaining("already exists"),
  });
  expect(readFiles(existingProject)).toEqual({ [definitionPath]: definition });
});

test("gen keeps the linked schema current, and leaves a file of the user's alone", async () => {
  const [cwd, schema] = [createTempDirectory(), "protocol/definition.schema"];
  await runCli(["init"], { cwd });
  const current = readFiles(cwd)[schema];
  expect(JSON.parse(current)).toEqual(definitionSchema);
  const readSchemaAfterGen = async () => (await runCliInProcess(["gen"], { cwd }), readFiles(cwd)[schema]);
  writeFiles(cwd, { [schema]: current.replace("persistence", "older") });
  expect(await readSchemaAfterGen()).toBe(current);
  rmSync(join(cwd, schema));
  expect(await readSchemaAfterGen()).toBe(current);
  writeFiles(cwd, { [schema]: "{}" });
  expect(await readSchemaAfterGen()).toBe("{}");
  rmSync(join(cwd, schema));
  writeFiles(cwd, { [definitionPath]: definition });
  expect(await readSchemaAfterGen()).toBeUndefined();
});

test.each([
  [{}, true],
  [{ NO_COLOR: "" }, true],
  [{ NO_COLOR: "1" }, false],
  [{ FORCE_COLOR: "0" }, false],
  [{ TERM: "dumb" }, false],
])("on a terminal with %j, color is %j", async (variables, expected) => {
  const cwd = createProject({
    [definitionPath]: `${definition}nonsense: 1`,
    "tty.cjs": "process.stdout.isTTY = true;",
  });
  const env = {
    NO_COLOR: undefined,
    FORCE_COLOR: undefined,
    TERM: "xterm",
    NODE_OPTIONS: "-r ./tty.cjs",
    ...variables,
  };
  const { stdout } = await runCli(["check"], { cwd, env });
  expect([stdout.includes("unknown-key"), stdout.includes("\x1b[")]).toEqual([true, expected]);
});

test("a closed pipe leaves the status as it would be", async () => {
  const child = startCli(["check"], { cwd: createProject() });
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [1, null]]);
});

test("a system error is named", async () => {
  const cwd = createProject({ [definitionPath]: `${definition}generate: { out: ${"x".repeat(300)} }` });
  expect(await runForJson(cwd, "gen")).toMatchObject({ status: 2, error: expect.stringContaining("name too long") });
});

// Root ignores permissions.
test.skipIf(process.getuid?.() === 0)("a read-only directory is named", async () => {
  const cwd = createProject();
  chmodSync(cwd, 0o555);
  const result = await runForJson(cwd, "gen").finally(() => chmodSync(cwd, 0o755));
  expect(result).toMatchObject({ status: 2, error: expect.stringMatching(/generated.*permission denied/) });
});

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { beforeAll, describe, expect, test } from "vitest";
import { definitionSchema } from "../../src/definition/structure.js";
import { root, writeFiles } from "../support/cli.js";
import { commitAll } from "../support/git.js";
import { output, projectWith, shell, sources } from "./install.js";
import { consumers, laterDefinition, libraryUse, published, server, userFiles } from "./samples.js";

describe.each(Object.keys(sources))("installed from %s", (source) => {
  let cwd;
  const run = (line, env?) => output(cwd, line, env);
  const read = (path) => readFileSync(join(cwd, path), "utf8");
  const json = (line) => JSON.parse(shell(cwd, `${line} --format json`).stdout);

  beforeAll(() => {
    cwd = projectWith(sources[source]());
    writeFiles(cwd, userFiles);
    for (const line of run("protocol init").match(/npm install .*/g)) run(line);
    run("protocol gen");
  });

  test("check and the generated tests pass, with the packages that init names", () => {
    expect(json("protocol check --no-cache")).toEqual({ findings: [] });
    expect(run("vitest run generated")).toMatch(/Tests +\d+ passed/);
  });

  test("it has its licence, changelog and schema, and nothing of the repository's", () => {
    const installed = "node_modules/protocol-compiler";
    expect(readdirSync(join(cwd, installed)).filter((name) => name !== "node_modules")).toEqual(
      "CHANGELOG.md LICENSE README.md bin dist docs examples package.json".split(" "),
    );
    expect(JSON.parse(run(`node -p "JSON.stringify(require('protocol-compiler/definition.schema.json'))"`))).toEqual(
      definitionSchema,
    );
    expect(read(`${installed}/CHANGELOG.md`)).toContain(`## ${run("protocol --version").trim()}`);
  });

  test("import follows the meta-schema, and gen makes every target, samples of patterns and stubs", () => {
    writeFiles(cwd, { "published.json": JSON.stringify(published) });
    run("protocol import published.json -o other/protocol.yaml --open");
    expect(run("protocol import published.json -o other/protocol.yaml")).toContain("up to date");
    const settings = `
events: { asked: { payload: {}, persistence: manual, projection: none } }
generate: { out: out, projections: manual.ts, validators: standalone, targets: [tests, schema, docs, rust, python] }`;
    writeFiles(cwd, { "other/protocol.yaml": read("other/protocol.yaml") + settings });
    run("protocol gen -f other/protocol.yaml");
    expect(json("protocol check -f other/protocol.yaml").findings).toMatchObject([{ code: "stub-unimplemented" }]);
    expect(shell(cwd, "protocol check -f other/protocol.yaml").stdout).toContain("| export const");
  });

  test("diff proves a break", () => {
    writeFiles(cwd, { "later.yaml": read("protocol/protocol.yaml").replace("text: string", "text?: string") });
    const { changes } = json("protocol diff protocol/protocol.yaml later.yaml");
    expect(changes).toMatchObject([{ breaks: ["old-client", "old-server"], witness: { validIn: "new" } }]);
  });

  test.each(Object.keys(consumers))("impact scans %s", (file) => {
    writeFiles(cwd, { [file]: consumers[file] });
    const { variants } = json(`protocol impact Stop --union Signal --scan ${file}`);
    expect(variants[0].sites).toMatchObject([{ file, status: "swallowed" }]);
  });

  test("verify reads what record wrote", () => {
    writeFiles(cwd, { "server.cjs": server });
    run("protocol record -o trace.jsonl -- node server.cjs");
    expect(json("protocol verify trace.jsonl --html trace.html").findings).toMatchObject([{ code: "schema" }]);
    expect(read("trace.html")).toContain("message/added");
  });

  test("gen --watch starts", () => {
    expect(run("node watch.cjs")).toContain("Watching for changes.");
  });

  test("the library entry and the generated code type-check, and the library runs", () => {
    writeFiles(cwd, { "use.mts": libraryUse });
    run("tsc --strict --module nodenext --types node --outDir built use.mts generated/typescript/index.ts");
    expect(run("node built/use.mjs")).toMatch(/^my-protocol\n.*up to date/);
  });

  test("the GitHub Actions example annotates a break, and reports the impact", () => {
    const workflow = load(readFileSync(join(root, "examples/github-actions/protocol.yml"), "utf8"));
    const [check, report] = workflow.jobs.check.steps.filter(({ name }) => name).map((step) => step.run);
    commitAll(cwd);
    writeFiles(cwd, { "protocol/protocol.yaml": laterDefinition(read("protocol/protocol.yaml")) });
    run("protocol gen");
    commitAll(cwd);
    expect(shell(cwd, check)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error .*breaking-change/m),
    });
    run(report, { GITHUB_STEP_SUMMARY: "summary.md" });
    expect(read("summary.md")).toMatch(/^#.*thread\\?_closed/m);
  });
});

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { runCli, readFiles, root, createTempDirectory, writeFiles } from "../support/cli.js";
import { runGit } from "../support/git.js";

const starter = readFileSync(join(root, "templates/init/protocol.yaml"), "utf8");
const tool = (name) => join(import.meta.dirname, "node_modules", name);
const imported = (name) => JSON.stringify(import.meta.resolve(name));

const settings = {
  ".prettierrc.json": '{ "singleQuote": true, "useTabs": true, "semi": false }',
  ".oxlintrc.json": '{ "categories": { "correctness": "error", "suspicious": "error" } }',
  "biome.json": "{}",
  "eslint.config.mjs": `
    import js from ${imported("@eslint/js")};
    import ts from ${imported("typescript-eslint")};
    export default [js.configs.recommended, ...ts.configs.recommended, ...ts.configs.stylistic];`,
};

let cwd;
beforeAll(async () => {
  cwd = createTempDirectory({
    ...settings,
    "p.yaml": `${starter}generate: { out: out/ours, validators: standalone }\n`,
  });
  // Or the tools would apply this repository's .gitignore.
  runGit(cwd, "init");
  expect((await runCli(["gen", "-f", "p.yaml"], { cwd })).status).toBe(0);
});

test.each([
  ["Prettier", join(root, "node_modules/prettier/bin/prettier.cjs"), ["--check"], ["--write"]],
  ["ESLint", tool("eslint/bin/eslint.js"), ["--max-warnings=0"], ["--fix"]],
  ["Biome", tool("@biomejs/biome/bin/biome"), ["ci", "--error-on-warnings"], ["check", "--write", "--unsafe"]],
  ["oxlint", join(root, "node_modules/oxlint/bin/oxlint"), ["--deny-warnings"], ["--fix"]],
])("%s neither reports nor rewrites the output", (_name, program, checking, fixing) => {
  const out = join(cwd, "out");
  const run = (args) => spawnSync(process.execPath, [program, ...args, "out"], { cwd, encoding: "utf8" });
  writeFiles(out, { "theirs.ts": "const   unused = 1;;\n" });
  const { status, stdout, stderr } = run(checking);
  expect(status).toBe(1);
  expect(stdout + stderr).toContain("theirs.ts");
  expect(stdout + stderr).not.toMatch(/ours[\\/]/);

  const before = readFiles(out);
  run(fixing);
  expect(readFiles(out)).toEqual({ ...before, "theirs.ts": expect.any(String) });
});

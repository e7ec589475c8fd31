import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root, writeFiles } from "./support/cli.js";

/** Runs the rules of `npm run layers` on `files`. They are outside the repository, since oxlint skips ignored paths. */
function checkLayers(files) {
  const cwd = mkdtempSync(join(tmpdir(), "layers-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFiles(cwd, files);
  const args = ["--config", join(root, "scripts/layers.oxlint.ts"), "--format", "json", "."];
  const { status, stdout } = spawnSync(process.execPath, [join(root, "node_modules/oxlint/bin/oxlint"), ...args], {
    cwd,
  });
  return { status, ...JSON.parse(stdout) };
}

test("imports of lower layers pass", () => {
  const result = checkLayers({
    "src/cli/a.ts": 'import "../output/a.js"; import "node:fs"; import text from "../../templates/init/a.yaml?raw";',
    "src/generators/a.ts": 'import "../ir/a.js"; export const code = `import "node:fs"; process.exit()`;',
  });
  expect(result).toMatchObject({ status: 0, diagnostics: [], number_of_files: 2 });
});

test("each kind of forbidden import fails", () => {
  const cases = [
    ["src/ir/up.ts", 'import type { A } from "../cli/a.js";', "src/ir may import only lower layers"],
    ["src/output/lazy.ts", 'await import("../cli/a.js");', "src/output may import only lower layers"],
    ["src/cli/own-output.ts", 'export * from "../../generated/typescript/index.js";', "not part of src/"],
    ["src/cli/template.ts", 'import { a } from "../../templates/tests/a.js";', "only copied"],
    ["src/generators/docs/reads.ts", 'import "node:fs";', "no I/O"],
    ["src/generators/indirect.ts", 'import "../source/text.js";', "no I/O"],
    ["src/generators/prints.ts", "process.stdout.write(a);", "process"],
    ["src/utilities/a.ts", 'import "../ir/a.js";', "Add this file's directory"],
    ["templates/tests/a.ts", 'import "../../src/json-schema/json.js";', "self-contained"],
    ["src/ir/first.ts", 'import { b } from "./second.js"; export const a = b;', "cycle"],
    ["src/ir/second.ts", 'import { a } from "./first.js"; export const b = a;', "cycle"],
  ];
  const { status, diagnostics } = checkLayers(Object.fromEntries(cases));
  expect(status).toBe(1);
  for (const [file, , expected] of cases) {
    const messages = diagnostics
      .filter(({ filename }) => filename === file)
      .map(({ message, help }) => `${message} ${help}`);
    expect(messages.join("\n"), file).toContain(expected);
  }
});

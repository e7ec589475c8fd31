import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { runCli, root, createTempDirectory, writeFiles } from "./cli.js";
import { createDocument } from "./definition.js";

const strictestOptions = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noPropertyAccessFromIndexSignature: true,
  noImplicitReturns: true,
  noFallthroughCasesInSwitch: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  verbatimModuleSyntax: true,
  erasableSyntaxOnly: true,
  skipLibCheck: true,
  noEmit: true,
  target: "es2020",
  types: [],
};

/** Returns the output of tsc for every TypeScript file in `dir`, which is empty if there is no error. */
export function runTypeChecker(dir: string, compilerOptions: object = { module: "nodenext" }): string {
  writeFiles(dir, {
    "tsconfig.json": JSON.stringify({ compilerOptions: { ...strictestOptions, ...compilerOptions } }),
  });
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const { stdout, stderr } = spawnSync(process.execPath, [tsc, "-p", "."], { cwd: dir, encoding: "utf8" });
  return stdout + stderr;
}

/** Runs Vitest in `dir`, and returns its exit status and its report. */
export function runVitest(dir: string, flags = ["--no-isolate", "--maxWorkers=1"]) {
  const args = ["run", "--reporter=json", "--outputFile=report.json", ...flags];
  const { status } = spawnSync(process.execPath, [join(root, "node_modules/vitest/vitest.mjs"), ...args], { cwd: dir });
  const report = JSON.parse(readFileSync(join(dir, "report.json"), "utf8"));
  rmSync(join(dir, "report.json"));
  return { status, report };
}

/** Creates a project, runs `gen` on the definition `yaml`, and imports the generated TypeScript. */
export async function generateProject(yaml: string, files: Record<string, string> = {}) {
  const dir = createTempDirectory({ "protocol/protocol.yaml": createDocument(yaml).text, ...files });
  const { status, stdout, stderr } = await runCli(["gen"], { cwd: dir });
  if (status !== 0) throw new Error(stdout + stderr);
  const module = await import(join(dir, "generated/typescript/index.ts"));
  return { dir, module, typecheck: (compilerOptions?: object) => runTypeChecker(dir, compilerOptions) };
}

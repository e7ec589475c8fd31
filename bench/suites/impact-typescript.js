import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { runNode, runBenchmark } from "../benchmark.js";
import { createTempDirectory, runCli, root } from "../workspace.js";

const range = (length) => Array.from({ length }, (_, index) => index);

/** Writes 300 modules, of which every tenth has a switch on a union of 40 variants. */
function writeSampleProject() {
  const cwd = createTempDirectory();
  const write = (file, text) => writeFileSync(join(cwd, file), text);
  mkdirSync(join(cwd, "src"));
  write("tsconfig.json", JSON.stringify({ compilerOptions: { strict: true, module: "preserve" }, include: ["src"] }));
  write(
    "src/update.ts",
    `export type Update =\n${range(40)
      .map((n) => `  | { type: "m${n}"; field${n}: string }`)
      .join("\n")};\n`,
  );
  const helper = (n) => `
export function total${n}(rows: Row[], state: Row["state"]): number {
  const kept = rows.filter((row) => row.state === state && row.size > ${n});
  if (kept.length === 0) return 0;
  switch (state) {
    case "open":
      return kept.reduce((sum, row) => sum + row.size, 0);
    case "closed":
      return kept.length;
  }
}`;
  const consumer = `
import type { Update } from "./update.js";
export function show(update: Update): void {
  switch (update.type) {
${range(8)
  .map((n) => `    case "m${n}":\n      return console.log(update.field${n});`)
  .join("\n")}
  }
}`;
  for (const n of range(300)) {
    const row = `interface Row { state: "open" | "closed"; size: number }`;
    write(`src/module${n}.ts`, [n % 10 === 0 ? consumer : "", row, ...range(12).map(helper)].join("\n"));
  }
  return cwd;
}

/** BENCH_PROJECT and BENCH_UNION name a real project, with its tsconfig at the top and its code in src. */
export default async function () {
  const eslint = join(root, "bench/node_modules/eslint/bin/eslint.js");
  const { BENCH_PROJECT, BENCH_UNION = "Update" } = process.env;
  const project = BENCH_PROJECT ? resolve(BENCH_PROJECT) : writeSampleProject();
  const cwd = createTempDirectory();
  const config = join(cwd, "eslint.config.cjs");
  const competitor = createRequire(join(dirname(eslint), "..", "..")).resolve("typescript-eslint");
  writeFileSync(
    config,
    `const { parser, plugin } = require(${JSON.stringify(competitor)});
module.exports = [{
  files: ["**/*.{ts,tsx}"],
  languageOptions: { parser, parserOptions: { project: true, tsconfigRootDir: ${JSON.stringify(project)} } },
  plugins: { ts: plugin },
  rules: { "ts/switch-exhaustiveness-check": "warn" },
}];`,
  );
  const impact = ["impact", "added", "--union", BENCH_UNION, "--scan", join(project, "src"), "--format", "json"];
  await runBenchmark(`Switches in ${BENCH_PROJECT ?? "a generated TypeScript project"}`, [
    {
      name: "switch-exhaustiveness-check",
      run: () => runNode([eslint, "--no-inline-config", "-c", config, "src"], { cwd: project }),
    },
    { name: "protocol impact", run: () => runCli(cwd, impact), target: 0.5 },
  ]);
}

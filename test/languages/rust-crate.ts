import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { compileDocument } from "../../src/compiler/compile.js";
import { getCrateName } from "../../src/generators/rust/names.js";
import { SourceDocument } from "../../src/source/document.js";
import { runCli, root, createTempDirectory, writeFiles } from "../support/cli.js";

/** All crates share one target directory, so that serde is built once. */
const env = {
  ...process.env,
  CARGO_TARGET_DIR: join(root, ".scratch/cargo"),
  CARGO_PROFILE_DEV_DEBUG: "false",
  CARGO_INCREMENTAL: "0",
};

/** Generates and lints the crate for `definition`. `examples` names the files in ./rust that become its examples. */
export async function generateCrate(definition: string, examples: string[] = [], targets = "rust") {
  const text = `${definition.replace(/^generate:.*\n(?: .*\n)*/m, "")}\ngenerate: { targets: [${targets}] }\n`;
  const directory = createTempDirectory({ "protocol/protocol.yaml": text });
  const generated = await runCli(["gen"], { cwd: directory });
  expect(generated.status, generated.stdout + generated.stderr).toBe(0);
  const program = compileDocument(new SourceDocument("protocol.yaml", text)).program;
  const cwd = join(directory, "generated/rust");
  const libraryName = getCrateName(program).replaceAll("-", "_");

  function runCargo(args: string[], input?: string): string {
    const { status, stdout, stderr, error } = spawnSync("cargo", args, { cwd, env, input, maxBuffer: 2 ** 28 });
    if (status !== 0) throw error ?? new Error(`cargo ${args.join(" ")}\n${`${stderr}${stdout}`.slice(-20_000)}`);
    return String(stdout);
  }

  runCargo(["fmt", "--check"]);
  runCargo(["clippy", "--quiet", "--all-targets", "--message-format=short", "--", "-D", "warnings"]);
  for (const example of examples) {
    const source = readFileSync(join(import.meta.dirname, "rust", `${example}.rs`), "utf8");
    writeFiles(cwd, { [`examples/${example}.rs`]: source.replace(/\bprotocol::/g, `${libraryName}::`) });
  }
  return {
    directory,
    program,
    /** Returns the number of tests that passed in the library, the generated tests and the documentation. */
    runTests: () =>
      Array.from(runCargo(["test", "--quiet"]).matchAll(/ok\. (\d+) passed/g), ([, count]) => Number(count)),
    buildExample(example: string): string {
      runCargo(["build", "--quiet", "--example", example]);
      return join(env.CARGO_TARGET_DIR, "debug/examples", example);
    },
    /** Returns the output of echo.rs for each of `lines`. */
    runEcho: (lines: string[], ...args: string[]): string[] =>
      runCargo(["run", "--quiet", "--example", "echo", "--", ...args], lines.join("\n"))
        .trimEnd()
        .split("\n"),
  };
}

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { load } from "js-yaml";
import { generate } from "../../src/output/generate.js";
import { createTempDirectory, root, writeFiles } from "../support/cli.js";

/** The directory of the Python files that the tests run. */
export const fixtureDirectory = join(root, "test/languages/python");
const interpreter = join(root, ".venv/bin/python");

/** A value as JSON text, and the decoder or type of the package `module` to decode it with. */
interface RoundTripCase {
  module: string;
  decoder?: string;
  type?: string;
  json: string;
}

/** Generates a package from each definition, named by its key. Returns functions that run Python's tools on all of them. */
export async function generatePackages(definitions: Record<string, string>, extraFiles: Record<string, string> = {}) {
  if (!existsSync(interpreter)) throw new Error(`${interpreter} does not exist. Run scripts/install-python-tools.sh.`);
  const directory = createTempDirectory(extraFiles);
  const findings: string[] = [];
  const packageDirectories: string[] = [];
  for (const [name, text] of Object.entries(definitions)) {
    const file = `projects/${name}/protocol/protocol.yaml`;
    const definition = { ...(load(text) as object), name, generate: { targets: ["python"] } };
    writeFiles(directory, { [file]: JSON.stringify(definition, null, 1) });
    const report = await generate({ file: join(directory, file), cache: false });
    findings.push(...report.findings.map(({ code, message }) => `${name}: ${code}: ${message}`));
    packageDirectories.push(join(directory, "projects", name, "generated/python"));
  }
  const baseEnvironment = {
    ...process.env,
    PYTHONPATH: packageDirectories.join(delimiter),
    PYTHONDONTWRITEBYTECODE: "1",
    NO_COLOR: "1",
  };

  /** Returns the standard output of the interpreter. Throws its output if it fails. */
  function runPython(args: string[], input?: string, extraEnvironment: object = {}): string {
    const env = { ...baseEnvironment, ...extraEnvironment };
    const options = { cwd: directory, env, input, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
    const { status, stdout, stderr } = spawnSync(interpreter, args, options);
    if (status === 0) return stdout;
    throw new Error(`${args.slice(0, 2).join(" ")} failed:\n${stdout.replace(/^PASSED .*\n/gm, "")}${stderr}`);
  }

  const paths = [...packageDirectories, ...Object.keys(extraFiles)];
  const ruffOptions = ["--no-cache", "--no-respect-gitignore", "--output-format=concise", "--target-version=py315"];
  const pytestOptions = ["-q", "-rfEp", "--tb=line", "--maxfail=10", "-Werror", "-c/dev/null", "--rootdir=."];
  return {
    directory,
    findings,
    runPython,
    runRuff: () => runPython(["-m", "ruff", "check", ...ruffOptions, ...paths]),
    // mypy treats a package on PYTHONPATH as installed, and suppresses its errors.
    runMypy: () => runPython(["-m", "mypy", "--strict", "--python-version=3.15", ...paths], "", { PYTHONPATH: "" }),
    /** Returns the ids of the tests that passed. Throws if one failed. */
    runPytest: () => runPython(["-m", "pytest", ...pytestOptions, ...paths]).match(/(?<=^PASSED ).*/gm) ?? [],
    /** Returns the JSON text that each case is encoded as after decoding, or null if it is not decoded. */
    roundTrip: (cases: RoundTripCase[]): (string | null)[] =>
      JSON.parse(runPython([join(fixtureDirectory, "round_trip.py")], JSON.stringify(cases))),
  };
}

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { compareWithQuicktype } from "../quicktype.js";
import { runBenchmark } from "../benchmark.js";
import { removePaths, root } from "../workspace.js";

export const missingRequirement =
  !existsSync(join(root, ".venv")) && "the tools that scripts/install-python-tools.sh installs";

const runPython = (cwd, ...args) => String(execFileSync(join(root, ".venv/bin/python"), args, { cwd }));

function createImportCase(name, cwd, statement, before) {
  const script = `from time import process_time as now\nstart = now()\n${statement}\nprint((now() - start) * 1000)`;
  return { name, before, run: () => ({ ms: Number(runPython(cwd, "-B", "-c", script)) }) };
}

export default async function () {
  const cwd = await compareWithQuicktype("python", "py");
  const name = "codex_app_server_protocol";
  const directory = join(cwd, "generated/python");
  const dropBytecode = () =>
    removePaths(cwd, ...[name, `${name}/runtime`].map((path) => `generated/python/${path}/__pycache__`));
  await runBenchmark("CPU time to import every type of Codex 0.154.0, which should take under 500 ms", [
    createImportCase("pydantic alone", directory, "from pydantic import BaseModel, Field, TypeAdapter"),
    createImportCase("the package", directory, `from ${name} import *`, () =>
      runPython(directory, "-m", "compileall", "-q", name),
    ),
    createImportCase("the package, with no bytecode", directory, `from ${name} import *`, dropBytecode),
  ]);
}

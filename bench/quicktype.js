import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { runNode, runBenchmark } from "./benchmark.js";
import { createImportedProject, runCli, removePaths, root, writeRootedSchema } from "./workspace.js";

/** Compares `gen` for `target` with quicktype, and returns the project's directory. */
export async function compareWithQuicktype(target, extension) {
  const cwd = createImportedProject();
  appendFileSync(join(cwd, "protocol/protocol.yaml"), `\ngenerate: { targets: [${target}] }\n`);
  const quicktype = [
    join(root, "bench/node_modules/quicktype/dist/index.js"),
    "--src-lang",
    "schema",
    writeRootedSchema(),
  ];
  const cases = [
    { name: "quicktype", run: () => runNode([...quicktype, "-o", join(cwd, `quicktype.${extension}`)]) },
    {
      name: "gen, no cache",
      target: 0.33,
      before: () => removePaths(cwd, "generated", "cache"),
      run: () => runCli(cwd, ["gen"]),
    },
  ];
  await runBenchmark(`Codex 0.154.0, target ${target}`, cases, 5);
  return cwd;
}

import { runNode, runBenchmark } from "../benchmark.js";
import { createTempDirectory, runCli, removePaths } from "../workspace.js";

export default async function () {
  const cwd = createTempDirectory();
  const clear = () => removePaths(cwd, "protocol");
  const cases = [
    { name: "node -e 0", run: () => runNode(["-e", "0"]) },
    { name: "--help", target: 2, run: () => runCli(cwd, ["--help"]) },
    { name: "init", before: clear, run: () => runCli(cwd, ["init"]) },
  ];
  await runBenchmark("Starting", cases, 31);
}

import { createCommandCases, toCaseList } from "../commands.js";
import { runBenchmark } from "../benchmark.js";
import { getCodexProtocol } from "../protocols.js";
import { createTempDirectory, createJson2tsCases, runCli, removePaths } from "../workspace.js";

const targets = {
  import: 0.4,
  "gen, no cache": 1,
  "gen, no cache, own Prettier settings": 1,
  "check, no cache": 1,
  "gen, one message edited": 0.3,
  "gen --watch, save to written": 0.1,
  "check, nothing changed": 0.1,
  diff: 0.25,
};

export default async function () {
  const sampleProtocol = getCodexProtocol();
  const cwd = createTempDirectory();
  const importAgain = {
    name: "import, over 0.124.0",
    before() {
      removePaths(cwd, "protocol");
      runCli(cwd, ["import", sampleProtocol.earlier]);
    },
    run: () => runCli(cwd, ["import", sampleProtocol.schema]),
  };
  await runBenchmark("Codex 0.154.0, and 0.124.0 for diff", [
    ...createJson2tsCases(),
    ...toCaseList(createCommandCases(sampleProtocol), targets),
    importAgain,
  ]);
}

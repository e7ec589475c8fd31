import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { runBenchmark } from "../benchmark.js";
import { createTempDirectory, createJson2tsCases, runCli } from "../workspace.js";

const tree = process.env.PROTOCOL_CODEX_RS;
export const missingRequirement =
  !(tree && existsSync(tree)) && "PROTOCOL_CODEX_RS, the codex-rs directory of a Codex checkout";

export default async function () {
  const cwd = createTempDirectory();
  const impact = (union) => ({
    name: `protocol impact, ${union}`,
    target: 1.5,
    run() {
      const result = runCli(cwd, ["impact", "Notice", "--union", union, "--scan", resolve(tree), "--format", "json"]);
      if (!JSON.parse(result.stdout).variants.some(({ sites }) => sites.length > 0)) throw new Error("No sites found.");
      return result;
    },
  });
  await runBenchmark("A new variant in Codex's Rust", [
    ...createJson2tsCases(),
    impact("ServerNotification"),
    impact("EventMsg"),
  ]);
}

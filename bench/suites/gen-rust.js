import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareWithQuicktype } from "../quicktype.js";
import { runBenchmark } from "../benchmark.js";
import { readCodexTraffic, root } from "../workspace.js";

export const missingRequirement = spawnSync("cargo", ["--version"]).status !== 0 && "cargo";

export default async function () {
  const cwd = await compareWithQuicktype("rust", "rs");
  const [crate, target, lines] = [join(cwd, "generated/rust"), join(root, ".scratch/cargo"), join(cwd, "lines.jsonl")];
  const sent = readCodexTraffic().filter(
    ({ from, message }) => from === "server" && message.method && !("id" in message),
  );
  writeFileSync(lines, sent.map(({ message }) => JSON.stringify(message)).join("\n"));
  cpSync(join(root, "bench/rust"), join(crate, "examples"), { recursive: true });
  execFileSync("cargo", ["build", "--quiet", "--release", "--examples", "--target-dir", target], { cwd: crate });
  const into = (type) => () => ({ ms: Number(execFileSync(join(target, "release/examples/decode"), [type, lines])) });
  await runBenchmark(`Decoding ${sent.length} recorded notifications 100 times in Rust`, [
    { name: "serde_json::Value", run: into("value") },
    { name: "the generated types", target: 1, run: into("typed") },
  ]);
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { runBenchmark } from "../benchmark.js";
import { readCodexTraffic, createTempDirectory, createImportedProject, root } from "../workspace.js";

const echo = ["-e", "process.stdin.pipe(process.stdout)"];
const targetMs = 1;

/** Returns the milliseconds per message, two per round trip. The first trip includes startup and is not timed. */
async function runRoundTrips(args, cwd, lines) {
  const child = spawn(process.execPath, args, { cwd, stdio: ["pipe", "pipe", "inherit"] });
  const responses = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const trip = async (line) => {
    child.stdin.write(`${line}\n`);
    if ((await responses.next()).value !== line) throw new Error(`The server did not echo this line: ${line}`);
  };
  await trip("{}");
  const start = performance.now();
  for (const line of lines) await trip(line);
  const ms = (performance.now() - start) / lines.length / 2;
  child.stdin.end();
  await once(child, "close");
  return ms;
}

export default async function () {
  const lines = readCodexTraffic().map(({ message }) => JSON.stringify(message));
  const withSecret = createImportedProject();
  const definition = join(withSecret, "protocol/protocol.yaml");
  const secret = "\ntypes:\n  BenchSecret: { type: string, secret: true }\n";
  writeFileSync(definition, readFileSync(definition, "utf8").replace("\ntypes:\n", secret));
  const recording = [join(root, "bin/protocol.js"), "record", "-o", "trace.jsonl", "--force", "--", process.execPath];

  const createCase = (name, args, cwd) => {
    const times = [];
    return { name, times, run: async () => ({ ms: times[times.push(await runRoundTrips(args, cwd, lines)) - 1] }) };
  };
  const [direct, ...recorded] = [
    createCase("direct", echo, createTempDirectory()),
    createCase("record", [...recording, ...echo], createTempDirectory()),
    createCase("record, with secret fields", [...recording, ...echo], withSecret),
  ];
  await runBenchmark(`One message, over ${lines.length} round trips of Codex's traffic`, [direct, ...recorded]);
  for (const { name, times } of recorded) {
    const added = Math.max(...times.map((ms, round) => ms - direct.times[round]));
    const verdict = `target ${targetMs} ms${added > targetMs ? ", MISSED" : ""}`;
    console.log(`  ${name}: ${added.toFixed(2)} ms added in the slowest round, ${verdict}`);
  }
}

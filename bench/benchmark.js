import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const peakMemory = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));
const getMedian = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Node reads extra certificates at every start, which would add the same delay to every case. */
export const createEnvironment = (overrides) => ({ ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...overrides });

/** Runs a Node program until it exits. Throws if its exit status is not in `statuses`. */
export function runNode(args, { cwd, env, statuses = [0] } = {}) {
  const options = {
    cwd,
    env: createEnvironment(env),
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    maxBuffer: 2 ** 30,
  };
  const { status, output } = spawnSync(process.execPath, ["--require", peakMemory, ...args], options);
  if (!statuses.includes(status))
    throw new Error(`${args.join(" ")} exited with status ${status}:\n${output[1]}${output[2]}`);
  return { megabytes: Number(output[3]) / 1024, stdout: String(output[1]) };
}

const formatTarget = (measurement, limit, unit) =>
  limit === undefined ? [] : [`target ${limit}${unit}${measurement > limit ? ", MISSED" : ""}`];

/**
 * Times the cases in interleaved rounds, so that noise affects them equally. The first case is the baseline.
 * A case is `{ name, run, before?, after?, target?, maxMs?, maxMegabytes? }`, where `target` is a ratio to the baseline.
 * `run` may return `{ megabytes }`, and `{ ms }` when it times itself. A first round warms up and is not counted.
 */
export async function runBenchmark(title, cases, defaultRounds = 7) {
  const rounds = Number(process.env.BENCH_ROUNDS ?? defaultRounds);
  const runs = cases.map(() => []);
  for (let round = -1; round < rounds; round++) {
    for (const [index, { before, run }] of cases.entries()) {
      await before?.();
      const start = performance.now();
      const result = await run();
      if (round >= 0) runs[index].push({ ms: performance.now() - start, ...result });
    }
  }
  for (const { after } of cases) await after?.();
  const times = runs.map((list) => getMedian(list.map(({ ms }) => ms)));
  const width = Math.max(...cases.map(({ name }) => name.length));
  console.log(`\n${title} (median of ${rounds})`);
  for (const [index, { name, target, maxMs, maxMegabytes }] of cases.entries()) {
    const ratio = times[index] / times[0];
    const peak = Math.max(...runs[index].map(({ megabytes }) => megabytes ?? 0));
    const cells = [
      name.padEnd(width),
      `${times[index].toFixed(times[index] < 10 ? 2 : 0)} ms`.padStart(9),
      `${ratio.toFixed(2)}x`.padStart(7),
      (peak > 0 ? `${peak.toFixed(0)} MB` : "").padStart(8),
      ...formatTarget(ratio, target, "x"),
      ...formatTarget(times[index], maxMs, " ms"),
      ...formatTarget(peak, maxMegabytes, " MB"),
    ];
    console.log(`  ${cells.join("  ")}`.trimEnd());
  }
}

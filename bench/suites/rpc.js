import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { runBenchmark } from "../benchmark.js";
import { generatedPeers, vscode } from "../rpc-peers.js";
import { createImportedProject, runCli } from "../workspace.js";

const inFlight = 100;

async function compilePeersModule() {
  const cwd = createImportedProject();
  runCli(cwd, ["gen"]);
  const contents = 'export * from "./index.ts"; export * from "./node.ts";';
  const stdin = { contents, resolveDir: join(cwd, "generated/typescript") };
  const outfile = join(cwd, "peers.mjs");
  await build({ stdin, outfile, bundle: true, format: "esm", packages: "external" });
  return pathToFileURL(outfile).href;
}

async function runRoundTrips(peer, count) {
  for (let done = 0; done < count; done++) await peer.roundTrip();
}

export default async function () {
  let received = 0;
  const onDelta = () => void received++;
  const competitor = await vscode.connect(onDelta);
  const generated = await generatedPeers.connect(onDelta, await compilePeersModule());

  async function notifications(peer, count) {
    received = 0;
    await peer.stream(count);
    if (received !== count) throw new Error(`${received} of ${count} notifications arrived.`);
  }
  const pipelined = (peer, count) =>
    Promise.all(Array.from({ length: inFlight }, () => runRoundTrips(peer, count / inFlight)));

  for (const [title, count, run] of [
    ["notifications", 20_000, notifications],
    ["round trips, one at a time", 5000, runRoundTrips],
    [`round trips, ${inFlight} at a time`, 10_000, pipelined],
  ]) {
    await runBenchmark(`Over stdio to a child process: ${count} ${title}`, [
      { name: "vscode-jsonrpc, no validation", run: () => run(competitor, count) },
      { name: "generated peers, validated", target: 0.5, run: () => run(generated, count) },
    ]);
  }
  await Promise.all([competitor.close(), generated.close()]);
}

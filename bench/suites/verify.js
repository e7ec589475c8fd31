import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runNode, runBenchmark } from "../benchmark.js";
import { getCorpusPath, createImportedProject, runCli } from "../workspace.js";

const minLineCount = 1_000_000;

/** Matches the traces that satisfy every promise and have a response to each request. */
const isClean = (name) => /^0[1237]-.*(?<!rollout)\.jsonl$/.test(name);

/** Writes one long connection that repeats the recorded ones, with new ids and later timestamps. */
function writeTrace(file) {
  const directory = getCorpusPath("codex/0.154.0/traces");
  const texts = readdirSync(directory)
    .filter(isClean)
    .map((name) => readFileSync(join(directory, name), "utf8"));
  let lines = 0;
  for (let round = 0; lines < minLineCount; round++) {
    const later = (_match, name, value) => `${name}${Number(value) + round * 10_000}`;
    const text = texts[round % texts.length]
      .replace(/\b[\da-f]{8}(?=-[\da-f]{4}-)/g, round.toString(16).padStart(8, "0"))
      .replace(/("(?:t|id|requestId)":)(\d+)/g, later);
    appendFileSync(file, text);
    lines += text.split("\n").length - 1;
  }
  return lines;
}

// Splitting chunks by hand is faster than readline, so it is the stricter baseline.
const readAndParse = `
  let rest = "";
  require("node:fs").createReadStream(process.argv[1], "utf8").on("data", (chunk) => {
    const lines = (rest + chunk).split("\\n");
    rest = lines.pop();
    for (const line of lines) JSON.parse(line);
  });`;

export default async function () {
  const cwd = createImportedProject();
  appendFileSync(join(cwd, "protocol/protocol.yaml"), readFileSync(getCorpusPath("codex/promises.yaml")));
  const trace = join(cwd, "trace.jsonl");
  const lines = writeTrace(trace);
  function verify() {
    const run = runCli(cwd, ["verify", trace]);
    if (!run.stdout.includes(`Checked ${lines} messages`)) throw new Error(run.stdout);
    return run;
  }
  await runBenchmark(`A trace of ${lines} lines`, [
    { name: "read and parse the lines", run: () => runNode(["-e", readAndParse, trace]) },
    { name: "verify, with Codex's promises", target: 2, run: verify },
  ]);
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runNode, runBenchmark } from "../benchmark.js";
import { compileTypeboxChecks } from "../typebox.js";
import { readCodexTraffic, compileModule, createImportedProject, runCli } from "../workspace.js";

const passes = 200;

const createCase = (name, inputs, isValid, target) => ({
  name,
  target,
  run() {
    for (let pass = 0; pass < passes; pass++) {
      for (const input of inputs) if (!isValid(input)) throw new Error(`${name} rejected ${JSON.stringify(input)}`);
    }
  },
});

const firstDecode = `
  const start = performance.now();
  const { decodeServerNotification } = await import(process.argv[1]);
  if (decodeServerNotification(JSON.parse(process.argv[2])).kind !== "ok") process.exit(1);
  console.log(performance.now() - start);`;

export default async function () {
  const cwd = createImportedProject();
  runCli(cwd, ["gen"]);
  const module = await compileModule(cwd);
  const { decodeServerNotification: decode } = await import(module);
  const messages = readCodexTraffic()
    .filter(({ from, message }) => from === "server" && "method" in message && !("id" in message))
    .map(({ message }) => message);
  const lines = messages.map((message) => JSON.stringify(message));
  const title = `${lines.length} recorded notifications, ${passes} times`;
  await runBenchmark(`Decoding ${title}`, [
    createCase("JSON.parse", lines, (line) => JSON.parse(line).method),
    createCase("JSON.parse and decode", lines, (line) => decode(JSON.parse(line)).kind === "ok", 1.3),
  ]);

  const schema = JSON.parse(readFileSync(join(cwd, "generated/schema/protocol.schema.json"), "utf8"));
  const { whole, byMethod } = compileTypeboxChecks(schema, "ServerNotification");
  if (messages.some(({ method }) => whole.Check({ method, params: 1 }))) throw new Error("TypeBox checks nothing.");
  await runBenchmark(`Validating ${title}`, [
    createCase("TypeBox, compiled as one union", messages, (message) => whole.Check(message)),
    createCase("TypeBox, compiled for each method", messages, (message) => byMethod.get(message.method).Check(message)),
    createCase("decode", messages, (message) => decode(message).kind === "ok", 0.5),
  ]);

  function importAndDecode() {
    const run = runNode([
      "--input-type=module",
      "-e",
      firstDecode,
      module,
      lines.find((line) => line.includes("item/started")),
    ]);
    return { ...run, ms: Number(run.stdout) };
  }
  await runBenchmark("In a new process", [
    { name: "import the module and decode one message", maxMs: 100, run: importAndDecode },
  ]);
}

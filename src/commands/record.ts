import { Failure } from "../diagnostics/failure.js";
import { formatDisplayPath } from "../diagnostics/reporters/index.js";
import type { Program } from "../ir/program.js";
import { parseFault } from "../traffic/fault-injection/with-fault.js";
import { createMaskingEncoder, encodeVerbatim } from "../traffic/recorder/line-encoder.js";
import { openTrace } from "../traffic/recorder/trace-file.js";
import { type Server, startServer } from "../traffic/recorder/server.js";
import { exitWithStatus, proxyServer } from "../traffic/recorder/proxy.js";
import { TraceWriter } from "../traffic/recorder/trace-writer.js";

interface RecordOptions {
  output?: string;
  force?: boolean;
  mask?: boolean;
  fault?: string[];
}

const incompleteTraceStatus = 2;

const printWarning = (text: string) => void process.stderr.write(`protocol: ${text}\n`);

/** Runs the stdio server `command` behind a proxy that writes a trace, and exits with its status. */
export async function runRecord(
  command: string[],
  options: RecordOptions,
  findDefinitionFile: () => string | undefined,
): Promise<never> {
  if (!options.output) throw new Failure("Name the trace with -o, as in: protocol record -o trace.jsonl -- <command>");
  const faults = (options.fault ?? []).map(parseFault);
  const transcribe =
    options.mask === false ? encodeVerbatim : createMaskingEncoder(await loadMaskingProgram(findDefinitionFile()));
  const file = openTrace(options.output, options.force === true);
  let server: Server | undefined;
  try {
    server = await startServer(command);
    file.keep();
  } catch (error) {
    server?.kill("SIGKILL");
    file.discard();
    throw error;
  }
  if (file.path !== options.output)
    printWarning(`${options.output} holds another connection. Recording to ${file.path}.`);
  const trace = new TraceWriter(file.descriptor, transcribe, printWarning);
  const exitStatus = await proxyServer(server, trace, faults);
  file.unlock();
  exitWithStatus(exitStatus === 0 && !trace.isComplete ? incompleteTraceStatus : exitStatus);
}

/** Loads the definition for its secret fields only, so `todo` values are accepted. */
async function loadMaskingProgram(file: string | undefined): Promise<Program | undefined> {
  if (file === undefined) return undefined;
  const { loadVersion } = await import("../compatibility/version.js");
  try {
    const { program, document } = await loadVersion(formatDisplayPath(file), () => file);
    if (document) return program;
    throw new Failure(`${formatDisplayPath(file)} is not a definition: it has no "format: 1".`);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(
      `${error.message}\nThe server was not started, since the definition declares which fields to mask.`,
    );
  }
}

import type { CheckOptions } from "./commands/check.js";
import { requireFileOption } from "./commands/definition-option.js";
import type { DiffOptions } from "./compatibility/diff-versions.js";
import { Failure } from "./diagnostics/failure.js";
import type { Format, Report } from "./diagnostics/report.js";
import type { ImpactOptions } from "./impact/run.js";
import type { ImportFilesOptions } from "./importers/import-files.js";
import type { Program } from "./ir/program.js";
import type { RunOptions } from "./output/run-options.js";
import type { VerifyOptions } from "./traffic/verify.js";

export type { Receiver, Transport } from "./runtime/transport.js";
export { type Finding, hasErrors, type Severity } from "./diagnostics/finding.js";
export type { Side } from "./ir/program.js";
export type { ConnectionOptions } from "./traffic/checked-connection.js";
export { checked, checkTraffic, type TrafficCheck, TrafficError } from "./traffic/checked.js";
export {
  type Fault,
  faultKinds,
  type FaultOptions,
  parseFault,
  withFault,
} from "./traffic/fault-injection/with-fault.js";
export type { Violation } from "./traffic/trace.js";
export { Failure };
export type {
  CheckOptions,
  DiffOptions,
  Format,
  ImpactOptions,
  ImportFilesOptions,
  Program as Protocol,
  Report,
  RunOptions,
  VerifyOptions,
};

// Each function loads its code when it is called, which keeps importing the library fast.

/** Reads a definition. Throws a `Failure` that lists its errors, if it has any. */
export const loadProtocol = async (file: string | URL): Promise<Program> =>
  (await import("./load-protocol.js")).loadProtocol(file);

/** Writes a starter definition to `file`, which must not exist. */
export const init = async ({ file }: { file: string }): Promise<void> => {
  (await import("./commands/init.js")).runInit(file);
};

/** Writes the generated files, and appends missing stubs. */
export const generate = async (options: RunOptions): Promise<Report> =>
  (await import("./commands/gen.js")).runGen(options);

/** Reports stale generated files, stubs and `todo` values. */
export const check = async (options: CheckOptions): Promise<Report> =>
  (await import("./commands/check.js")).runCheck(options);

/** Reports the generated files and the consumer code that a variant affects. */
export const impact = async (options: ImpactOptions & { file?: string }): Promise<Report> =>
  (await import("./commands/impact.js")).runImpact(options, () => requireFileOption(options));

/** Reports the changes between two versions, and the pairings that each one breaks. */
export const diff = async (options: DiffOptions & { file?: string }): Promise<Report> =>
  (await import("./commands/diff.js")).runDiff(options, () => requireFileOption(options));

/** Converts published schemas to a definition, and writes it. */
export const importSchemas = async (options: ImportFilesOptions): Promise<Report> =>
  (await import("./commands/import.js")).runImport(options);

/** Checks recorded traffic against the promises. */
export const verify = async (options: VerifyOptions): Promise<Report> =>
  (await import("./commands/verify.js")).runVerify(options);

/** Formats `report` as the CLI prints it. */
export async function formatReport(report: Report, format: Format = "text"): Promise<string> {
  const { createLineReader } = await import("./source/lines.js");
  return (await import("./diagnostics/reporters/index.js")).formatReport(report, format, createLineReader());
}

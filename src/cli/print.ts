import { getSystemErrorMap } from "node:util";
import { Failure } from "../diagnostics/failure.js";
import { formatReport, formatDisplayPath } from "../diagnostics/reporters/index.js";
import type { Format, Report } from "../diagnostics/report.js";
import { escapeControlCharacters } from "../diagnostics/terminal.js";
import { createLineReader } from "../source/lines.js";

/** Prints `report` to stdout in `format`. */
export async function printReport(report: Report, format: Format): Promise<void> {
  const text = await formatReport(report, format, createLineReader());
  if (text !== "") process.stdout.write(`${text}\n`);
}

/** Prints why a command could not run. With the format `json`, stdout still gets one object. */
export function printFailure(error: unknown, format: Format): void {
  const message = formatError(error);
  process.stderr.write(`protocol: ${escapeControlCharacters(message)}\n`);
  if (format === "json") process.stdout.write(`${JSON.stringify({ findings: [], error: message }, undefined, 2)}\n`);
}

function formatError(error: unknown): string {
  if (error instanceof Failure) return error.message;
  const { errno, path, dest, message, stack } = error as NodeJS.ErrnoException & { dest?: string };
  const cause = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  const file = dest ?? path;
  if (cause !== undefined)
    return file === undefined ? `${message}.` : `Cannot use ${formatDisplayPath(file)}: ${cause}.`;
  if (process.env.PROTOCOL_DEBUG) return stack ?? String(error);
  return `Internal error: ${message ?? String(error)}\nSet PROTOCOL_DEBUG=1 to print the stack trace.`;
}

import type { Finding } from "../finding.js";
import { getUnlistedFindings, type Report } from "../report.js";
import { colors, escapeControlCharacters } from "../terminal.js";
import { formatCount } from "../format-text.js";

/** Returns the lines of a file, or `undefined` if it cannot be read. */
export type ReadLines = (file: string) => readonly string[] | undefined;

const colorsBySeverity = { error: colors.red, warning: colors.yellow, note: colors.cyan };
const maxFrameLineLength = 400;

/** Renders a report for a terminal, with code frames. */
export async function formatText(report: Report, readLines: ReadLines): Promise<string> {
  const findings = await Promise.all(getUnlistedFindings(report).map((finding) => formatFinding(finding, readLines)));
  const totals = (["error", "warning"] as const)
    .map((severity) => [severity, report.findings.filter((f) => f.severity === severity).length] as const)
    .filter(([, total]) => total > 0)
    .map(([severity, total]) => colorsBySeverity[severity](formatCount(total, severity)));
  const summary = [totals.length > 0 && `${totals.join(", ")}.`, escapeControlCharacters(report.summary)]
    .filter(Boolean)
    .join(" ");
  return [report.text?.(), ...findings, summary].filter(Boolean).join("\n\n");
}

async function formatFinding(finding: Finding, readLines: ReadLines): Promise<string> {
  const { file, line, column, severity, code, message, nearest, fix, detail } = finding;
  const position = colors.bold(escapeControlCharacters(`${file}:${line}:${column}`));
  const body = [
    detail ?? (await formatCodeFrame(finding, readLines(file))),
    nearest !== undefined && `Did you mean "${nearest}"?`,
    fix && `Fix: ${fix}`,
  ].filter(Boolean);
  const heading = `${position} ${colorsBySeverity[severity](severity)} ${escapeControlCharacters(message)} ${colors.dim(`[${escapeControlCharacters(code)}]`)}`;
  return body.length === 0 ? heading : `${heading}\n${escapeControlCharacters(body.join("\n")).replace(/^/gm, "  ")}`;
}

async function formatCodeFrame({ line, column, endColumn, severity }: Finding, lines: readonly string[] | undefined) {
  const startLine = Math.max(1, line - 1);
  const excerpt = lines?.slice(startLine - 1, line + 1);
  if (severity === "note" || !excerpt?.length || excerpt.some((text) => text.length > maxFrameLineLength)) return "";
  const { codeFrameColumns } = await import("@babel/code-frame");
  const options = { startLine, linesAbove: 1, linesBelow: 1 };
  // Babel counts columns from 0.
  const location = { start: { line, column: column - 1 }, end: { line, column: (endColumn ?? column) - 1 } };
  return codeFrameColumns(excerpt.join("\n"), location, options);
}

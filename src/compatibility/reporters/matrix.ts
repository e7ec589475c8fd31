import { formatCodeSpan, formatMarkdownTable } from "../../diagnostics/markdown.js";
import { escapeControlCharacters } from "../../diagnostics/terminal.js";
import { formatCount } from "../../diagnostics/format-text.js";
import { type BreakTarget, breakTargets } from "../../ir/program.js";
import type { Comparison } from "../comparison.js";
import { getBreakTargets } from "../verdict.js";

const header = ["Version", "Its client, new server", "New client, its server", "Its stored history"];

function countBreaks({ changes }: Comparison, target: BreakTarget): { breaks: number; approved: number } {
  const breaks = changes.filter((change) => getBreakTargets(change).includes(target));
  const approvedCount = breaks.filter((change) => change.approved !== undefined).length;
  return { breaks: breaks.length - approvedCount, approved: approvedCount };
}

function formatCell(comparison: Comparison, target: BreakTarget): string {
  const { breaks, approved } = countBreaks(comparison, target);
  const clauses: string[] = [];
  if (breaks > 0) clauses.push(formatCount(breaks, "break"));
  if (approved > 0) clauses.push(`${approved} approved`);
  return clauses.join(", ") || "ok";
}

const createRows = (comparisons: readonly Comparison[], formatLabel: (label: string) => string): string[][] =>
  comparisons.map((comparison) => [
    formatLabel(comparison.old.label),
    ...breakTargets.map((target) => formatCell(comparison, target)),
  ]);

/** Returns the number of unapproved and approved breaks for each old version and each target. */
export const getMatrixData = (comparisons: readonly Comparison[]) =>
  comparisons.map((comparison) => ({
    version: comparison.old.label,
    ...Object.fromEntries(breakTargets.map((target) => [target, countBreaks(comparison, target)])),
  }));

/** Formats the compatibility matrix as aligned columns. */
export function formatMatrixText(comparisons: readonly Comparison[]): string {
  const rows = [header, ...createRows(comparisons, escapeControlCharacters)];
  const widths = header.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  const paddedRows = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column]!)));
  return paddedRows.map((row) => row.join("   ").trimEnd()).join("\n");
}

/** Formats the compatibility matrix as a Markdown table. */
export const formatMatrixMarkdown = (comparisons: readonly Comparison[]): string =>
  formatMarkdownTable(header, createRows(comparisons, formatCodeSpan));

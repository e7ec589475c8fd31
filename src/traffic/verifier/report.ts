import type { Finding } from "../../diagnostics/finding.js";
import { escapeMarkdown, formatMarkdownTable } from "../../diagnostics/markdown.js";
import type { Report } from "../../diagnostics/report.js";
import { colors, escapeControlCharacters } from "../../diagnostics/terminal.js";
import { formatCount, formatList } from "../../diagnostics/format-text.js";
import { getOperationsSentBy, type Program, type Side } from "../../ir/program.js";
import { getTrafficPromises } from "./monitors/create-monitors.js";
import type { Statistics } from "./statistics.js";
import { maxListedFindings, type VerifySummary } from "./summary.js";

interface VerifyResult {
  program: Program;
  summary: VerifySummary;
  baselineSummary: VerifySummary | undefined;
  traceCount: number;
  historyCount: number;
}

type MetricStatistics = Statistics & { baseline: Statistics | undefined };

type Table = [header: string[], ...rows: string[][]];

const neverCell = "never";

/** Creates the report of `verify`: its findings, its coverage and its metrics. */
export function createVerifyReport(result: VerifyResult): Report {
  const { program, summary, baselineSummary } = result;
  const hasTraces = result.traceCount > 0;
  const promiseNames = hasTraces ? getTrafficPromises(program).map(({ name }) => name) : [];
  const coverage = new Map([...promiseNames.map((name) => [name, 0] as const), ...summary.exerciseCounts]);
  const unseen = { client: getUnseenNames(result, "client"), server: getUnseenNames(result, "server") };
  const metrics = new Map<string, MetricStatistics>();
  for (const name of program.metrics.keys()) {
    metrics.set(name, { ...summary.getStatistics(name), baseline: baselineSummary?.getStatistics(name) });
  }

  const tables: Table[] = [];
  if (coverage.size > 0) tables.push(createCoverageTable(coverage));
  if (hasTraces && metrics.size > 0) tables.push(createMetricTable(metrics, baselineSummary !== undefined));
  const notes = Object.entries(unseen)
    .filter(([, names]) => hasTraces && names.length > 0)
    .map(([side, names]) => `Never seen from the ${side}: ${formatList(names, "and")}.`);
  const unexercisedCount = promiseNames.filter((name) => coverage.get(name) === 0).length;

  return {
    findings: summary.findings.toSorted(compareFindings),
    summary: formatSummary(result, unexercisedCount),
    data: {
      coverage: Object.fromEntries(coverage),
      unseen,
      metrics: Object.fromEntries(metrics),
      omitted: Object.fromEntries(summary.omittedCounts),
    },
    text() {
      const sections = [...tables.map(formatTextTable), escapeControlCharacters(notes.join("\n"))];
      return sections.filter(Boolean).join("\n\n");
    },
    markdown: () => [...tables.map(formatEscapedMarkdownTable), ...notes.map(escapeMarkdown)].join("\n\n"),
  };
}

function compareFindings(a: Finding, b: Finding): number {
  if (a.file === b.file) return a.line - b.line;
  return a.file < b.file ? -1 : 1;
}

function getUnseenNames({ program, summary }: VerifyResult, side: Side): string[] {
  const names = getOperationsSentBy(program, side).map(({ name }) => name);
  return names.filter((name) => !summary.seenNames[side].has(name));
}

function createCoverageTable(coverage: ReadonlyMap<string, number>): Table {
  const rows = [...coverage].map(([name, count]) => [name, count === 0 ? neverCell : String(count)]);
  return [["Promise", "Exercised"], ...rows];
}

function createMetricTable(metrics: ReadonlyMap<string, MetricStatistics>, hasBaseline: boolean): Table {
  const header = ["Metric", "Count", "Median", "95th"];
  if (hasBaseline) header.push("Baseline count", "Median", "95th");
  const rows = [...metrics].map(([name, statistics]) => {
    const baselineCells = statistics.baseline ? formatStatistics(statistics.baseline) : [];
    return [name, ...formatStatistics(statistics), ...baselineCells];
  });
  return [header, ...rows];
}

function formatStatistics({ count, median, p95 }: Statistics): string[] {
  const durations = [median, p95].map((durationMs) => (durationMs === null ? "-" : `${durationMs} ms`));
  return [String(count), ...durations];
}

function formatEscapedMarkdownTable([header, ...rows]: Table): string {
  const escapedRows = rows.map((row) => row.map(escapeMarkdown));
  return formatMarkdownTable(header, escapedRows);
}

function formatTextTable(table: Table): string {
  const rows = table.map((row) => row.map(escapeControlCharacters));
  const widths = table[0].map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  const padCell = (cell: string, column: number) =>
    column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column]!);
  const lines = rows.map((row, index) => {
    const line = row.map(padCell).join("  ");
    if (index === 0) return colors.bold(line);
    return row[1] === neverCell ? colors.yellow(line) : line;
  });
  return lines.join("\n");
}

function formatSummary({ summary, traceCount, historyCount }: VerifyResult, unexercisedCount: number): string {
  const sentences: string[] = [];
  const omitted = [...summary.omittedCounts].map(([code, count]) => `${count} more of ${code}`);
  if (omitted.length > 0) {
    sentences.push(
      `Only ${maxListedFindings} of a code are listed: there are ${formatList(omitted, "and", Infinity)}.`,
    );
  }

  const inputs: string[] = [];
  const eventCount = summary.exerciseCounts.get("history") ?? 0;
  if (traceCount > 0) {
    inputs.push(`${formatCount(summary.messageCount, "message")} in ${formatCount(traceCount, "trace")}`);
  }
  if (historyCount > 0) {
    inputs.push(`${formatCount(eventCount, "stored event")} in ${formatCount(historyCount, "file")}`);
  }
  sentences.push(`Checked ${inputs.join(" and ")}.`);

  if (unexercisedCount > 0) {
    const verb = unexercisedCount === 1 ? "was" : "were";
    sentences.push(`${formatCount(unexercisedCount, "promise")} ${verb} never exercised.`);
  }
  return sentences.join(" ");
}

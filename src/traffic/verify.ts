import { mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { WriteStream } from "node:tty";
import { compileDocument } from "../compiler/compile.js";
import { hasErrors } from "../diagnostics/finding.js";
import { Failure } from "../diagnostics/failure.js";
import type { Report } from "../diagnostics/report.js";
import { SourceDocument } from "../source/document.js";
import { readText } from "../source/text.js";
import { resolveInput, type TraceInput } from "./reader/input.js";
import { withProgress } from "./reader/progress.js";
import { findRegressions, findUnexercisedPromises, measureBaseline } from "./verifier/gates.js";
import { createVerifyReport } from "./verifier/report.js";
import { VerifySummary } from "./verifier/summary.js";
import { verifyHistory, verifyTrace } from "./verifier/verify-files.js";

/** The options of `verify`. */
export interface VerifyOptions {
  /** The path of the definition. */
  file: string;
  /** Each trace holds one connection. */
  traces?: readonly TraceInput[] | undefined;
  /** Files of stored events. */
  history?: readonly TraceInput[] | undefined;
  /** Reports each promise that no trace exercises. */
  requireCoverage?: boolean | undefined;
  /** An earlier trace, with whose metrics those of `traces` are compared. */
  baseline?: TraceInput | undefined;
  /** The path of the timeline page to write. */
  html?: string | undefined;
  /** The stream on which to show progress, if it is a terminal. */
  progress?: WriteStream | undefined;
}

/** Verifies recorded traffic and stored events against a definition. */
export async function verify(options: VerifyOptions): Promise<Report> {
  const { file, traces = [], history = [], baseline, html } = options;
  if (traces.length + history.length === 0) throw new Failure("Name a trace, pipe one in, or give --history.");
  if (traces.length === 0 && (html ?? baseline) !== undefined) throw new Failure("--html and --baseline need a trace.");
  if (html !== undefined) assertCanWritePage(html, [file, ...traces, ...history, baseline]);
  const createSource = (input: TraceInput) => withProgress(resolveInput(input), options.progress);
  const traceSources = traces.map(createSource);
  const historySources = history.map(createSource);

  const document = new SourceDocument(resolve(file), readText(file));
  // `gen` and `check` report the definition's warnings.
  const { program, findings } = compileDocument(document);
  if (hasErrors(findings)) {
    const errors = findings.filter(({ severity }) => severity === "error");
    return { findings: errors, summary: "The definition has errors.", data: { coverage: {}, unseen: {}, metrics: {} } };
  }

  const baselineSummary = baseline === undefined ? undefined : await measureBaseline(program, createSource(baseline));
  const timeline = html === undefined ? undefined : new (await import("./timeline/timeline.js")).Timeline(program);
  const summary = new VerifySummary();
  for (const source of traceSources) await verifyTrace(program, source, summary, timeline);
  for (const source of historySources) await verifyHistory(program, source, summary);
  if (timeline) await writePrivateFile(html!, timeline.renderPage());

  const gateFindings = options.requireCoverage ? findUnexercisedPromises(program, summary) : [];
  if (baselineSummary) gateFindings.push(...findRegressions(program, summary, baselineSummary));
  summary.findings.push(...document.locate(gateFindings));
  return createVerifyReport({
    program,
    summary,
    baselineSummary,
    traceCount: traces.length,
    historyCount: history.length,
  });
}

/** Prevents `--html *.jsonl`, with the page's path omitted, from overwriting the first trace. */
function assertCanWritePage(pagePath: string, inputs: (TraceInput | undefined)[]): void {
  const target = statSync(pagePath, { throwIfNoEntry: false });
  if (!target) return;
  if (target.isDirectory()) throw new Failure(`${pagePath} is a directory. Pass --html the path of a file.`);
  const isInput = inputs.some((input) => {
    const stats = typeof input === "string" ? statSync(input, { throwIfNoEntry: false }) : undefined;
    return stats?.ino === target.ino && stats.dev === target.dev;
  });
  if (isInput || (target.size > 0 && !/\.html?$/i.test(pagePath))) {
    throw new Failure(`--html would overwrite ${pagePath}, which is not a page. Name a file that ends in .html.`);
  }
}

async function writePrivateFile(path: string, text: string): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  mkdirSync(dirname(path), { recursive: true });
  await writeFileAtomic(path, text, { mode: 0o600 });
}

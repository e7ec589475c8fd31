import { dirname, resolve } from "node:path";
import { compileFile } from "../compiler/compile.js";
import { type Finding, hasErrors } from "../diagnostics/finding.js";
import type { Program } from "../ir/program.js";
import { type Plan, planOutput } from "../output/plan.js";
import { type RunOptions, withCache } from "../output/run-options.js";
import type { SourceDocument } from "../source/document.js";
import type { TraceContext } from "./chains.js";
import { findConsumersByPatterns, findConsumersInPaths } from "./consumers.js";

/** A valid definition with the plan of its generated output. */
export interface Project {
  document: SourceDocument;
  program: Program;
  plan: Plan;
}

/** Reads the definition at `options.file` and plans its output. Returns only the findings if it has errors. */
export async function openProject(options: RunOptions): Promise<Project | { findings: Finding[] }> {
  const { program, document, findings } = compileFile(resolve(options.file));
  if (hasErrors(findings)) return { findings };
  return {
    document,
    program,
    plan: await withCache(options, (file, cache) => planOutput(file, cache, document.text)),
  };
}

/** Collects the consumers and pending output of `project`. The paths in `scan` replace the definition's `consumers`. */
export function createTraceContext({ document, program, plan }: Project, scan: readonly string[] = []): TraceContext {
  const directory = dirname(document.file);
  const stale = plan.output?.drift.filter((drift) => drift.kind !== "orphaned") ?? [];
  return {
    consumers: scan.length > 0 ? findConsumersInPaths(scan) : findConsumersByPatterns(directory, program.consumers),
    outputDirectory: resolve(directory, program.generate.out),
    pending: new Map(stale.map(({ file, expected }) => [file, expected])),
  };
}

import { type Finding, hasErrors, sortByPriority } from "../diagnostics/finding.js";
import type { Report } from "../diagnostics/report.js";
import { formatCount } from "../diagnostics/format-text.js";
import { createDriftFinding } from "../output/drift-finding.js";
import { planOutput } from "../output/plan.js";
import { type RunOptions, withCache } from "../output/run-options.js";

/** The options of `check`. */
export interface CheckOptions extends RunOptions {
  /** Earlier versions: definitions, published schemas or git revisions. */
  against?: readonly string[] | undefined;
  /** The command that findings give as the fix for drift. */
  genCommand?: string;
}

/** The codes that are warnings in `gen` and errors in `check`. */
const unfinishedWorkCodes = new Set(["todo", "catalog-changed", "stub-missing", "stub-unimplemented"]);

const failureSummary = "The check failed.";

/** Reports drift, unfinished work, and breaking changes against `options.against`. Writes only the cache. */
export async function runCheck(options: CheckOptions): Promise<Report> {
  const outputReport = await checkOutput(options);
  const versionReport = options.against?.length ? await checkVersions(options, options.against) : undefined;
  if (!versionReport) return outputReport;
  const findings = sortByPriority([...outputReport.findings, ...versionReport.findings]);
  return { ...versionReport, findings, summary: hasErrors(findings) ? failureSummary : outputReport.summary };
}

function checkOutput({ genCommand = "protocol gen", ...options }: CheckOptions): Promise<Report> {
  return withCache(options, async (definitionFile, cache) => {
    const { findings: definitionFindings, output } = await planOutput(definitionFile, cache);
    if (!output) return { findings: definitionFindings.map(raiseUnfinishedWork), summary: failureSummary };
    const findings = [
      ...[...definitionFindings, ...output.manual.findings].map(raiseUnfinishedWork),
      ...(await output.checkWitnesses()),
      ...output.drift.map((drift) => createDriftFinding(drift, genCommand)),
    ];
    const successSummary = `${formatCount(output.files.length, "generated file")} up to date.`;
    return { findings, summary: hasErrors(findings) ? failureSummary : successSummary };
  });
}

const raiseUnfinishedWork = (finding: Finding): Finding =>
  unfinishedWorkCodes.has(finding.code) ? { ...finding, severity: "error" } : finding;

/** Reports breaking changes and swallowed variants. Returns undefined if the definition has errors. */
async function checkVersions(
  options: RunOptions,
  versionNames: readonly string[],
): Promise<Omit<Report, "summary"> | undefined> {
  const { compareVersions } = await import("../compatibility/comparison.js");
  const { createMatrixReport } = await import("../compatibility/reporters/index.js");
  const { loadVersion } = await import("../compatibility/version.js");
  const { findSwallowedVariants } = await import("../impact/gate.js");
  const { openProject } = await import("../impact/project.js");

  const oldVersions = await Promise.all(versionNames.map((name) => loadVersion(name, () => options.file)));
  const project = await openProject(options);
  if ("findings" in project) return undefined;
  const newVersion = { label: options.file, program: project.program, document: project.document };
  const report = createMatrixReport(oldVersions.map((oldVersion) => compareVersions(oldVersion, newVersion)));
  const oldPrograms = oldVersions.map((version) => version.program);
  return { ...report, findings: [...report.findings, ...(await findSwallowedVariants(project, oldPrograms))] };
}

import { type Finding, hasErrors } from "../diagnostics/finding.js";
import type { Report } from "../diagnostics/report.js";
import { formatDisplayPath } from "../diagnostics/reporters/index.js";
import { formatCount } from "../diagnostics/format-text.js";
import { registerOwner } from "./owner.js";
import { type Plan, planOutput } from "./plan.js";
import { type RunOptions, withCache } from "./run-options.js";
import { removeFile, writeFiles } from "./write.js";

/** Updates the generated files of `options.file`, and appends the missing stubs. */
export const generate = (options: RunOptions): Promise<Report> =>
  withCache(options, async (definitionFile, cache) => applyPlan(await planOutput(definitionFile, cache)));

/** Writes and removes the files that the plan lists, unless it has errors. */
export async function applyPlan({ findings, output }: Plan): Promise<Report> {
  if (!output || hasErrors(findings)) return createFailureReport(findings);
  const { definitionFile, directory, files, drift, manual } = output;
  const ownerConflict = await registerOwner(definitionFile, directory);
  if (ownerConflict) return createFailureReport([...findings, ownerConflict]);

  const orphans = drift.filter((item) => item.kind === "orphaned");
  const staleFiles = drift.filter((item) => item.kind !== "orphaned");
  // Orphans are removed first: on a case-insensitive file system, one may have the path of a new file.
  for (const { file } of orphans) removeFile(directory, file);
  writeFiles(staleFiles);
  const manualFindings = (await manual.appendStubs?.()) ?? manual.findings;
  const warnings = [...manualFindings, ...(await output.checkWitnesses())].map(lowerToWarning);

  const fileCount = formatCount(files.length, "file");
  const displayPath = formatDisplayPath(directory);
  const sentences = [
    staleFiles.length === 0
      ? `${fileCount} up to date in ${displayPath}.`
      : `Wrote ${staleFiles.length} of ${fileCount} in ${displayPath}.`,
  ];
  if (orphans.length > 0) sentences.push(`Removed ${formatCount(orphans.length, "file")}.`);
  if (manual.appendStubs) sentences.push("Appended stubs for the manual functions.");
  return {
    findings: [...findings, ...warnings],
    summary: sentences.join(" "),
    data: {
      written: staleFiles.map(({ file }) => formatDisplayPath(file)),
      removed: orphans.map(({ file }) => formatDisplayPath(file)),
    },
  };
}

const createFailureReport = (findings: Finding[]): Report => ({
  findings,
  summary: "Nothing was written.",
  data: { written: [], removed: [] },
});

const lowerToWarning = (finding: Finding): Finding =>
  finding.severity === "error" ? { ...finding, severity: "warning" } : finding;

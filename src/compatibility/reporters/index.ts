import type { Report } from "../../diagnostics/report.js";
import { formatCount } from "../../diagnostics/format-text.js";
import { breakTargets } from "../../ir/program.js";
import type { Comparison } from "../comparison.js";
import { getBreakTargets } from "../verdict.js";
import { createBreakFindings } from "./findings.js";
import { formatDiffMarkdown } from "./markdown.js";
import { formatMatrixMarkdown, formatMatrixText, getMatrixData } from "./matrix.js";
import { formatDiffText } from "./text.js";
import { formatBreakTargets, toChangeData } from "./wording.js";

/** Creates the report of `diff`. */
export const createDiffReport = (comparison: Comparison): Report => ({
  findings: createBreakFindings([comparison]),
  summary: formatSummary(comparison),
  data: { changes: comparison.changes.map(toChangeData) },
  text: () => formatDiffText(comparison),
  markdown: () => formatDiffMarkdown(comparison),
  presented: ["breaking-change"],
});

/** Creates what `check --against` adds to its report: a row for each old version, and the breaks as findings. */
export const createMatrixReport = (comparisons: readonly Comparison[]): Omit<Report, "summary"> => ({
  findings: createBreakFindings(comparisons),
  data: {
    matrix: getMatrixData(comparisons),
    changes: comparisons.flatMap((comparison) =>
      comparison.changes.map((change) => ({ ...toChangeData(change), against: comparison.old.label })),
    ),
  },
  text: () => formatMatrixText(comparisons),
  markdown: () => formatMatrixMarkdown(comparisons),
});

function formatSummary({ changes }: Comparison): string {
  if (changes.length === 0) return "No changes.";
  const clauses = breakTargets.flatMap((target) => {
    const breakCount = changes.filter((change) => getBreakTargets(change).includes(target)).length;
    if (breakCount === 0) return [];
    return `${breakCount} ${breakCount === 1 ? "breaks" : "break"} ${formatBreakTargets([target])}`;
  });
  const verdict = clauses.join(", ") || "nothing stable breaks";
  const approvedCount = changes.filter((change) => change.approved !== undefined).length;
  const suffix = approvedCount > 0 ? ` (${approvedCount} approved)` : "";
  return `${formatCount(changes.length, "change")}: ${verdict}${suffix}.`;
}

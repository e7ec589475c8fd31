import { createFindingAt, type Finding, getFileStart } from "../../diagnostics/finding.js";
import { formatList } from "../../diagnostics/format-text.js";
import { type BreakTarget, breakTargets } from "../../ir/program.js";
import { isApprovalFor, formatApprovals } from "../approvals.js";
import type { Change } from "../change.js";
import { type Comparison, isFailingChange } from "../comparison.js";
import { getBreakTargets, isBreak } from "../verdict.js";
import { formatBreakTargets, formatWitnessLines, getBreakNotes } from "./wording.js";

interface UnapprovedBreak {
  change: Change;
  comparison: Comparison;
  /** The labels of the old versions that it breaks. */
  oldLabels: Set<string>;
}

/** Returns one finding for each unapproved break and each stale approval. `comparisons` share their new version. */
export function createBreakFindings(comparisons: readonly Comparison[]): Finding[] {
  const breaks = new Map<string, UnapprovedBreak>();
  for (const comparison of comparisons) {
    for (const change of comparison.changes) {
      if (!isBreak(change) || change.approved !== undefined) continue;
      const key = JSON.stringify([change.path, change.text, getBreakTargets(change)]);
      breaks.getOrInsert(key, { change, comparison, oldLabels: new Set() }).oldLabels.add(comparison.old.label);
    }
  }
  const findings = [...breaks.values()].map(createBreakFinding);
  const { error = [], warning = [] } = Object.groupBy(findings, ({ severity }) => severity);
  return [...error, ...warning, ...checkApprovals(comparisons)];
}

function createBreakFinding({ change, comparison, oldLabels }: UnapprovedBreak): Finding {
  const { document, label } = comparison.new;
  const isError = isFailingChange(comparison, change);
  const verdict = `It breaks ${formatBreakTargets(getBreakTargets(change))} of ${formatList([...oldLabels], "and")}.`;
  const message = [`${change.path}:`, change.text, verdict, ...getBreakNotes(change)].join(" ");
  const detailLines = change.witness ? formatWitnessLines(change.witness) : [];
  if (isError && document) detailLines.push("If it is intended, approve it:", formatApprovals([change]));
  const span = document?.getSpan({ file: document.file, path: change.sourcePath, isKey: true }) ?? getFileStart(label);
  return createFindingAt("breaking-change", span, message, {
    severity: isError ? "error" : "warning",
    ...(detailLines.length > 0 && { detail: detailLines.join("\n") }),
  });
}

/** Reports each approval that matches no break, or whose break has a target that no approval lists. */
function checkApprovals(comparisons: readonly Comparison[]): Finding[] {
  const { program, document } = comparisons[0]!.new;
  if (!document) return [];
  const approvals = program.compatibility.approved;
  const changes = comparisons.flatMap((comparison) => comparison.changes);
  const oldLabels = formatList(comparisons.map((comparison) => comparison.old.label));
  const isUnlisted = (change: Change, target: BreakTarget) =>
    getBreakTargets(change).includes(target) &&
    !approvals.some((approval) => isApprovalFor(approval, change) && approval.breaks.includes(target));

  return approvals.flatMap((approval, index) => {
    const getSpan = (key: string) =>
      document.getSpan({ file: document.file, path: ["compatibility", "approved", index, key] });
    const coveredChanges = changes.filter((change) => isApprovalFor(approval, change));
    if (coveredChanges.length === 0) {
      const message = `This approval of ${approval.path} matches no break since ${oldLabels}.`;
      return createFindingAt("approval-unused", getSpan("path"), message, {
        fix: "Remove it once no supported version needs it.",
      });
    }
    const unlistedTargets = breakTargets.filter((target) =>
      coveredChanges.some((change) => isUnlisted(change, target)),
    );
    if (unlistedTargets.length === 0) return [];
    const message = `The approved change to ${approval.path} also breaks ${formatBreakTargets(unlistedTargets)}.`;
    return createFindingAt("approval-incomplete", getSpan("breaks"), message, {
      fix: `If that is intended too, add ${formatList(unlistedTargets, "and")} to breaks.`,
    });
  });
}

import type { Approval } from "../ir/program.js";
import type { Change } from "./change.js";
import { getBreakTargets, isBreak } from "./verdict.js";

/**
 * Whether `approval` quotes `change` and lists each target that it breaks. Indirect targets need not be listed, because
 * stored approvals were written from reports that lacked them.
 */
export function isApprovalFor(approval: Approval, change: Change): boolean {
  if (approval.path !== change.path || approval.change !== change.text || !isBreak(change)) return false;
  const targets = getBreakTargets(change);
  const directTargets = targets.filter((target) => !change.indirect?.includes(target));
  const requiredTargets = directTargets.length > 0 ? directTargets : targets;
  return requiredTargets.every((target) => approval.breaks.includes(target));
}

/** Returns `change` with the `reason` of the first of `approvals` that covers it. */
export function applyApprovals(change: Change, approvals: readonly Approval[]): Change {
  const approval = approvals.find((candidate) => isApprovalFor(candidate, change));
  return approval ? { ...change, approved: approval.reason } : change;
}

/** Returns the YAML that approves `changes`. Each `reason` is empty, which is an error until the user fills it in. */
export function formatApprovals(changes: readonly Change[]): string {
  const entries = changes.flatMap((change) => [
    `    - path: ${JSON.stringify(change.path)}`,
    `      change: ${JSON.stringify(change.text)}`,
    `      breaks: [${getBreakTargets(change).join(", ")}]`,
    "      reason: # why this is intended",
  ]);
  return ["compatibility:", "  approved:", ...entries].join("\n");
}

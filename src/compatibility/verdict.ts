import { type BreakTarget, breakTargets, pairings } from "../ir/program.js";
import type { Change, ChangeDescription } from "./change.js";

/**
 * Creates a change that breaks `targets`, or is exempt from breaking them if it is `experimental`. It breaks
 * `exemptTargets` on the experimental surface only.
 */
export function createChange(
  description: ChangeDescription & Pick<Change, "messages" | "experimental">,
  targets: readonly BreakTarget[] = [],
  exemptTargets: readonly BreakTarget[] = targets,
): Change {
  const stableTargets = description.experimental ? [] : targets;
  return {
    ...description,
    breaks: pairings.filter((pairing) => stableTargets.includes(pairing)),
    breaksHistory: stableTargets.includes("history"),
    exempt: breakTargets.filter((target) => exemptTargets.includes(target) && !stableTargets.includes(target)),
    undecided: false,
  };
}

/** Returns everything that `change` breaks on the stable surface. */
export const getBreakTargets = ({ breaks, breaksHistory }: Change): BreakTarget[] =>
  breaksHistory ? [...breaks, "history"] : breaks;

/** Whether `change` breaks anything on the stable surface, approved or not. */
export const isBreak = (change: Change): boolean => getBreakTargets(change).length > 0;

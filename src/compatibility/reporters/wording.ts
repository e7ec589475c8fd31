import { formatList } from "../../diagnostics/format-text.js";
import type { BreakTarget } from "../../ir/program.js";
import type { Change, Witness } from "../change.js";
import { getBreakTargets } from "../verdict.js";
import { getOtherSide } from "../version-pair.js";

const maxListedMessages = 4;

const targetNouns: Record<BreakTarget, string> = {
  "old-client": "old clients",
  "old-server": "old servers",
  history: "stored history",
};

/** Returns a phrase such as "old clients and stored history". */
export function formatBreakTargets(targets: readonly BreakTarget[]): string {
  const nouns = targets.map((target) => targetNouns[target]);
  return formatList(nouns, "and");
}

/** Returns the members of a change that `--format json` prints. */
export const toChangeData = ({ sourcePath: _sourcePath, indirect: _indirect, ...data }: Change) => data;

/** Returns the sentences that explain why `change` counts as a break, beyond what a witness shows. */
export function getBreakNotes({ explanation, undecided }: Change): string[] {
  const notes = explanation === undefined ? [] : [explanation];
  if (undecided) notes.push("This could not be decided, so it counts as a break.");
  return notes;
}

/** Returns the break notes of `change`, followed by its approval and its exemptions. */
export function getVerdictNotes(change: Change): string[] {
  const notes = getBreakNotes(change);
  if (change.approved !== undefined) {
    notes.push(`Breaks ${formatBreakTargets(getBreakTargets(change))}. Approved: ${change.approved}`);
  }
  if (change.exempt.length > 0) {
    notes.push(`Exempt where it is experimental, though it breaks ${formatBreakTargets(change.exempt)} there.`);
  }
  return notes;
}

/** Returns the clause that follows the message and part of a witness. */
export const formatWitnessClause = ({ validIn }: Witness): string =>
  `that the ${validIn} version accepts and the ${getOtherSide(validIn)} one refuses`;

/** Returns a caption and the JSON of `witness`. */
export const formatWitnessLines = (witness: Witness): string[] => [
  `${witness.message} ${witness.part} ${formatWitnessClause(witness)}:`,
  `  ${JSON.stringify(witness.value)}`,
];

/** Lists the messages that a change affects. Returns `undefined` if there is none, or if its path names the only one. */
export function formatAffectedMessages(
  { messages, path }: Change,
  formatName = (name: string) => name,
): string | undefined {
  const isImpliedByPath = messages.length === 1 && `${path}.`.startsWith(`${messages[0]}.`);
  if (messages.length === 0 || isImpliedByPath) return undefined;
  return formatList(messages.map(formatName), "and", maxListedMessages);
}

import { colors, escapeControlCharacters } from "../../diagnostics/terminal.js";
import { formatApprovals } from "../approvals.js";
import type { Change } from "../change.js";
import { type Comparison, isFailingChange } from "../comparison.js";
import { isBreak } from "../verdict.js";
import { groupChanges } from "./sections.js";
import { formatAffectedMessages, formatWitnessLines, getVerdictNotes } from "./wording.js";

const maxListedApprovals = 5;

const toSingleLine = (text: string) => escapeControlCharacters(text.replace(/\s*\n\s*/g, " "));

/** Formats the changes for a terminal: several lines for a break, and one for any other change. */
export function formatDiffText(comparison: Comparison): string {
  const sections = groupChanges(comparison.changes).map(({ title, changes }) => {
    const heading = colorHeading(`${title} (${changes.length})`, comparison, changes[0]!);
    return [colors.bold(heading), ...changes.flatMap(formatChangeLines)].join("\n");
  });
  return [...sections, ...formatApprovalHint(comparison)].join("\n\n");
}

function colorHeading(heading: string, comparison: Comparison, change: Change): string {
  if (isFailingChange(comparison, change)) return colors.red(heading);
  return isBreak(change) ? colors.yellow(heading) : heading;
}

function formatChangeLines(change: Change): string[] {
  const heading = `  ${colors.bold(toSingleLine(change.path))}  ${toSingleLine(change.text)}`;
  const details = getVerdictNotes(change);
  if (!isBreak(change)) return [[heading, ...details.map(colors.dim)].join(" ")];
  const messageList = formatAffectedMessages(change);
  if (messageList) details.push(`in ${messageList}`);
  if (change.witness) details.push(...formatWitnessLines(change.witness));
  return [heading, ...details.map((line) => `    ${colors.dim(toSingleLine(line))}`)];
}

function formatApprovalHint(comparison: Comparison): string[] {
  const failingChanges = comparison.changes.filter((change) => isFailingChange(comparison, change));
  if (failingChanges.length === 0 || !comparison.new.document) return [];
  const yaml = escapeControlCharacters(formatApprovals(failingChanges.slice(0, maxListedApprovals)));
  const isTruncated = failingChanges.length > maxListedApprovals;
  const footer = isTruncated ? "\nThe findings of --format json have these lines for every break." : "";
  return [`To approve a break that is intended, add it to the definition with a reason:\n\n${yaml}${footer}`];
}

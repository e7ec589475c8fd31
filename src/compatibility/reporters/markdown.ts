import { escapeMarkdown, formatCodeBlock, formatCodeSpan } from "../../diagnostics/markdown.js";
import type { Change } from "../change.js";
import type { Comparison } from "../comparison.js";
import { groupChanges } from "./sections.js";
import { formatAffectedMessages, formatWitnessClause, getVerdictNotes } from "./wording.js";

/** Formats the changes as release notes. */
export function formatDiffMarkdown(comparison: Comparison): string {
  const oldNumber = comparison.old.program.version;
  const newNumber = comparison.new.program.version;
  const hasDistinctNumbers = oldNumber && newNumber && oldNumber !== newNumber;
  const range = hasDistinctNumbers
    ? `${oldNumber} to ${newNumber}`
    : `${comparison.old.label} to ${comparison.new.label}`;
  const sections = groupChanges(comparison.changes).map(
    ({ title, changes }) => `## ${title}\n\n${changes.map(formatListItem).join("\n").trimEnd()}`,
  );
  return [`# Changes from ${escapeMarkdown(range)}`, ...sections].join("\n\n");
}

function formatListItem(change: Change): string {
  const { path, text, witness } = change;
  const sentences = [text, ...getVerdictNotes(change)].map(escapeMarkdown);
  const messageList = formatAffectedMessages(change, formatCodeSpan);
  if (messageList) sentences.push(`In ${messageList}.`);
  const line = `- ${formatCodeSpan(path)}: ${sentences.join(" ")}`;
  if (!witness) return line;
  const caption = `${formatCodeSpan(witness.message)} ${witness.part} ${formatWitnessClause(witness)}:`;
  const codeBlock = formatCodeBlock(JSON.stringify(witness.value), "json").replace(/^/gm, "  ");
  return `${line}\n\n  ${caption}\n\n${codeBlock}\n`;
}

import { diffArrays } from "diff";
import { truncateText } from "../diagnostics/format-text.js";
import { createFindingAt, type Finding } from "../diagnostics/finding.js";
import type { Drift } from "./drift.js";

const messages = {
  missing: "This generated file is missing.",
  changed: "This generated file is changed: it differs from the output of the definition.",
  orphaned: "This generated file is orphaned: the definition no longer generates it.",
};
const maxComparedLines = 200;
const maxLineLength = 160;

/** Returns the finding for `drift`. Its fix tells the user to run `genCommand`. */
export function createDriftFinding({ kind, file, actual, expected }: Drift, genCommand: string): Finding {
  const maxShownLines = kind === "changed" ? 12 : 4;
  const { line, detail } = formatFirstDifference(splitLines(actual), splitLines(expected), maxShownLines);
  return createFindingAt("drift", { file, line, column: 1 }, messages[kind], { detail, fix: `Run ${genCommand}` });
}

const splitLines = (text = "") => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

/** Compares only the lines near the first difference, so the cost does not depend on the size of the file. */
function formatFirstDifference(
  actual: string[],
  expected: string[],
  maxShownLines: number,
): { line: number; detail: string } {
  let start = 0;
  while (start < actual.length && actual[start] === expected[start]) start++;
  const line = Math.max(1, Math.min(start + 1, actual.length));
  if (start === actual.length && start === expected.length) return { line, detail: "The last line ends differently." };

  const getWindow = (lines: string[]) => lines.slice(Math.max(0, start - 1), start + maxComparedLines);
  const shownLines: string[] = [];
  for (const { added, removed, value: lines } of diffArrays(getWindow(actual), getWindow(expected))) {
    const endsHunk = !added && !removed && lines.length > 2;
    const sign = added ? "+" : removed ? "-" : " ";
    const maxLines = endsHunk ? 1 : maxShownLines / 2;
    shownLines.push(
      ...lines.slice(0, maxLines).map((text) => `${sign} ${truncateText(text, maxLineLength)}`.trimEnd()),
    );
    if (lines.length > maxLines) shownLines.push("  …");
    if (endsHunk || shownLines.length >= maxShownLines) break;
  }
  return { line, detail: shownLines.join("\n") };
}

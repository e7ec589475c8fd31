import type { BreakTarget } from "../../ir/program.js";
import type { Change } from "../change.js";
import { getBreakTargets, isBreak } from "../verdict.js";
import { formatBreakTargets } from "./wording.js";

const targetsBySeverity: BreakTarget[][] = [
  ["old-client", "old-server", "history"],
  ["old-client", "old-server"],
  ["old-client", "history"],
  ["old-client"],
  ["old-server", "history"],
  ["history"],
  ["old-server"],
];

const formatBreakTitle = (targets: readonly BreakTarget[]) => `Breaks ${formatBreakTargets(targets)}`;

const sectionTitles = [
  ...targetsBySeverity.map(formatBreakTitle),
  "Approved breaks",
  "Added",
  "Deprecated",
  "Other compatible changes",
  "Experimental",
];

function getSectionTitle(change: Change): string {
  if (change.approved !== undefined) return "Approved breaks";
  if (isBreak(change)) return formatBreakTitle(getBreakTargets(change));
  if (change.code === "message-stabilised") return "Added";
  if (change.experimental) return "Experimental";
  if (change.code.endsWith("-added")) return "Added";
  return change.code.endsWith("-deprecated") ? "Deprecated" : "Other compatible changes";
}

const isMessageChange = ({ code }: Change) => code.startsWith("message-");

/** Groups `changes` into sections, the most severe first. In a section, changes to whole messages come first. */
export function groupChanges(changes: readonly Change[]): { title: string; changes: Change[] }[] {
  const sortedChanges = [...changes.filter(isMessageChange), ...changes.filter((change) => !isMessageChange(change))];
  const changesByTitle = Map.groupBy(sortedChanges, getSectionTitle);
  return sectionTitles
    .filter((title) => changesByTitle.has(title))
    .map((title) => ({ title, changes: changesByTitle.get(title)! }));
}

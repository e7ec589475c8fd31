import type { Program } from "../../ir/program.js";
import type { History } from "../../ir/promises.js";
import { toCanonicalJson } from "../../json-schema/json.js";
import type { Change } from "../change.js";
import { createChange } from "../verdict.js";
import { mapSides, type VersionPair } from "../version-pair.js";

function formatHistory(history: History | undefined): string {
  if (!history) return "not declared";
  const position = history.event.length > 0 ? `at ${history.event.join(".")} of each line` : "the whole of each line";
  const conditions = history.where.map(
    ({ at, values }) => `${at.join(".")} is ${values.map(toCanonicalJson).toSorted().join(" or ")}`,
  );
  return conditions.length > 0 ? `${position} where ${conditions.toSorted().join(" and ")}` : position;
}

/** Returns the change to `history`, which locates the event in a stored line. */
export function findHistoryChanges(programs: VersionPair<Program>): Change[] {
  const texts = mapSides((side) => formatHistory(programs[side].history));
  if (texts.old === texts.new) return [];
  // Adding or removing the declaration does not change the stored lines.
  const isDeclaredInBoth = programs.old.history !== undefined && programs.new.history !== undefined;
  const description = {
    code: isDeclaredInBoth ? "history-changed" : "history-declaration-changed",
    path: "history",
    text: `The position of stored events changed. Before: ${texts.old}. Now: ${texts.new}.`,
    sourcePath: programs.new.history ? ["history"] : [],
    messages: [],
    experimental: false,
  };
  return [createChange(description, isDeclaredInBoth ? ["old-server", "history"] : [])];
}

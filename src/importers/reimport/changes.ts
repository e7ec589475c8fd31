import { formatCodeSpan } from "../../diagnostics/markdown.js";

/** One effect of a re-import. `kept` is a difference from the schema that remains in the definition. */
export interface Change {
  kind: "added" | "removed" | "changed" | "kept";
  path: readonly string[];
  /** The value in the user's definition. */
  oldValue?: unknown;
  /** The value in the schema. */
  newValue?: unknown;
  /** The change conflicts with an edit by the user. */
  isConflict?: boolean;
}

const maxExcerptLength = 60;
/** The minimum number of characters that an excerpt shows before the first difference. */
const contextLength = 10;

/** Formats a path in a definition, as in `types.User.fields.id`. */
export const formatPath = (path: readonly string[]): string => path.join(".");

/** Formats `changes` for the terminal, one on each line. */
export const formatChangesAsText = (changes: readonly Change[]): string =>
  changes.map((change) => `${change.kind.padEnd(8)} ${formatChange(change)}`).join("\n");

/** Formats `changes` as a Markdown list. */
export const formatChangesAsMarkdown = (changes: readonly Change[]): string =>
  changes.map((change) => `- ${change.kind} ${formatCodeSpan(formatChange(change))}`).join("\n");

const formatChange = (change: Change) => [formatPath(change.path), formatDetail(change)].filter(Boolean).join(": ");

function formatDetail({ kind, path, oldValue, newValue }: Change): string | undefined {
  const requiredKey = path.at(-1);
  const optionalKey = `${requiredKey}?`;
  const values = [oldValue, newValue];
  if (values.includes(requiredKey) && values.includes(optionalKey)) {
    const presence = newValue === optionalKey ? "optional" : "required";
    return kind === "changed" ? `now ${presence}` : `${presence} in the schema`;
  }
  const oldText = formatValue(oldValue);
  const newText = formatValue(newValue);
  switch (kind) {
    case "changed":
      return formatDifference(oldText, newText);
    case "added":
      return newValue === undefined ? undefined : getExcerpt(newText);
    case "removed":
      return oldValue === undefined ? undefined : getExcerpt(oldText);
    case "kept":
      if (newValue !== undefined) return `${getExcerpt(oldText)}, where the schema has ${getExcerpt(newText)}`;
      return oldValue === undefined ? "not in the schema" : `${getExcerpt(oldText)}, not in the schema`;
  }
}

const formatValue = (value: unknown) => (value === undefined ? "nothing" : JSON.stringify(value));

function getExcerpt(text: string, start = 0): string {
  const end = start + maxExcerptLength;
  return (start > 0 ? "…" : "") + text.slice(start, end) + (text.length > end ? "…" : "");
}

/** Shows long texts from a word shortly before their first difference. */
function formatDifference(oldText: string, newText: string): string {
  const differenceIndex = oldText.split("").findIndex((unit, index) => unit !== newText[index]);
  const start =
    differenceIndex > maxExcerptLength / 2 ? oldText.lastIndexOf(" ", differenceIndex - contextLength) + 1 : 0;
  return `${getExcerpt(oldText, start)} → ${getExcerpt(newText, start)}`;
}

import { distance } from "fastest-levenshtein";

/** Returns the candidate that `name` is most likely a misspelling of, if any is close. */
export function findClosestName(name: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.max(3, name.length * 0.4 + 1);
  for (const candidate of candidates) {
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    if (edits < bestDistance && edits < name.length) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** Returns "1 file" or "2 files". */
export const formatCount = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Returns "a, b or c", with at most `maxCount` entries. */
export function formatList(items: readonly string[], conjunction = "or", maxCount = 8): string {
  const shownItems =
    items.length > maxCount ? [...items.slice(0, maxCount - 1), `${items.length - maxCount + 1} more`] : items;
  return shownItems.length < 2
    ? shownItems.join("")
    : `${shownItems.slice(0, -1).join(", ")} ${conjunction} ${shownItems.at(-1)}`;
}

/** Truncates `text` to `maxLength`, and appends an ellipsis if it was longer. */
export const truncateText = (text: string, maxLength: number): string =>
  text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;

import { getOwn, isSameJson } from "../../json-schema/json.js";
import type { RawMap } from "../shorthands/long-form.js";
import { matchMembers } from "./match-members.js";
import { mergeOrder } from "./three-way.js";
import type { LayoutEntry } from "./yaml-layout.js";

/** The edit of one entry of a map or list. */
export interface EntryEdit {
  /** Absent if the entry is added. */
  entry?: LayoutEntry | undefined;
  name: string;
  oldValue?: unknown;
  /** Absent if the entry is removed, or `isVerbatim`. */
  newValue?: unknown;
  /** The text of the entry is kept, as for a merge key that is still valid. */
  isVerbatim?: boolean;
}

interface MapEditOptions {
  /** A comment directly precedes the first entry. */
  hasLeadingComment: boolean;
  usesStaleAnchor: (entry: LayoutEntry) => boolean;
}

/** YAML's key for including the entries of another map. */
const mergeKey = "<<";

/** Returns the edits that turn `entries`, which parse to `oldMap`, into `newMap`, in the order of the new text. */
export function planMapEdits(
  entries: readonly LayoutEntry[],
  oldMap: RawMap,
  newMap: RawMap,
  { hasLeadingComment, usesStaleAnchor }: MapEditOptions,
): EntryEdit[] {
  const ownNames = new Set(entries.map(({ name }) => name));
  const inheritedNames = Object.keys(oldMap).filter((name) => !ownNames.has(name));
  // Removing an entry beside a merge key could expose an inherited value that it overrides.
  const isCompatibleWithMergeKey = (entry: LayoutEntry) =>
    entry.name === mergeKey ? !usesStaleAnchor(entry) : !ownNames.has(mergeKey) || Object.hasOwn(newMap, entry.name);
  const keepsMergeKey =
    inheritedNames.every((name) => Object.hasOwn(newMap, name)) && entries.every(isCompatibleWithMergeKey);

  const existingEdits = entries.map((entry): EntryEdit => {
    const { name: oldName } = entry;
    if (oldName === mergeKey && !Object.hasOwn(oldMap, mergeKey))
      return { entry, name: oldName, isVerbatim: keepsMergeKey };
    const toggledName = oldName.endsWith("?") ? oldName.slice(0, -1) : `${oldName}?`;
    const isToggled =
      !Object.hasOwn(newMap, oldName) && Object.hasOwn(newMap, toggledName) && !Object.hasOwn(oldMap, toggledName);
    const name = isToggled ? toggledName : oldName;
    return { entry, name, oldValue: getOwn(oldMap, oldName), newValue: getOwn(newMap, name) };
  });
  const editsByName = new Map(existingEdits.map((edit) => [edit.name, edit]));
  const newEdits = Object.entries(newMap).flatMap(([name, newValue]) => {
    const isInherited = keepsMergeKey && isSameJson(getOwn(oldMap, name), newValue);
    return editsByName.get(name) ?? (isInherited ? [] : { name, newValue });
  });
  // A comment above the first entry belongs to it, so no entry is inserted between them.
  return mergeOrder(existingEdits, hasLeadingComment ? [existingEdits[0]!, ...newEdits] : newEdits);
}

/** Returns the edits that turn `entries`, which parse to `oldList`, into `newList`, in the order of the new text. */
export function planListEdits(
  entries: readonly LayoutEntry[],
  oldList: readonly unknown[],
  newList: readonly unknown[],
): EntryEdit[] {
  const existingEdits = entries.map((entry, index): EntryEdit => ({
    entry,
    name: entry.name,
    oldValue: oldList[index],
  }));
  const newEdits = matchMembers(newList, oldList).map((oldIndex, index) => {
    const edit: EntryEdit = existingEdits[oldIndex ?? -1] ?? { name: String(index) };
    edit.newValue = newList[index];
    return edit;
  });
  return mergeOrder(newEdits, existingEdits);
}

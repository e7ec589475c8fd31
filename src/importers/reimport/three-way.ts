import { isSameJson } from "../../json-schema/json.js";
import { getFieldName, type RawMap } from "../shorthands/long-form.js";
import type { Change } from "./changes.js";

/** The three versions of the node at `path`. A version that lacks the node is `undefined`. */
export interface MergeNode<Value = unknown> {
  /** From the last import. */
  base: Value | undefined;
  /** From the user's definition. */
  ours: Value;
  /** From the current import. */
  theirs: Value;
  path: readonly string[];
  /** Whether the last import had the parent of this node. If not, the author of `ours` is unknown. */
  isRecorded: boolean;
  /** Receives the changes of the whole merge. */
  changes: Change[];
}

/** Merges an indivisible value. It takes the side that changed the value, or `preferredSide` if both did. */
export function mergeAtom(node: MergeNode, preferredSide: "ours" | "theirs"): unknown {
  const { base, ours, theirs, path, isRecorded, changes } = node;
  if (isSameJson(ours, theirs)) return ours;
  const difference = { path, oldValue: ours, newValue: theirs };
  if (isRecorded && isSameJson(base, theirs)) {
    if (preferredSide === "theirs") changes.push({ kind: "kept", ...difference });
    return ours;
  }
  if (preferredSide === "ours" && !isSameJson(base, ours)) {
    if (isRecorded && theirs !== undefined) changes.push({ kind: "kept", ...difference });
    return ours;
  }
  if (ours === undefined) changes.push({ kind: "added", ...difference });
  else
    changes.push({
      kind: theirs === undefined ? "removed" : "changed",
      ...difference,
      isConflict: isEdited(base, ours),
    });
  return theirs;
}

/** Whether the user changed more than the notation of `base`. An import adds `scope: todo`, so that does not count. */
export const isEdited = (base: unknown, ours: unknown): boolean =>
  !isSameJson(normalizeNotation(base), normalizeNotation(ours));

const normalizeNotation = (raw: unknown): unknown =>
  JSON.parse(JSON.stringify(raw ?? null), (key, value) => {
    if (key === "scope" && value === "todo") return undefined;
    return value?.type !== undefined && Object.keys(value).length === 1 ? value.type : value;
  });

/** Returns `ours` in its order, with each item that only `theirs` has inserted after its predecessor there. */
export function mergeOrder<Item>(ours: readonly Item[], theirs: readonly Item[]): Item[] {
  const additionsAfter = new Map<Item | undefined, Item[]>([undefined, ...ours].map((item) => [item, []]));
  let predecessor: Item | undefined;
  for (const item of theirs) {
    if (additionsAfter.has(item)) predecessor = item;
    else additionsAfter.get(predecessor)!.push(item);
  }
  return [...additionsAfter].flatMap(([item, additions]) => (item === undefined ? additions : [item, ...additions]));
}

/** Merges maps by calling `mergeValue` for each key. With `hasOptionalKeys`, `name` and `name?` are the same key. */
export function mergeMaps(
  node: Omit<MergeNode<RawMap>, "isRecorded">,
  mergeValue: (child: MergeNode, name: string) => unknown,
  hasOptionalKeys = false,
): RawMap {
  const indexByName = (map: RawMap = {}) =>
    new Map(Object.entries(map).map(([key, value]) => [hasOptionalKeys ? getFieldName(key) : key, { key, value }]));
  const baseEntries = indexByName(node.base);
  const ourEntries = indexByName(node.ours);
  const theirEntries = indexByName(node.theirs);
  // Having both `name` and `name?` is an error that the user must fix. Merging would lose one of them.
  if (ourEntries.size < Object.keys(node.ours).length) return node.ours;

  const entries: [string, unknown][] = [];
  for (const name of mergeOrder([...ourEntries.keys()], [...theirEntries.keys()])) {
    const base = baseEntries.get(name);
    const ours = ourEntries.get(name);
    const theirs = theirEntries.get(name);
    const child = { path: [...node.path, name], isRecorded: node.base !== undefined, changes: node.changes };
    const keys = { ...child, base: base?.key, ours: ours?.key, theirs: theirs?.key };
    const key = ours && theirs ? (mergeAtom(keys, "theirs") as string) : (ours ?? theirs)!.key;
    const value = mergeValue({ ...child, base: base?.value, ours: ours?.value, theirs: theirs?.value }, name);
    if (value !== undefined) entries.push([key, value]);
  }
  return Object.fromEntries(entries);
}

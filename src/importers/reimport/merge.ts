import { type MessageGroup, messageGroupKeys, messageGroups } from "../../ir/program.js";
import { getOwn, isRecord, isSameJson } from "../../json-schema/json.js";
import { toRawMap, type RawMap } from "../shorthands/long-form.js";
import { bodyKeys, getBodies, getReachableTypeNames } from "../shorthands/reachability.js";
import type { Change } from "./changes.js";
import { mergeMember, mergeSchema } from "./merge-schema.js";
import { isEdited, mergeAtom, mergeMaps, type MergeNode, mergeOrder } from "./three-way.js";
import { findTypeRenames } from "./type-renames.js";

interface MergeResult {
  merged: RawMap;
  changes: Change[];
  /** The types that the schema removed, and that remain only because the definition uses them. */
  retainedTypeNames: string[];
}

/** Whether the user's definition has a comment on the entry at `path`. */
type CommentTest = (path: readonly string[]) => boolean;

const sectionOrder = ["format", "name", "wire", "types", ...messageGroupKeys];

/** Merges the import `theirs` into the user's definition `ours`. `base` is the last import, if it is recorded. */
export function mergeDefinitions(
  base: RawMap | undefined,
  ours: RawMap,
  theirs: RawMap,
  hasComment: CommentTest,
): MergeResult {
  return new DefinitionMerger(base, ours, theirs, hasComment).merge();
}

class DefinitionMerger {
  readonly #changes: Change[] = [];

  constructor(
    private readonly base: RawMap | undefined,
    private readonly ours: RawMap,
    private readonly theirs: RawMap,
    private readonly hasComment: CommentTest,
  ) {}

  merge(): MergeResult {
    const { ours } = this;
    const sections: RawMap = { wire: mergeMaps(this.#getSection("wire"), mergeWireValue) };
    for (const group of messageGroupKeys) sections[group] = this.#mergeMessages(group);
    const { types, retainedTypeNames } = this.#mergeTypes(getBodies({ ...ours, ...sections }));
    sections["types"] = types;

    const entries = mergeOrder(Object.keys(ours), sectionOrder).flatMap((key) => {
      const ourValue = getOwn(ours, key);
      const mergedValue = getOwn(sections, key);
      const value = mergedValue === undefined || isSameJson(mergedValue, toRawMap(ourValue)) ? ourValue : mergedValue;
      return value === undefined ? [] : [[key, value] as const];
    });
    return { merged: Object.fromEntries(entries), changes: this.#changes, retainedTypeNames };
  }

  #getSection(key: string): Omit<MergeNode<RawMap>, "isRecorded"> {
    return {
      base: this.base && toRawMap(this.base[key]),
      ours: toRawMap(this.ours[key]),
      theirs: toRawMap(this.theirs[key]),
      path: [key],
      changes: this.#changes,
    };
  }

  #hasUserContent({ base, ours, path }: MergeNode): boolean {
    return base === undefined || isEdited(base, ours) || this.hasComment(path);
  }

  /** Merges a type or a message. One that the schema removed is kept if it has the user's edits or comments. */
  #mergeEntry(node: MergeNode, mergeContents: (node: MergeNode) => unknown): unknown {
    const { path } = node;
    if (node.ours === undefined) {
      this.#changes.push({ kind: "added", path });
      return node.theirs;
    }
    if (node.theirs !== undefined) return mergeContents(node);
    if (!this.#hasUserContent(node)) {
      this.#changes.push({ kind: "removed", path });
      return undefined;
    }
    const hasRecord = this.base !== undefined;
    const isAddedByUser = hasRecord && node.base === undefined;
    if (!isAddedByUser) this.#changes.push({ kind: "kept", path, isConflict: hasRecord });
    return node.ours;
  }

  #mergeMessages(group: MessageGroup): RawMap {
    const hasScopes = Object.keys(toRawMap(this.ours["scopes"])).length > 0;
    const needsScope = hasScopes && group !== "events" && messageGroups[group].from === "server";
    return mergeMaps(this.#getSection(group), (node) => {
      const message = this.#mergeEntry(node, mergeMessage);
      return needsScope && node.ours === undefined ? { ...toRawMap(message), scope: "todo" } : message;
    });
  }

  /** `bodies` are the merged schemas outside `types`. A type that the schema removed is kept while it is reachable. */
  #mergeTypes(bodies: readonly unknown[]): { types: RawMap; retainedTypeNames: string[] } {
    const section = this.#getSection("types");
    const { base: baseTypes = {}, ours: ourTypes } = section;
    const editedRenames = [...findTypeRenames(this.base ?? {}, this.theirs)].filter(
      ([newName, oldName]) =>
        !Object.hasOwn(ourTypes, newName) &&
        Object.hasOwn(ourTypes, oldName) &&
        isEdited(baseTypes[oldName], ourTypes[oldName]),
    );
    const oldNamesByNewName = new Map(editedRenames);
    const oldNames = new Set(oldNamesByNewName.values());
    const removedNames = new Set<string>();

    const types = mergeMaps(section, (node, name) => {
      const oldName = oldNamesByNewName.get(name);
      if (oldName !== undefined) {
        this.#changes.push({ kind: "added", path: node.path });
        return mergeSchema({ ...node, base: baseTypes[oldName], ours: ourTypes[oldName] }, "schema");
      }
      // The edits of a renamed type move to its new name. Its comments cannot, so they keep it in the file.
      const hasMovedEdits = oldNames.has(name) && !this.hasComment(node.path);
      if (node.theirs !== undefined || (this.#hasUserContent(node) && !hasMovedEdits)) {
        return this.#mergeEntry(node, () => mergeSchema(node, "schema"));
      }
      removedNames.add(name);
      return node.ours;
    });
    if (removedNames.size === 0) return { types, retainedTypeNames: [] };

    const remainingNames = Object.keys(types).filter((name) => !removedNames.has(name));
    const usedNames = getReachableTypeNames(types, bodies, remainingNames);
    for (const name of removedNames) {
      this.#changes.push({ kind: usedNames.has(name) ? "kept" : "removed", path: ["types", name] });
      if (!usedNames.has(name)) delete types[name];
    }
    return { types, retainedTypeNames: [...removedNames].filter((name) => usedNames.has(name)) };
  }
}

function mergeWireValue(node: MergeNode, key: string): unknown {
  if (key !== "envelope") return mergeAtom(node, "ours");
  const { base, ours, theirs } = node;
  if (theirs === undefined && base === undefined) return ours;
  const envelope = mergeSchema({ ...node, base: base ?? {}, ours: ours ?? {}, theirs: theirs ?? {} }, "body");
  return isSameJson(envelope, {}) ? undefined : envelope;
}

function mergeMessage(node: MergeNode): unknown {
  const base = isRecord(node.base) ? node.base : undefined;
  const ours = toRawMap(node.ours);
  const merged = mergeMaps({ ...node, base, ours, theirs: toRawMap(node.theirs) }, mergeMessageValue, true);
  return isSameJson(merged, ours) ? node.ours : merged;
}

function mergeMessageValue(node: MergeNode, key: string): unknown {
  // An imported result is often a guess, so the user's choice takes precedence.
  if (key === "result" && isReplacedByUser(node)) return mergeAtom({ ...node, isRecorded: true }, "ours");
  return bodyKeys.includes(key) ? mergeMember(node, "body") : mergeAtom(node, "ours");
}

/** Whether the user set another type, as opposed to editing an inline schema. */
function isReplacedByUser({ base, ours, theirs }: MergeNode): boolean {
  if (!isEdited(base, ours)) return false;
  if (base === undefined) return ours !== undefined && !(isRecord(ours) && isRecord(theirs));
  return !(isRecord(base) && isRecord(ours));
}

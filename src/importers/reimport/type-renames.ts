import { toCanonicalJson, isRecord, getOwn } from "../../json-schema/json.js";
import { parseReferenceName } from "../../json-schema/schema.js";
import { type RawMap, toRawMap, getFieldName, toLongForm } from "../shorthands/long-form.js";
import { getExpressionNames } from "../shorthands/reachability.js";

/**
 * Finds the types that the schema renamed between `base` and `theirs`, and returns each old name by its new name. A new
 * type is a rename when it resembles a removed type whose references it took over, or is the only one with the same text.
 */
export function findTypeRenames(base: RawMap, theirs: RawMap): Map<string, string> {
  const [oldTypes, newTypes] = [toRawMap(base["types"]), toRawMap(theirs["types"])];
  const [oldNames, newNames] = [new Set(Object.keys(oldTypes)), new Set(Object.keys(newTypes))];
  const [removed, added] = [oldNames.difference(newNames), newNames.difference(oldNames)];
  const renames = new Map<string, string>();
  if (removed.size === 0 || added.size === 0) return renames;

  function addRename(oldName: string, newName: string): void {
    if (!removed.has(oldName) || !added.has(newName) || renames.has(newName)) return;
    if (!areSimilar(oldTypes[oldName], newTypes[newName])) return;
    renames.set(newName, oldName);
    compareReferences(oldTypes[oldName], newTypes[newName]);
  }
  function compareReferences(oldValue: unknown, newValue: unknown): void {
    if (typeof oldValue === "string" && typeof newValue === "string") {
      if (oldValue === newValue) return;
      const [before, after] = [getTypeNames(oldValue), getTypeNames(newValue)];
      if (before.length === after.length) before.forEach((name, index) => addRename(name, after[index]!));
    } else if (Array.isArray(oldValue) && Array.isArray(newValue)) {
      if (oldValue.length === newValue.length)
        oldValue.forEach((item, index) => compareReferences(item, newValue[index]));
    } else if (isRecord(oldValue) && isRecord(newValue)) {
      for (const [key, value] of Object.entries(oldValue)) compareReferences(value, getOwn(newValue, key));
    }
  }
  compareReferences(base, theirs);

  const removedByText = Map.groupBy(removed, (name) => toCanonicalJson(oldTypes[name]));
  for (const [text, names] of Map.groupBy(added, (name) => toCanonicalJson(newTypes[name]))) {
    const candidates = removedByText.get(text) ?? [];
    // Unrelated types are often both a plain string.
    const isDistinctive = getMemberNames(newTypes[names[0]!]).size > 0;
    if (isDistinctive && names.length === 1 && candidates.length === 1) addRename(candidates[0]!, names[0]!);
  }
  return renames;
}

function getTypeNames(text: string): string[] {
  if (text.startsWith("#/types/")) return [parseReferenceName(text)];
  return getExpressionNames(text);
}

/** Returns the names of a type's fields and variants, and its enum values. */
function getMemberNames(raw: unknown): Set<string> {
  const keywords = toLongForm(raw, "schema");
  const keys = ["fields", "properties", "variants"].flatMap((keyword) => Object.keys(toRawMap(keywords[keyword])));
  const values = Array.isArray(keywords["enum"]) ? keywords["enum"].map(toCanonicalJson) : [];
  return new Set([...keys.map(getFieldName), ...values]);
}

/** Returns whether `newType` keeps at least half of the members of `oldType`, or neither has any. */
function areSimilar(oldType: unknown, newType: unknown): boolean {
  const [oldMembers, newMembers] = [getMemberNames(oldType), getMemberNames(newType)];
  if (oldMembers.size === 0) return newMembers.size === 0;
  return oldMembers.intersection(newMembers).size * 2 >= oldMembers.size;
}

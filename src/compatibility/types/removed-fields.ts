import { split } from "change-case";
import { distance } from "fastest-levenshtein";
import { getAlternatives } from "../../ir/alternatives.js";
import type { Field, ObjectType } from "../../ir/types.js";
import type { MessagePart } from "../message-parts.js";
import { getOtherSide, mapSides, type VersionPair } from "../version-pair.js";
import { createMutualBreaks, haveSameStructure, type SemanticBreak } from "./type-comparison.js";

/** The break of a value that is no longer declared. A client may ignore any part of a result that it requested. */
export const ignoredValueBreak: SemanticBreak = {
  writer: "old",
  explanation: "The old version still writes it, and the new one ignores it.",
  appliesTo: ({ group, name }: MessagePart) => group !== "clientRequests" || name !== "result",
};

/** Returns the breaks that removing `field` causes even if both versions accept every value. */
export function getRemovedFieldBreaks(objects: VersionPair<ObjectType>, field: Field): SemanticBreak[] {
  if (field.type.target.kind === "never") return [];
  const replacement = findReplacement(objects, field);
  if (!replacement) return [ignoredValueBreak];
  return createMutualBreaks(
    `It was probably renamed to ${replacement.name}, and each version ignores the other's name.`,
  );
}

/** Returns the added field that `removed` was probably renamed to. */
function findReplacement(objects: VersionPair<ObjectType>, removed: Field): Field | undefined {
  const unmatchedFields = mapSides((side) =>
    [...objects[side].fields.values()].filter(({ name }) => !objects[getOtherSide(side)].fields.has(name)),
  );
  const isOnlyChange = unmatchedFields.old.length === 1 && unmatchedFields.new.length === 1;
  const description = removed.type.getAnnotation("description");
  const removedWords = splitWords(removed.name);
  const hasSameType = (added: Field) => haveSameStructure({ old: removed.type, new: added.type });
  const hasCommonKind = (added: Field) => !getNonNullKinds(removed).isDisjointFrom(getNonNullKinds(added));

  // The most reliable criterion is first.
  const criteria: ((added: Field) => boolean)[] = [
    (added) => splitWords(added.name).join("") === removedWords.join(""),
    (added) => description !== undefined && description === added.type.getAnnotation("description"),
    (added) => (hasSameType(added) || hasCommonKind(added)) && areNamesSimilar(removed.name, added.name),
    (added) => isOnlyChange && hasSameType(added),
    (added) => hasSameType(added) && splitWords(added.name).some((word) => removedWords.includes(word)),
  ];
  for (const isReplacement of criteria) {
    const replacement = unmatchedFields.new.find(isReplacement);
    if (replacement) return replacement;
  }
  return undefined;
}

function getNonNullKinds(field: Field): Set<string> {
  const kinds = getAlternatives(field.type).map(({ type }) => type.kind);
  return new Set(kinds.filter((kind) => kind !== "null"));
}

const splitWords = (name: string) => split(name).map((word) => word.toLowerCase());

/** Whether one name has all the words of the other, or at most a third of their letters differ. */
function areNamesSimilar(oldName: string, newName: string): boolean {
  const oldWords = new Set(splitWords(oldName));
  const newWords = new Set(splitWords(newName));
  if (oldWords.isSubsetOf(newWords) || newWords.isSubsetOf(oldWords)) return true;
  return distance(oldName.toLowerCase(), newName.toLowerCase()) <= Math.max(oldName.length, newName.length) / 3;
}

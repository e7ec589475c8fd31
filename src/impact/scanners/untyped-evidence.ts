import { split } from "change-case";

/** The parts of a union that untyped code can be matched against. */
export interface UnionTags {
  name: string;
  /** The discriminator field. Undefined for an enum, or when it is unknown. */
  tagField: string | undefined;
  /** The tag values, as they appear on the wire. */
  tags: readonly string[];
}

/** Log levels, stream events and task states use these strings too, so they do not identify a union. */
const commonWords = new Set(
  `error warning warn info debug message data close end exit open ready connect disconnect text image audio user
  assistant system pending running completed failed cancelled success none auto default low medium high`.split(/\s+/),
);

const splitWords = (name: string): string[] => split(name).map((word) => word.toLowerCase());

/** Unrelated objects have a `type` or a `status`, but `method` and `sessionUpdate` are specific to a protocol. */
export const isDistinctiveTagField = (field = ""): boolean => field === "method" || splitWords(field).length > 1;

/** Tests whether the identifier `valueName` suggests `union`: `method` for a method tag, or `status` for `TurnStatus`. */
function isNamedAfterUnion(valueName: string, union: UnionTags): boolean {
  const lastWord = splitWords(valueName).at(-1);
  return lastWord !== undefined && lastWord === splitWords(union.tagField ?? union.name).at(-1);
}

/**
 * Tests whether untyped code that compares a value with `strings` dispatches on the tags of `union`.
 * `valueName` is the identifier or field that holds the value, or "" when there is none.
 */
export function isDispatchOnTags(strings: readonly string[], valueName: string, union: UnionTags): boolean {
  const distinctStrings = new Set(strings);
  const matchedTags = [...distinctStrings.intersection(new Set(union.tags))];
  const matchedShare = matchedTags.length / distinctStrings.size;
  const isNamed = isNamedAfterUnion(valueName, union);
  if (valueName === union.tagField && isDistinctiveTagField(valueName)) return matchedTags.length > 0;

  const compoundTagCount = matchedTags.filter((tag) => splitWords(tag).length > 1).length;
  if (matchedTags.length < 2) return isNamed && compoundTagCount === 1 && matchedShare === 1;
  if (compoundTagCount >= 3) return true;
  if (matchedTags.some((tag) => !commonWords.has(tag))) return matchedShare >= (isNamed ? 1 / 2 : 2 / 3);
  return isNamed && matchedShare === 1;
}

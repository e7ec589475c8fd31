import { split } from "change-case";
import { formatList } from "../diagnostics/format-text.js";

/** The properties of a union member by which its similarity to another is scored. */
export interface SimilarityFeatures {
  name: string;
  tags: readonly string[];
  payload: readonly string[];
}

/** A member that is similar to the analyzed variant. */
export interface Sibling {
  name: string;
  score: number;
  /** Completes "names X, which …". */
  reason: string;
  /** Among the most similar, so that a site which names it probably needs the variant too. */
  isClose: boolean;
}

const splitWords = (name: string) => split(name).map((word) => word.toLowerCase().replace(/(?<=...)s$/, ""));
const areSetsEqual = (a: readonly string[], b: readonly string[]) =>
  a.length === b.length && a.every((x) => b.includes(x));

/**
 * Returns a function that scores the word overlap of two names from 0 to 1. Rare words and the last word weigh more.
 */
function createNameScorer(members: readonly SimilarityFeatures[]): (a: string, b: string) => number {
  const wordCounts = new Map<string, number>();
  for (const { name } of members)
    for (const word of new Set(splitWords(name))) wordCounts.set(word, (wordCounts.get(word) ?? 0) + 1);
  const getRarity = (word: string) => Math.log(2 + members.length / Math.max(2, wordCounts.get(word) ?? 0));
  const getWordWeights = (name: string) =>
    new Map(splitWords(name).map((word, index, all) => [word, getRarity(word) * (index === all.length - 1 ? 2 : 1)]));
  return (a, b) => {
    const leftWeights = getWordWeights(a);
    const rightWeights = getWordWeights(b);
    let sharedWeight = 0;
    let totalWeight = 0;
    for (const word of new Set([...leftWeights.keys(), ...rightWeights.keys()])) {
      const leftWeight = leftWeights.get(word) ?? 0;
      const rightWeight = rightWeights.get(word) ?? 0;
      sharedWeight += Math.min(leftWeight, rightWeight);
      totalWeight += Math.max(leftWeight, rightWeight);
    }
    return totalWeight === 0 ? 0 : sharedWeight / totalWeight;
  };
}

const minCloseScore = 0.25;

/** Returns the members of `others` that are similar to `variant`, in descending order of score. */
export function findSiblings(variant: SimilarityFeatures, others: readonly SimilarityFeatures[]): Sibling[] {
  const scoreNames = createNameScorer(others);
  const samePayloadMembers = others.filter(
    ({ payload }) => payload.length > 0 && areSetsEqual(payload, variant.payload),
  );
  const scored = others.map((other) => {
    const sharesTag = other.tags.some((tag) => variant.tags.includes(tag));
    // A payload that many members share, such as a single thread id, is weak evidence of similarity.
    const payload = samePayloadMembers.includes(other) ? 0.5 / Math.sqrt(samePayloadMembers.length) : 0;
    const name = scoreNames(variant.name, other.name);
    const traits = [
      sharesTag && "the same tag",
      payload > 0 && "the same field names",
      name >= 0.15 && "a similar name",
    ];
    const reason = `has ${formatList(
      traits.filter((trait) => trait !== false),
      "and",
    )}`;
    return { name: other.name, score: (sharesTag ? 1 : 0) + payload + name, reason, sharesTag };
  });
  const best = Math.max(...scored.map(({ score }) => score));
  return scored
    .filter(({ score }) => score > 0)
    .map(({ sharesTag, ...rest }) => ({
      ...rest,
      isClose: sharesTag || rest.score >= Math.max(minCloseScore, 0.8 * best),
    }))
    .toSorted((a, b) => b.score - a.score);
}

/** Creates the siblings for the `names` given with `--like`. */
export const createExplicitSiblings = (names: readonly string[]): Sibling[] =>
  names.map((name) => ({ name, score: 1, reason: "was given as --like", isClose: true }));

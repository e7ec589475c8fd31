import { split } from "change-case";

interface RequestNames {
  method: string;
  paramsTypeName: string | undefined;
}

/** The number of words that a type's name and a request's names share, as a fraction of the words of each. */
interface Similarity {
  typeCoverage: number;
  requestCoverage: number;
}

const stopWords = new Set(["params", "request", "response", "result"]);
const noSimilarity: Similarity = { typeCoverage: 0, requestCoverage: 0 };

function getWords(name: string): Set<string> {
  const words = split(name).map((word) => word.toLowerCase());
  return new Set(words.filter((word) => !stopWords.has(word)).map((word) => (word === "read" ? "get" : word)));
}

function computeSimilarity(requestWords: ReadonlySet<string>, typeWords: ReadonlySet<string>): Similarity {
  if (typeWords.isDisjointFrom(requestWords)) return noSimilarity;
  const sharedCount = typeWords.intersection(requestWords).size;
  // One shared word is a coincidence, unless it is the only word of both.
  if (sharedCount === 1 && requestWords.size + typeWords.size > 2) return noSimilarity;
  const typeCoverage = sharedCount / typeWords.size;
  const requestCoverage = sharedCount / requestWords.size;
  return typeCoverage > 0.5 && requestCoverage >= 0.5 ? { typeCoverage, requestCoverage } : noSimilarity;
}

/** Orders the greater similarity first. */
const compareSimilarity = (first: Similarity, second: Similarity) =>
  second.typeCoverage - first.typeCoverage || second.requestCoverage - first.requestCoverage;

/** Requests can share a type if each has all words of its name, unless one of them has exactly those words. */
function isOutranked(own: Similarity, other: Similarity): boolean {
  if (own.typeCoverage < 1) return other.typeCoverage >= own.typeCoverage;
  return other.typeCoverage === 1 && other.requestCoverage === 1 && own.requestCoverage < 1;
}

/**
 * Guesses which of `types` is the result of each request, from the words that their names share. A wrong guess would
 * reject valid responses, so a request gets none if two types tie, or if another request matches its type better.
 */
export function guessResults<Request extends RequestNames, Type extends { name: string }>(
  requests: readonly Request[],
  types: readonly Type[],
): Map<Request, Type> {
  const wordsByType = types.map(({ name }) => getWords(name));
  const matrix = requests.map(({ method, paramsTypeName = "" }) => {
    const requestWords = getWords(`${method} ${paramsTypeName}`);
    return wordsByType.map((typeWords) => computeSimilarity(requestWords, typeWords));
  });
  const results = new Map<Request, Type>();
  for (const [requestIndex, row] of matrix.entries()) {
    const [best, secondBest] = row.filter(({ typeCoverage }) => typeCoverage > 0).toSorted(compareSimilarity);
    if (!best || (secondBest && compareSimilarity(best, secondBest) === 0)) continue;
    const typeIndex = row.indexOf(best);
    if (matrix.some((otherRow) => otherRow !== row && isOutranked(best, otherRow[typeIndex]!))) continue;
    results.set(requests[requestIndex]!, types[typeIndex]!);
  }
  return results;
}

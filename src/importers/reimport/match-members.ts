import { toCanonicalJson } from "../../json-schema/json.js";
import { getFieldName, toLongForm } from "../shorthands/long-form.js";

/** A changed member is compared with this many others in each direction, so that a large union takes linear time. */
const searchRadius = 50;

/** Returns, for each member of `from`, the index of the most similar member of `to`. No index is used twice. */
export function matchMembers(from: readonly unknown[], to: readonly unknown[]): (number | undefined)[] {
  const indexesByText = Map.groupBy(to.keys(), (index) => toCanonicalJson(to[index]));
  const matches = from.map((member) => indexesByText.get(toCanonicalJson(member))?.shift());
  const freeIndexes = new Set(to.keys());
  for (const index of matches) if (index !== undefined) freeIndexes.delete(index);

  const targets = [...freeIndexes].map((toIndex) => ({ toIndex, features: getFeatures(to[toIndex]) }));
  const unmatchedIndexes = [...from.keys()].filter((index) => matches[index] === undefined);
  const candidates = unmatchedIndexes.flatMap((fromIndex, position) => {
    const ownFeatures = getFeatures(from[fromIndex]);
    const nearbyTargets = targets.slice(Math.max(0, position - searchRadius), position + searchRadius);
    return nearbyTargets.map(({ toIndex, features }) => ({
      fromIndex,
      toIndex,
      score: getJaccardIndex(ownFeatures, features),
    }));
  });
  for (const { fromIndex, toIndex, score } of candidates.toSorted((first, second) => second.score - first.score)) {
    if (score > 0 && matches[fromIndex] === undefined && freeIndexes.delete(toIndex)) matches[fromIndex] = toIndex;
  }
  return matches;
}

function getJaccardIndex(first: ReadonlySet<string>, second: ReadonlySet<string>): number {
  const sharedCount = first.intersection(second).size;
  return sharedCount / (first.size + second.size - sharedCount);
}

/** Returns the path of each nested key in `member`, and the path and value of each scalar. Paths omit list indexes. */
function getFeatures(member: unknown): Set<string> {
  const features = new Set<string>();
  function visitValue(value: unknown, path: string, depth: number): void {
    if (typeof value !== "object" || value === null) {
      features.add(`${path}=${String(value)}`);
    } else if (Array.isArray(value)) {
      for (const item of value) visitValue(item, path, depth + 1);
    } else {
      for (const [key, child] of Object.entries(value)) {
        const childPath = `${path}/${getFieldName(key)}`;
        if (depth > 0) features.add(childPath);
        visitValue(child, childPath, depth + 1);
      }
    }
  }
  visitValue(toLongForm(member, "schema"), "", 0);
  return features;
}

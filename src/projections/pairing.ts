/** Lowercases `name` and removes its insignificant separators: `-1` is not `1`, and `1.5` is not `15`. */
export const removeCaseStyle = (name: string): string =>
  name.replace(/(?<=\p{L})[-_/. ]+|(?<=\d)[-_/. ]+(?=\p{L})/gu, "").toLowerCase();

/** Returns the candidates named exactly `name`, or else those that differ from it only in case style. */
export function findByName<T extends { name?: string | undefined }>(name: string, candidates: readonly T[]): T[] {
  const exactMatches = candidates.filter((candidate) => candidate.name === name);
  if (exactMatches.length > 0) return exactMatches;
  const normalizedName = removeCaseStyle(name);
  return candidates.filter(
    (candidate) => candidate.name !== undefined && removeCaseStyle(candidate.name) === normalizedName,
  );
}

/** Whether `path` is `prefix` or one of its descendants. */
export const hasPrefix = (path: readonly string[], prefix: readonly string[]): boolean =>
  prefix.length <= path.length && prefix.every((name, index) => name === path[index]);

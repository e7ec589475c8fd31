import { join } from "node:path";
import type { Options } from "prettier";
import { normalizeLineEndings } from "../source/text.js";
import type { Cache } from "./cache.js";
import { computeDigest } from "./digest.js";
import type { ManifestFile } from "./manifest.js";
import { type ExistingFile, OutputDirectory } from "./output-directory.js";
import { getStyles } from "./styles.js";

/** A generated file whose `actual` text on disk is not the `expected` text that `gen` would write. */
export type Drift = { file: string } & (
  | { kind: "missing"; actual?: never; expected: string }
  | { kind: "changed"; actual: string; expected: string }
  | { kind: "orphaned"; actual: string; expected?: never }
);

/** A generated file, together with what is at its path. */
export interface RenderedFile {
  entry: ManifestFile;
  /** The user's Prettier options, if the file follows them. */
  style: Options | undefined;
  existing: ExistingFile;
  /** The final text. It is undefined if `existing` is a conflict or is known to be current. */
  expected: Promise<string> | undefined;
}

const getCacheKey = (entry: ManifestFile, style: Options | undefined) => ["file", entry.path, entry.inputDigest, style];

/** Whether `existing` has the digest that an earlier run computed from the same `entry` and `style`. */
export function isKnownOutput(
  existing: ExistingFile,
  entry: ManifestFile,
  style: Options | undefined,
  cache: Cache,
): boolean {
  return existing.kind === "generated" && computeDigest(existing.text) === cache.get(getCacheKey(entry, style));
}

/** Whether the cache alone shows that every file of `entries` is current in `directory`. */
export async function areFilesCurrent(
  directory: string,
  entries: readonly ManifestFile[],
  cache: Cache,
): Promise<boolean> {
  const outputDirectory = new OutputDirectory(directory);
  const styles = await getStyles(directory, entries, cache);
  return entries.every((entry) =>
    isKnownOutput(outputDirectory.read(entry.path), entry, styles.get(entry.path), cache),
  );
}

/** Returns the missing and changed files among `files`, and caches the digest of each expected text. */
export async function findStaleFiles(
  directory: string,
  files: readonly RenderedFile[],
  cache: Cache,
): Promise<Drift[]> {
  const staleFiles: Drift[] = [];
  for (const { entry, style, existing, expected: pendingText } of files) {
    if (!pendingText) continue;
    const file = join(directory, entry.path);
    const expected = await pendingText;
    const normalized = normalizeLineEndings(expected);
    cache.set(getCacheKey(entry, style), computeDigest(normalized));
    if (existing.kind !== "generated") staleFiles.push({ kind: "missing", file, expected });
    else if (existing.text !== normalized)
      staleFiles.push({
        kind: "changed",
        file,
        actual: existing.text,
        expected,
      });
  }
  return staleFiles;
}

/** Returns the files in `directory` that `gen` wrote and that `entries` no longer lists. */
export function findOrphanedFiles(directory: string, entries: readonly ManifestFile[]): Drift[] {
  const orphans = new OutputDirectory(directory).findOrphans(new Set(entries.map(({ path }) => path)));
  return orphans.map(({ path, head }) => ({
    kind: "orphaned",
    file: join(directory, path),
    actual: head,
  }));
}

import { statSync } from "node:fs";
import { extname, relative, resolve, sep } from "node:path";
import { globSync } from "tinyglobby";
import { Failure } from "../diagnostics/failure.js";
import type { Scan, Scanner, UnionQuery } from "./scan.js";
import { isAssetFile, reportUnsupportedFiles } from "./unsupported-files.js";

const languages: { extensions: string[]; load: () => Promise<Scanner> }[] = [
  {
    extensions: [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"],
    load: async () => (await import("./scanners/typescript/index.js")).scanTypescript,
  },
  { extensions: [".rs"], load: async () => (await import("./scanners/rust/index.js")).scanRust },
  { extensions: [".py", ".pyi"], load: async () => (await import("./scanners/python/index.js")).scanPython },
];
const hasScanner = (file: string) => languages.some(({ extensions }) => extensions.includes(extname(file)));
const isSource = (file: string) => !isAssetFile(file);

const ignoredGlobs = ["**/{node_modules,site-packages,dist}/**", "**/target/{debug,release}/**", "**/*.min.js"];
const testPathPattern =
  /(^|\/)(tests?|__tests__|e2e|benches)\/|[._](test|tests|spec)\.\w+$|(^|\/)(test_[^/]*|tests|conftest)\.\w+$/;

/** The consumer files by absolute path. `isTest` is derived from the path. */
export type Consumers = Map<string, { isTest: boolean }>;

function findSourceFiles(root: string, pattern: string): Consumers {
  const files = globSync(pattern, { cwd: root, ignore: ignoredGlobs, absolute: true }).filter(isSource).toSorted();
  return new Map(
    files.map((file) => [resolve(file), { isTest: testPathPattern.test(relative(root, file).replaceAll(sep, "/")) }]),
  );
}

/** Counts the files of `consumers` that are in a language with a scanner. */
export const countScannedFiles = (consumers: Consumers): number => [...consumers.keys()].filter(hasScanner).length;

/**
 * Expands `patterns` relative to `directory`. Throws if one matches no source file, since every report would then be
 * empty.
 */
export function findConsumersByPatterns(directory: string, patterns: readonly string[]): Consumers {
  const consumers: Consumers = new Map();
  for (const pattern of patterns) {
    const [, negation, parentPrefix = "", rest = ""] = /^(!?)((?:\.\.?\/)*)([^]*)$/.exec(pattern)!;
    const matchedFiles = findSourceFiles(resolve(directory, parentPrefix), rest || "**");
    if (matchedFiles.size === 0 && !negation)
      throw new Failure(`The consumers pattern ${pattern} matches no source file.`);
    for (const [file, metadata] of matchedFiles) {
      if (negation) consumers.delete(file);
      else consumers.set(file, metadata);
    }
  }
  if (patterns.length > 0 && consumers.size === 0) throw new Failure("The consumers patterns leave no source file.");
  return consumers;
}

/** Returns the source files in `paths`, which may be files or directories. */
export function findConsumersInPaths(paths: readonly string[]): Consumers {
  const entries = paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Failure(`${path} does not exist.`);
    const singleFile: Consumers = new Map(isSource(path) ? [[resolve(path), { isTest: false }]] : []);
    const matchedFiles = stats.isDirectory() ? findSourceFiles(resolve(path), "**") : singleFile;
    if (!matchedFiles.keys().some(hasScanner))
      throw new Failure(`There is no TypeScript, JavaScript, Vue, Svelte, Rust or Python source in ${path}.`);
    return [...matchedFiles];
  });
  return new Map(entries);
}

/** Runs one scan for each language of `files`. The last scan reports the files that have no scanner. */
export async function scanAll(
  files: string[],
  unions: readonly UnionQuery[],
  pending: ReadonlyMap<string, string>,
): Promise<Scan[]> {
  if (unions.length === 0) return [];
  const jobs = languages
    .map(({ extensions, load }) => ({ load, files: files.filter((file) => extensions.includes(extname(file))) }))
    .filter((job) => job.files.length > 0);
  const scans = await Promise.all(jobs.map(async (job) => (await job.load())({ files: job.files, unions, pending })));
  const unsupportedFiles = files.filter((file) => !hasScanner(file));
  return [...scans, { unions: [], sites: [], findings: reportUnsupportedFiles(unsupportedFiles, unions) }];
}

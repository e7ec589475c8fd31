import { once } from "node:events";
import { realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { findRepositoryRoot } from "../diagnostics/repository.js";
import { readIfPresent } from "./paths.js";

/**
 * Calls `onChange` when one of `files` is saved, created or removed, or a directory above it is replaced. A watcher
 * stays attached to a replaced directory, so start a new one after each change.
 */
export async function watchFiles(files: Iterable<string>, onChange: () => void): Promise<FSWatcher> {
  const realPaths = [...files].flatMap((file) => readIfPresent(() => realpathSync(file)) ?? []);
  const ancestries = [...files, ...realPaths].map(getAncestry);
  const paths = new Set(ancestries.flat());
  const roots = new Set(ancestries.map((ancestry) => ancestry.at(-1)!));
  const watcher = watch([...roots], { ignoreInitial: true, ignored: (path) => !paths.has(resolve(path)) });
  // Chokidar drops a change that follows another within 50 ms, so its raw events are used.
  watcher.on("error", onChange).on("raw", (_event, name, details) => {
    const { watchedPath } = details as { watchedPath: string };
    if (paths.has(resolve(watchedPath, name ?? "")) || name === basename(watchedPath)) onChange();
  });
  await once(watcher, "ready");
  return watcher;
}

/** Returns `file` and each directory above it, up to the first one that a branch switch cannot replace. */
function getAncestry(file: string): string[] {
  const root = findRepositoryRoot(dirname(file)) ?? dirname(dirname(dirname(file)));
  const paths = [file];
  while (paths.at(-1) !== root) paths.push(dirname(paths.at(-1)!));
  return paths;
}

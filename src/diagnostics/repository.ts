import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** Returns the nearest directory at or above `directory` that has a `.git`, which is a file in a linked worktree. */
export function findRepositoryRoot(directory: string): string | undefined {
  for (let current = resolve(directory); ; current = dirname(current)) {
    if (existsSync(join(current, ".git"))) return current;
    if (dirname(current) === current) return undefined;
  }
}

/** Splits `<revision>:<path>`. A drive letter is not a revision. */
export function parseRevisionPath(name: string): { revision: string; path: string } | undefined {
  const [, revision, path] = /^([^:]{2,}):(.+)$/.exec(name) ?? [];
  return revision === undefined || path === undefined ? undefined : { revision, path };
}

/** Whether git resolves the `path` of `<revision>:<path>` from the working directory instead of the repository root. */
export const isRelativeToWorkingDirectory = (path: string): boolean => /^\.\.?\//.test(path);

/**
 * Returns the path of `file` from the repository root, as GitHub needs it: with forward slashes and no symbolic link.
 * A checkout with no `.git` has its root in `GITHUB_WORKSPACE`. Outside a repository, the working directory is the root.
 */
export function getRepositoryPath(file: string): string {
  const committed = existsSync(file) ? undefined : parseRevisionPath(file);
  if (committed && !isRelativeToWorkingDirectory(committed.path)) return committed.path;
  const absolutePath = resolve(committed?.path ?? file);
  const realPath = resolveLinks(absolutePath);
  const roots = [findRepositoryRoot("."), findRepositoryRoot(dirname(realPath)), process.env.GITHUB_WORKSPACE];
  const candidates = roots.flatMap((root) =>
    root ? [relative(resolveLinks(resolve(root)), realPath), relative(root, absolutePath)] : [],
  );
  const path = candidates.find((each) => each.split(sep)[0] !== ".." && !isAbsolute(each));
  return (path ?? relative(".", absolutePath)).replaceAll(sep, "/") || ".";
}

/** Resolves the symbolic links in the part of `path` that exists. */
function resolveLinks(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(resolveLinks(dirname(path)), basename(path));
}

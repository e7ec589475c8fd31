import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { getErrorCode, readIfPresent } from "../../output/paths.js";

/**
 * Locks the trace `path` for this process. Returns a function that releases the lock, or undefined if a running process
 * holds it.
 *
 * A lock is a file that holds its owner's pid. Removing a stale one would race with another process that does the same,
 * so it is taken over by creating the next lock file, and the new owner removes them all on release.
 */
export function tryLockTrace(path: string): (() => void) | undefined {
  const lockPaths: string[] = [];
  for (;;) {
    const lockPath = join(dirname(path), `.${basename(path)}.${lockPaths.length + 1}.lock`);
    try {
      writeFileSync(lockPath, String(process.pid), { flag: "wx" });
      return () => [...lockPaths, lockPath].forEach((file) => rmSync(file, { force: true }));
    } catch (error) {
      if (getErrorCode(error) !== "EEXIST") throw error;
    }
    if (!isStale(lockPath)) return undefined;
    lockPaths.push(lockPath);
  }
}

/** An empty lock file is not stale: its owner is about to write it. */
function isStale(lockPath: string): boolean {
  const ownerPid = Number(readIfPresent(() => readFileSync(lockPath, "utf8")));
  if (!(ownerPid > 0)) return false;
  try {
    process.kill(ownerPid, 0);
    return false;
  } catch (error) {
    return getErrorCode(error) === "ESRCH";
  }
}

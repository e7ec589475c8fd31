import { mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { onExit } from "signal-exit";
import writeFileAtomic from "write-file-atomic";
import { getDirectoryChain, getErrorCode, isWithin, readIfPresent } from "./paths.js";

/** Replaces `file` atomically, so that a killed process leaves either the old or the new content. */
export function writeAtomically(file: string, content: string | Buffer, remainingAttempts = 5): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, content, { fsync: false });
  } catch (error) {
    // A concurrent run may remove this run's temporary file as an orphan.
    if (getErrorCode(error) !== "ENOENT" || remainingAttempts === 1) throw error;
    writeAtomically(file, content, remainingAttempts - 1);
  }
}

/** Writes the `expected` text of each file atomically. */
export function writeFiles(files: readonly { file: string; expected: string }[]): void {
  // Without a registered exit handler, each write would install and remove a handler for every signal.
  const removeExitHandler = onExit(() => {});
  try {
    for (const { file, expected } of files) writeAtomically(file, expected);
  } finally {
    removeExitHandler();
  }
}

/** Removes `file`, and each directory inside `outputDirectory` that becomes empty. */
export function removeFile(outputDirectory: string, file: string): void {
  rmSync(file, { force: true });
  for (const directory of getDirectoryChain(dirname(file))) {
    if (isWithin(directory, outputDirectory)) break;
    if (readIfPresent(() => readdirSync(directory))?.length === 0) readIfPresent(() => rmdirSync(directory));
  }
}

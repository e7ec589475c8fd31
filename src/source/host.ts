import { readText } from "./text.js";

/** How the compiler reads a definition: from the disk, from a git revision, or from text that is already in memory. */
export interface Host {
  /** Returns the text of `file` with LF line endings, or throws a `Failure`. */
  readText(file: string): string;
}

/** Reads files from the disk. */
export const fileSystemHost: Host = { readText };

import type { ReadLines } from "../diagnostics/reporters/text.js";
import { readText } from "./text.js";

/** Reads each file once, for the code frames of a report. */
export function createLineReader(): ReadLines {
  const files = new Map<string, string[] | undefined>();
  return (file) => {
    try {
      if (!files.has(file)) files.set(file, readText(file).split("\n"));
    } catch {
      // The finding is then shown without its code frame.
      files.set(file, undefined);
    }
    return files.get(file);
  };
}

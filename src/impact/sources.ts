import { type Finding, createFindingAt, getFileStart } from "../diagnostics/finding.js";
import { readText } from "../source/text.js";
import type { ScanRequest } from "./scan.js";

/** A consumer file with its text. */
export interface Source {
  file: string;
  text: string;
}

/** Reads `files`, preferring the text in `pending`. Returns a finding for each file that cannot be read. */
export function readSources({ files, pending }: Omit<ScanRequest, "unions">): {
  sources: Source[];
  findings: Finding[];
} {
  const sources: Source[] = [];
  const findings: Finding[] = [];
  for (const file of files) {
    try {
      sources.push({ file, text: pending.get(file) ?? readText(file) });
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      findings.push(createFindingAt("unreadable-consumer", getFileStart(file), `This file was not scanned: ${cause}`));
    }
  }
  return { sources, findings };
}

import type { Report } from "../diagnostics/report.js";
import { formatDisplayPath } from "../diagnostics/reporters/index.js";
import type { Pairing } from "../ir/program.js";
import { compareVersions } from "./comparison.js";
import { createDiffReport } from "./reporters/index.js";
import { loadVersion } from "./version.js";

/** The options of `diff`. */
export interface DiffOptions {
  /** The old version: a definition, a published schema or a git revision. */
  old: string;
  /** The new version, in the same forms. The default is the project's definition. */
  new?: string | undefined;
  /** Compares a published schema even if it has unresolved references. */
  allowDangling?: boolean | undefined;
  /** Pairings whose breaks are errors, besides those in `compatibility.fail`. */
  failOn?: Pairing[] | undefined;
}

/** Loads and compares two versions. `getDefinitionFile` is called only if a version needs the project's definition. */
export async function diffVersions(options: DiffOptions, getDefinitionFile: () => string): Promise<Report> {
  const oldVersion = await loadVersion(options.old, getDefinitionFile, options);
  const newName = options.new ?? formatDisplayPath(getDefinitionFile());
  const newVersion = await loadVersion(newName, getDefinitionFile, options);
  return createDiffReport(compareVersions(oldVersion, newVersion, options.failOn));
}

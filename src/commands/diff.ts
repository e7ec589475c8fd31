import { type DiffOptions, diffVersions } from "../compatibility/diff-versions.js";
import { Failure } from "../diagnostics/failure.js";
import type { Report } from "../diagnostics/report.js";
import { formatList } from "../diagnostics/format-text.js";
import { type Pairing, pairings } from "../ir/program.js";
import type { GetDefinitionFile } from "./definition-option.js";

/** Reports the changes between two versions, and the pairings that each one breaks. */
export async function runDiff(
  options: Omit<DiffOptions, "failOn"> & { failOn?: string[] | undefined },
  getDefinitionFile: GetDefinitionFile,
): Promise<Report> {
  return diffVersions({ ...options, failOn: options.failOn?.map(parsePairing) }, getDefinitionFile);
}

function parsePairing(name: string): Pairing {
  const pairing = pairings.find((candidate) => candidate === name);
  if (pairing) return pairing;
  throw new Failure(`--fail-on takes ${formatList(pairings)}, not "${name}".`);
}

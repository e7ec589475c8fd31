import type { FindingOptions } from "../../diagnostics/finding.js";
import { createFinding, type NodePath, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";

interface DanglingFinding extends UnresolvedFinding {
  reference: string;
}

/** Creates the finding for a `reference` that cannot be resolved. `reason` completes a sentence that starts with it. */
export function createDanglingFinding(
  path: NodePath,
  reference: string,
  reason: string,
  options?: FindingOptions,
): DanglingFinding {
  return { ...createFinding("dangling-reference", path, `"${reference}" ${reason}.`, options), reference };
}

const isDanglingFinding = (finding: UnresolvedFinding): finding is DanglingFinding => "reference" in finding;

/** Returns the distinct references that `findings` report as errors. A warning is for one that affects no message. */
export function getDanglingReferences(findings: readonly UnresolvedFinding[]): string[] {
  const errors = findings.filter(isDanglingFinding).filter(({ options }) => (options.severity ?? "error") === "error");
  return [...new Set(errors.map(({ reference }) => reference))];
}

/** Converts a `dangling-reference` finding to a warning, and returns any other finding unchanged. */
export function convertDanglingToWarning(finding: UnresolvedFinding): UnresolvedFinding {
  if (finding.code !== "dangling-reference") return finding;
  const fix = "Give it a type in the definition. Until then, any value is accepted.";
  return { ...finding, options: { ...finding.options, severity: "warning", fix } };
}

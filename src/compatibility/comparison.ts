import type { BreakTarget, Pairing } from "../ir/program.js";
import { applyApprovals } from "./approvals.js";
import type { Change } from "./change.js";
import { findDanglingReferenceChanges } from "./changes/dangling-references.js";
import { diffPrograms } from "./diff.js";
import { getBreakTargets } from "./verdict.js";
import type { VersionPair } from "./version-pair.js";
import type { Version } from "./version.js";

/** Two versions and their differences. */
export interface Comparison extends VersionPair<Version> {
  changes: Change[];
  /** The targets whose breaks are errors. */
  failOn: ReadonlySet<BreakTarget>;
}

/** Changes to keys that a published schema cannot state, which are ignored when it is compared with a definition. */
const definitionOnlyCodes = new Set([
  "bigint-changed",
  "cancellation-added",
  "cancellation-removed",
  "catalog-membership-changed",
  "history-declaration-changed",
  "opt-in-added",
  "opt-in-removed",
  "scope-removed",
  "withdrawal-added",
  "withdrawal-removed",
]);

/** Compares two versions. Breaks of `extraFailOn` are errors, as well as those that the new version configures. */
export function compareVersions(
  oldVersion: Version,
  newVersion: Version,
  extraFailOn: readonly Pairing[] = [],
): Comparison {
  const versions = { old: oldVersion, new: newVersion };
  const { approved, fail } = newVersion.program.compatibility;
  const areSameKind = !oldVersion.document === !newVersion.document;
  const changes = diffPrograms(oldVersion.program, newVersion.program).filter(
    ({ code }) => areSameKind || !definitionOnlyCodes.has(code),
  );
  const danglingChanges = findDanglingReferenceChanges(versions).map((change) => applyApprovals(change, approved));
  return {
    ...versions,
    changes: [...changes, ...danglingChanges],
    failOn: new Set([...fail, ...extraFailOn, "history"]),
  };
}

/** Whether `change` is an unapproved break that makes the command fail. */
export const isFailingChange = ({ failOn }: Comparison, change: Change): boolean =>
  change.approved === undefined && getBreakTargets(change).some((target) => failOn.has(target));

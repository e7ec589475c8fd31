import type { Finding } from "../../diagnostics/finding.js";
import { formatCount } from "../../diagnostics/format-text.js";
import type { Impact } from "../impact.js";
import { maxFullReports } from "./overview.js";
import { formatCode, formatNames, type RichText, formatRichText } from "./rich-text.js";
import { formatLocation, type VariantReport } from "./variant-report.js";

/** The number of warnings with one code above which they are folded into a footnote. */
export const maxWarningsPerCode = 5;

/** Returns the notes that apply to the whole report. */
export function createFootnotes(
  { scanned, generated, stubs, findings }: Impact,
  variantReports: readonly VariantReport[],
  all: boolean,
): RichText[] {
  const stale = generated.filter(({ change, mentions }) => change !== "none" && mentions.length === 0).length;
  const otherStubs = stubs.filter(
    (stub) => !variantReports.some((variantReport) => variantReport.stubs.includes(stub)),
  ).length;
  const hasUnscannedFiles = findings.some((each) => each.code === "unreadable-consumer");
  const isBrief = !all && variantReports.length > maxFullReports;
  return [
    scanned === 0 &&
      !hasUnscannedFiles &&
      formatRichText`No code was scanned, since the definition does not set ${formatCode("consumers")}.`,
    stale > 0 && formatRichText`${formatCode("protocol gen")} will also change ${formatCount(stale, "other file")}.`,
    otherStubs > 0 &&
      formatRichText`${formatCode("protocol check")} lists ${formatCount(otherStubs, "stub")} still to write for other events.`,
    isBrief &&
      formatRichText`${formatCode("protocol impact <variant>")} reports on one in full, and ${formatCode("--all")} on every one.`,
  ].filter((note) => note !== false);
}

/** Returns the groups of warnings with one code that are too large to print with code frames. */
export const findRepeatedWarnings = (findings: readonly Finding[]): Finding[][] =>
  [...new Set(findings.map((each) => each.code))]
    .map((name) => findings.filter((each) => each.code === name))
    .filter(
      (sameCodeFindings) =>
        sameCodeFindings.length > maxWarningsPerCode && sameCodeFindings.every(({ severity }) => severity !== "error"),
    );

/** Summarizes a group of warnings, and lists at most `maxCount` of their locations. */
export const formatWarningsNote = (sameCodeFindings: readonly Finding[], maxCount: number): RichText =>
  formatRichText`${formatCount(sameCodeFindings.length, "finding")} of the kind ${formatCode(sameCodeFindings[0]!.code)}, at ${formatNames(sameCodeFindings.map(formatLocation), maxCount)}.`;

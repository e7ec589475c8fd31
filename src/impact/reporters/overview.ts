import { formatCount } from "../../diagnostics/format-text.js";
import type { Status } from "../impact.js";
import { type VariantReport, getUrgentSites } from "./variant-report.js";

/** The number of variant reports above which the output starts with an overview. */
export const maxFullReports = 3;

/** Counts the sites with `status` that need attention. */
const countUrgentSites = (variantReport: VariantReport, status: Status): number =>
  getUrgentSites(variantReport).filter((site) => site.status === status).length;

/** Summarizes the required actions in a few words. Returns "" if there are none. */
export function formatActionSummary(variantReport: VariantReport): string {
  const hasRemark = (kind: string) => variantReport.remarks.some((remark) => remark.kind === kind);
  const [swallowed, broken] = [
    countUrgentSites(variantReport, "swallowed"),
    countUrgentSites(variantReport, "breaks-build"),
  ];
  return [
    swallowed > 0 && `${swallowed} swallowed`,
    broken > 0 && `${broken} breaks-build`,
    variantReport.stubs.length > 0 && `${formatCount(variantReport.stubs.length, "stub")} to write`,
    hasRemark("not-emitted") && "not emitted",
    hasRemark("not-handled") && "not handled",
  ]
    .filter(Boolean)
    .join(", ");
}

/** Sorts reports by urgency. Swallowed variants come first, since no other tool reports them. */
export function sortByUrgency(variantReports: readonly VariantReport[]): VariantReport[] {
  const getRank = (variantReport: VariantReport) => {
    if (countUrgentSites(variantReport, "swallowed") > 0) return 0;
    if (getUrgentSites(variantReport).length > 0) return 1;
    if (formatActionSummary(variantReport) !== "") return 2;
    return variantReport.variants.every(({ change }) => change === "changed") ? 4 : 3;
  };
  const ranks = new Map(variantReports.map((variantReport) => [variantReport, getRank(variantReport)]));
  return variantReports.toSorted((a, b) => ranks.get(a)! - ranks.get(b)!);
}

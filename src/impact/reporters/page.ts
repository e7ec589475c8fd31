import { formatCount } from "../../diagnostics/format-text.js";
import type { RankedSite, VariantImpact } from "../impact.js";
import {
  formatCode,
  formatDimmed,
  joinRichText,
  formatNames,
  toSingleLine,
  type RichText,
  formatRichText,
} from "./rich-text.js";
import { formatJsonLines } from "./samples.js";
import { closingSections, openingSections, type Section } from "./sections.js";
import { needsAttention, formatOrigin, type VariantReport } from "./variant-report.js";

/** A labeled section of a page. */
export interface Row {
  label: string;
  lines: RichText[];
}

/** The sites on one union that a page shows. */
export interface SiteList {
  heading: RichText;
  sites: RankedSite[];
  /** A summary of the omitted sites. */
  folded: RichText | undefined;
}

/** The content of one variant report, independent of the output format. */
export interface Page {
  title: RichText;
  opening: Row[];
  samples: { title: string; lines: string[] }[];
  siteLists: SiteList[];
  closing: Row[];
}

/** `brief` has only the sites that need attention, for a report on many variants. */
export type Detail = "brief" | "usual" | "all";

const maxSampleLines = 12;
const maxUrgentSites = { brief: 4, usual: 10, all: Infinity };
const maxResolvedSites = { brief: 0, usual: 3, all: Infinity };

/** Formats the events and wire messages of a report as its title. */
export function formatTitle({ variants }: VariantReport): RichText {
  const isEvent = variants.map(({ message }) => message?.group === "events");
  const isUniform = new Set(variants.map(({ change }) => change)).size === 1;
  const side = (expected: boolean) =>
    variants.flatMap(({ union, name, change }, index) => {
      if (isEvent[index] !== expected) return [];
      return change && !isUniform
        ? formatRichText`${union} ${formatCode(name)} (${change})`
        : formatRichText`${union} ${formatCode(name)}`;
    });
  const sides = [side(true), side(false)].filter((parts) => parts.length > 0).map((parts) => joinRichText(parts));
  const change = isUniform && variants[0]?.change;
  return change ? formatRichText`${joinRichText(sides, " → ")} (${change})` : joinRichText(sides, " → ");
}

/** Selects the content of a variant report for the level `detail`. */
export function createPage(variantReport: VariantReport, detail: Detail, scanned: number): Page {
  const rows = (sections: Record<string, Section>) =>
    Object.entries(detail === "brief" ? {} : sections)
      .map(([label, section]) => ({
        label,
        lines: section(variantReport, (usual) => (detail === "all" ? Infinity : usual)),
      }))
      .filter(({ lines }) => lines.length > 0);
  return {
    title: formatTitle(variantReport),
    opening: rows(openingSections),
    samples: detail === "brief" ? [] : formatSamples(variantReport, detail),
    siteLists: scanned > 0 ? variantReport.entries.flatMap((entry) => createSiteLists(entry, detail)) : [],
    closing: rows(closingSections),
  };
}

function formatSamples(variantReport: VariantReport, detail: Detail): Page["samples"] {
  const printed = (size: "full" | "minimal") =>
    variantReport
      .samples(size)
      .map(({ title, value }) => ({ title: toSingleLine(title), lines: formatJsonLines(value) }));
  const full = printed("full");
  if (detail === "all") return full;
  return (full.some(({ lines }) => lines.length > maxSampleLines) ? printed("minimal") : full)
    .slice(0, 2)
    .map(({ title, lines }) => ({
      title,
      lines: lines.length > maxSampleLines ? [...lines.slice(0, maxSampleLines - 1), "…"] : lines,
    }));
}

function createSiteLists({ variant, origin, like, sites, testSites }: VariantImpact, detail: Detail): SiteList[] {
  // With a definition, the emitting sites appear in the "Emitted" section instead.
  const listed = sites.filter(({ status }) => !variant.program || status !== "emits" || detail === "all");
  const urgent = listed.filter((site) => needsAttention(site) || site.why !== undefined);
  const resolvedSites = listed.filter((site) => !urgent.includes(site) && site.status !== "swallowed");
  const chosen = new Set([
    ...urgent.slice(0, maxUrgentSites[detail]),
    ...resolvedSites.slice(0, maxResolvedSites[detail]),
  ]);
  const shown = listed.filter((site) => detail === "all" || chosen.has(site));
  if (detail === "brief" && !shown.some(needsAttention)) return [];

  const declared = origin === undefined ? formatRichText`` : formatRichText` of ${formatCode(formatOrigin(origin))}`;
  const union = formatRichText`${variant.union}${declared}`;
  const rankingNote =
    like.length > 0 ? formatRichText`, ranked by likeness to ${formatNames(like, 4)}` : formatRichText``;
  const heading = formatRichText`Sites on ${union}${rankingNote}`;
  if (detail === "all") {
    const tests = { heading: formatRichText`Sites in tests on ${union}`, sites: testSites, folded: undefined };
    const own = { heading, sites: shown, folded: shown.length > 0 ? undefined : formatRichText`none` };
    return testSites.length > 0 ? [own, tests] : [own];
  }
  const hidden = listed.filter((site) => !chosen.has(site));
  const kinds = hidden.map((site) => (site.status === "swallowed" && !site.why ? "unrelated" : site.status));
  const parts = [...new Set(kinds)].map((kind) => {
    const itemCount = kinds.filter((other) => other === kind).length;
    return kind === "unrelated"
      ? `${formatCount(itemCount, "site")} where it is swallowed with no sign of being needed`
      : `${itemCount} more ${kind}`;
  });
  if (testSites.length > 0) parts.push(`${testSites.length} in tests`);
  if (parts.length > 0)
    return [
      { heading, sites: shown, folded: formatDimmed(formatRichText`${formatCode("--all")} adds ${parts.join(", ")}`) },
    ];
  return shown.length > 0 || !variant.program
    ? [{ heading, sites: shown, folded: shown[0] ? undefined : formatRichText`none` }]
    : [];
}

/** Returns the reason of the site's ignore comment, or else the reason for its rank. */
export const getSiteRemark = ({ why, reason }: RankedSite): string | undefined => reason || why;

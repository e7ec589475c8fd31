import { toChangeData } from "../../compatibility/reporters/wording.js";
import { type Finding, createFindingAt } from "../../diagnostics/finding.js";
import { formatDisplayPath } from "../../diagnostics/reporters/index.js";
import { formatMarkdown } from "../../diagnostics/reporters/markdown.js";
import type { Report } from "../../diagnostics/report.js";
import { formatCount, formatList } from "../../diagnostics/format-text.js";
import type { Impact, RankedSite, VariantImpact } from "../impact.js";
import { createFootnotes, maxWarningsPerCode, findRepeatedWarnings, formatWarningsNote } from "./footnotes.js";
import { renderImpactMarkdown } from "./markdown.js";
import { needsAttention, formatOrigin, type VariantReport, createVariantReports } from "./variant-report.js";
import { renderImpactText } from "./text.js";

/** GitHub rejects a comment of more than 65,536 characters. The margin is for the notes on omitted details. */
const maxCommentLength = 64_000;
const maxWarningsInComment = 50;

/** Creates the report of `impact` in every format. With `all`, no site is folded. */
export function createImpactReport(impact: Impact, { all }: { all: boolean }): Report {
  const variantReports = createVariantReports(impact);
  const findingsAtSites = impact.groups.flat().flatMap(createSiteFindings);
  const findings = [...impact.findings, ...findingsAtSites];
  const data = { variants: variantReports.flatMap(toVariantsJson) };
  const summary = formatSummary(impact, variantReports, findingsAtSites);
  const folded = findRepeatedWarnings(impact.findings);
  const presented = ["swallowed", "breaks-build", ...folded.map((sameCodeFindings) => sameCodeFindings[0]!.code)];
  const report = { findings, summary, data, presented };
  const getFootnotes = (maxCountWhenAll: number) => [
    ...(variantReports.length > 0 ? createFootnotes(impact, variantReports, all) : []),
    ...folded.map((sameCodeFindings) =>
      formatWarningsNote(sameCodeFindings, all ? maxCountWhenAll : maxWarningsPerCode),
    ),
  ];
  const { scanned } = impact;
  const getRemainingLength = () => maxCommentLength - formatMarkdown(report).length;
  return {
    ...report,
    text: () => renderImpactText(variantReports, getFootnotes(Infinity), scanned, all),
    markdown: () =>
      renderImpactMarkdown(variantReports, getFootnotes(maxWarningsInComment), {
        scanned,
        all,
        remainingLength: getRemainingLength(),
      }),
  };
}

function createSiteFindings({ variant, sites }: VariantImpact): Finding[] {
  const name = `${variant.union} ${variant.name}`;
  return sites.filter(needsAttention).map(({ file, line, column, status, form, within, why }) => {
    const site = within === undefined ? `This ${form}` : `The ${form} in ${within}`;
    if (status === "breaks-build") {
      const until = variant.change === "removed" ? "while it names" : "until it handles";
      return createFindingAt("breaks-build", { file, line, column }, `${site} will not build ${until} ${name}.`);
    }
    return createFindingAt("swallowed", { file, line, column }, `${site} silently passes over ${name}. It ${why}.`, {
      fix: `Handle it, or say why not in a comment: protocol-ignore ${variant.name}: <reason>`,
    });
  });
}

const toSiteJson = ({ file, line, column, status, within, form, why, reason }: RankedSite) => ({
  file: formatDisplayPath(file),
  line,
  column,
  status,
  function: within,
  form,
  why,
  reason,
});

const toVariantsJson = ({ entries, answers, carriedBy, remarks, changes, generated, stubs }: VariantReport) =>
  entries.map(({ variant: { union, name, change }, origin, like, sites, testSites }) => ({
    union,
    name,
    change,
    origin: origin && formatOrigin(origin),
    like,
    sites: sites.map(toSiteJson),
    testSites: testSites.map(toSiteJson),
    answers,
    carriedBy,
    remarks: remarks.filter((remark) => remark.name === name).map(({ kind }) => kind),
    changes: changes.map(toChangeData),
    generated,
    stubs: stubs.map(({ file, line, message }) => ({ file: formatDisplayPath(file), line, message })),
  }));

function formatSummary(
  { against, scanned, findings }: Impact,
  variantReports: readonly VariantReport[],
  findingsAtSites: readonly Finding[],
): string {
  const variants = variantReports.flatMap((variantReport) => variantReport.variants);
  const since = against === undefined ? "" : ` since ${against}`;
  if (variants.length === 0) return `No variant was added, removed or changed${since}.`;
  const changes = (["added", "changed", "removed"] as const).flatMap((change) => {
    const itemCount = variants.filter((variant) => variant.change === change).length;
    return itemCount > 0 ? `${formatCount(itemCount, "variant")} ${change}` : [];
  });
  const countLocations = (expected: string) =>
    new Set(findingsAtSites.filter((f) => f.code === expected).map((f) => `${f.file}:${f.line}:${f.column}`)).size;
  const [swallowed, broken] = [countLocations("swallowed"), countLocations("breaks-build")];
  const unscannedFiles = new Set(findings.filter(({ code }) => code === "unreadable-consumer").map(({ file }) => file));
  const needs = [
    swallowed > 0 && `swallowed at ${formatCount(swallowed, "site")}`,
    broken > 0 && `breaks the build at ${formatCount(broken, "site")}`,
  ].filter((need) => need !== false);
  return [
    changes.length > 0 && `${formatList(changes, "and")}${since}.`,
    scanned > 0 && `Scanned ${formatCount(scanned, "file")}: ${needs.join("; ") || "no site needs attention"}.`,
    unscannedFiles.size > 0 && `${formatCount(unscannedFiles.size, "file")} could not be scanned completely.`,
  ]
    .filter(Boolean)
    .join("\n");
}

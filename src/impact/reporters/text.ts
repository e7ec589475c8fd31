import wrapAnsi from "wrap-ansi";
import { colors, escapeControlCharacters } from "../../diagnostics/terminal.js";
import type { RankedSite } from "../impact.js";
import { sortByUrgency, maxFullReports, formatActionSummary } from "./overview.js";
import { type Page, createPage, getSiteRemark, type Row, type SiteList, formatTitle } from "./page.js";
import { toSingleLine, type RichText } from "./rich-text.js";
import { sampleWidth } from "./samples.js";
import { needsAttention, formatLocation, type VariantReport, getUrgentSites } from "./variant-report.js";

const lineWidth = 100;
const labelWidth = 14;
const maxOverviewRows = 40;
const maxBriefReports = 10;

const statusColors = {
  swallowed: colors.yellow,
  "breaks-build": colors.red,
  handled: colors.green,
  ignored: colors.cyan,
  emits: colors.cyan,
};

/** Wraps `lines` beside `label`. A long word, such as a path, is not broken, so that it stays clickable. */
function renderHangingIndent(label: string, lines: readonly string[], color = colors.bold): string {
  const wrapped = lines.flatMap((line) => wrapAnsi(line, lineWidth - labelWidth - 2).split("\n"));
  return `  ${color(label.padEnd(labelWidth))}${wrapped.join(`\n  ${" ".repeat(labelWidth)}`)}`;
}

const renderRows = (rows: readonly Row[]) =>
  rows
    .map(({ label, lines }) =>
      renderHangingIndent(
        label,
        lines.map((line) => line.text),
      ),
    )
    .join("\n");

function renderSamples(samples: Page["samples"]): string {
  const columns = samples.map(({ title, lines }) => [title, ...lines.map(escapeControlCharacters)]);
  const [left, right] = columns;
  const leftWidth = Math.max(sampleWidth, ...(left ?? []).map((line) => line.length)) + 2;
  const titled = (lines: string[]) => lines.map((line, row) => `  ${row === 0 ? colors.dim(line) : line}`).join("\n");
  if (!left || !right || right.some((line) => 2 + leftWidth + line.length > lineWidth))
    return columns.map(titled).join("\n");
  const paired = Array.from({ length: Math.max(left.length, right.length) }, (_, row) =>
    ((left[row] ?? "").padEnd(leftWidth) + (right[row] ?? "")).trimEnd(),
  );
  return [paired, ...columns.slice(2)].map(titled).join("\n");
}

function renderSite(site: RankedSite): string {
  const within = site.within === undefined ? "" : ` in ${toSingleLine(site.within)}`;
  const remark = getSiteRemark(site);
  const [location, form] = [toSingleLine(formatLocation(site)) + within, toSingleLine(site.form)];
  const lines = remark
    ? [location, colors.dim(`${form}; ${toSingleLine(remark)}`)]
    : [`${location} ${colors.dim(`(${form})`)}`];
  return renderHangingIndent(
    site.status,
    lines,
    site.status === "swallowed" && !needsAttention(site) ? colors.dim : statusColors[site.status],
  );
}

const renderSiteList = ({ heading, sites, folded }: SiteList) =>
  [
    `  ${colors.bold(heading.text)}`,
    ...sites.map(renderSite),
    ...(folded ? [renderHangingIndent("", [folded.text])] : []),
  ].join("\n");

function renderPage({ title, opening, samples, siteLists, closing }: Page): string {
  const body = [
    renderRows(opening),
    renderSamples(samples),
    siteLists.map(renderSiteList).join("\n"),
    renderRows(closing),
  ];
  return `${colors.bold(wrapAnsi(title.text, lineWidth))}\n${body.filter(Boolean).join("\n\n")}`.trimEnd();
}

function renderOverview(variantReports: readonly VariantReport[], maxCount: number): string {
  const lines = variantReports.slice(0, maxCount).map((variantReport) => {
    const actionSummary = formatActionSummary(variantReport);
    return formatTitle(variantReport).text + (actionSummary && `: ${colors.yellow(actionSummary)}`);
  });
  return [
    ...lines,
    ...(variantReports.length > maxCount ? [colors.dim(`and ${variantReports.length - maxCount} more`)] : []),
  ].join("\n");
}

/** Renders the report for the terminal. */
export function renderImpactText(
  variantReports: readonly VariantReport[],
  footnotes: readonly RichText[],
  scanned: number,
  all: boolean,
) {
  const ordered = sortByUrgency(variantReports);
  const isLong = variantReports.length > maxFullReports;
  const isBrief = isLong && !all;
  const shown = isBrief
    ? ordered.filter((variantReport) => getUrgentSites(variantReport).length > 0).slice(0, maxBriefReports)
    : ordered;
  return [
    isLong && renderOverview(ordered, all ? Infinity : maxOverviewRows),
    ...shown.map((variantReport) =>
      renderPage(createPage(variantReport, all ? "all" : isBrief ? "brief" : "usual", scanned)),
    ),
    footnotes.map(({ text }) => colors.dim(wrapAnsi(text, lineWidth))).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

import { formatCodeBlock, formatMarkdownTable } from "../../diagnostics/markdown.js";
import { escapeControlCharacters } from "../../diagnostics/terminal.js";
import { formatCount } from "../../diagnostics/format-text.js";
import type { RankedSite } from "../impact.js";
import { renderDiagram } from "./diagram.js";
import { sortByUrgency, maxFullReports, formatActionSummary } from "./overview.js";
import { type Detail, type Page, createPage, getSiteRemark, type Row, type SiteList, formatTitle } from "./page.js";
import { formatCode, type RichText, formatPlain } from "./rich-text.js";
import { needsAttention, formatLocation, type VariantReport } from "./variant-report.js";

const maxOverviewRows = 100;
/** A browser draws each diagram in a frame of its own, and many of them make the page slow. */
const maxPages = 20;

const renderRows = (rows: readonly Row[]) =>
  rows.map(({ label, lines }) => `- **${label}:** ${lines.map((line) => line.markdown).join("<br>")}`).join("\n");

/** Only an HTML table can hold blocks of code. */
function renderSamples(samples: Page["samples"]): string {
  const cells = samples.map(
    ({ title, lines }) =>
      `<td valign="top">\n\n${formatPlain(title).markdown}\n\n${formatCodeBlock(escapeControlCharacters(lines.join("\n")), "json")}\n\n</td>`,
  );
  return cells.length > 0 ? `<table><tr>\n${cells.join("\n")}\n</tr></table>` : "";
}

const renderSiteRow = (site: RankedSite) => [
  needsAttention(site) ? `**${site.status}**` : site.status,
  formatCode(formatLocation(site)).markdown,
  site.within === undefined ? "" : formatCode(site.within).markdown,
  formatPlain([site.form, getSiteRemark(site)].filter(Boolean).join("; ")).markdown,
];

const renderSiteList = ({ heading, sites, folded }: SiteList) => [
  `#### ${heading.markdown}`,
  sites.length > 0 && formatMarkdownTable(["Status", "Where", "Function", "Why"], sites.map(renderSiteRow)),
  folded && `_${folded.markdown}_`,
];

function renderPage(variantReport: VariantReport, detail: Detail, scanned: number, isFolded: boolean): string {
  const { title, opening, samples, siteLists, closing } = createPage(variantReport, detail, scanned);
  const actionSummary = formatActionSummary(variantReport);
  const body = [
    actionSummary && `**Needs attention:** ${actionSummary}.`,
    detail !== "brief" && renderDiagram(variantReport),
    renderRows(opening),
    renderSamples(samples),
    ...siteLists.flatMap(renderSiteList),
    renderRows(closing),
  ];
  const blocks = isFolded
    ? ["<details><summary>", title.markdown, "</summary>", ...body, "</details>"]
    : [`### ${title.markdown}`, ...body];
  return blocks.filter(Boolean).join("\n\n");
}

function renderOverview(variantReports: readonly VariantReport[], remainingLength: number): string {
  const rows = [];
  for (const variantReport of variantReports.slice(0, maxOverviewRows)) {
    const row = [formatTitle(variantReport).markdown, formatActionSummary(variantReport)];
    remainingLength -= row.join("").length + 10;
    if (remainingLength < 0) break;
    rows.push(row);
  }
  if (rows.length < variantReports.length) rows.push([`and ${variantReports.length - rows.length} more`, ""]);
  return formatMarkdownTable(["Variant", "Needs attention"], rows);
}

/** The options of `renderImpactMarkdown`. */
export interface MarkdownOptions {
  scanned: number;
  all: boolean;
  /** The maximum number of characters. They are allocated in order of urgency. */
  remainingLength: number;
}

/** Renders the report as a pull-request comment. */
export function renderImpactMarkdown(
  variantReports: readonly VariantReport[],
  footnotes: readonly RichText[],
  { scanned, all, remainingLength }: MarkdownOptions,
): string {
  const ordered = sortByUrgency(variantReports);
  const isLong = variantReports.length > maxFullReports;
  const blocks = ["## Protocol impact", ...(isLong ? [renderOverview(ordered, remainingLength / 3)] : [])];
  const notes = footnotes.map((note) => note.markdown);
  remainingLength -= [...blocks, ...notes].join("\n\n").length;
  const details: Detail[] = all ? ["all", "usual", "brief"] : ["usual", "brief"];
  const renderFittingPage = (variantReport: VariantReport) => {
    for (const detail of details) {
      const page = renderPage(variantReport, detail, scanned, isLong);
      if (page.length + 2 <= remainingLength) return { page, isCut: detail !== details[0] };
    }
    return undefined;
  };
  let completePageCount = 0;
  for (const variantReport of all ? ordered : ordered.slice(0, maxPages)) {
    const fittingPage = renderFittingPage(variantReport);
    if (!fittingPage) break;
    blocks.push(fittingPage.page);
    remainingLength -= fittingPage.page.length + 2;
    if (!fittingPage.isCut) completePageCount++;
  }
  if (completePageCount < variantReports.length) {
    notes.unshift(
      `To keep this comment short, details are left out for ${formatCount(variantReports.length - completePageCount, "variant")}.`,
    );
  }
  return [...blocks, ...notes].join("\n\n");
}

import type { Finding } from "../finding.js";
import { formatCodeBlock, formatCodeSpan, escapeMarkdown } from "../markdown.js";
import { formatFullMessage, getUnlistedFindings, type Report } from "../report.js";
import { formatCount } from "../format-text.js";

/** Half of GitHub's limit for a comment. The rest is for the command's own report. */
const maxListLength = 32_000;

/** Renders a report for a pull request comment. */
export const formatMarkdown = (report: Report): string =>
  [report.markdown?.(), formatFindings(getUnlistedFindings(report)), escapeMarkdown(report.summary)]
    .filter(Boolean)
    .join("\n\n");

function formatItem(finding: Finding): string {
  const { severity, code, file, line, column, detail } = finding;
  const position = formatCodeSpan(`${file}:${line}:${column}`);
  const item = `- **${severity}** ${formatCodeSpan(code)} at ${position}: ${escapeMarkdown(formatFullMessage(finding))}`;
  return detail ? `${item}\n\n${formatCodeBlock(detail, code === "drift" ? "diff" : "").replace(/^/gm, "  ")}\n` : item;
}

/** When the list is too long, errors are the last to be omitted. */
function formatFindings(findings: readonly Finding[]): string {
  const shown = new Map<Finding, string>();
  let remainingLength = maxListLength;
  for (const finding of findings.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"))) {
    const item = formatItem(finding);
    if (item.length >= remainingLength) continue;
    shown.set(finding, item);
    remainingLength -= item.length + 1;
  }
  const items = findings.flatMap((finding) => shown.get(finding) ?? []);
  const omittedCount = findings.length - items.length;
  return [
    ...items,
    ...(omittedCount > 0 ? [`- ${formatCount(omittedCount, "more finding")}, which the other formats list.`] : []),
  ].join("\n");
}

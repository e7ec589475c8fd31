import { relative, sep } from "node:path";
import { sortByPriority } from "../finding.js";
import type { Format, Report } from "../report.js";
import { getRepositoryPath } from "../repository.js";
import { formatGithub } from "./github.js";
import { formatMarkdown } from "./markdown.js";
import { formatSarif } from "./sarif.js";
import { formatText, type ReadLines } from "./text.js";

/** Returns `file` relative to the working directory, with forward slashes on every system. */
export const formatDisplayPath = (file: string): string => relative(".", file).replaceAll(sep, "/") || ".";

/** Renders `report` in `format`. */
export async function formatReport(report: Report, format: Format, readLines: ReadLines): Promise<string> {
  const shown = { ...report, findings: report.findings.map((f) => ({ ...f, file: formatDisplayPath(f.file) })) };
  switch (format) {
    case "text":
      return formatText(shown, readLines);
    case "json":
      return JSON.stringify({ findings: shown.findings, ...shown.data }, undefined, 2);
    case "github":
      return formatGithub(prepareForGithub(report));
    case "sarif":
      return formatSarif(prepareForGithub(report));
    case "markdown":
      return formatMarkdown(shown);
  }
}

/** GitHub resolves paths from the repository root, and shows only the first ten errors of a step. */
function prepareForGithub(report: Report): Report {
  const files = new Set(report.findings.map(({ file }) => file));
  const pathsByFile = new Map([...files].map((file) => [file, getRepositoryPath(file)]));
  const findings = report.findings.map((finding) => ({ ...finding, file: pathsByFile.get(finding.file)! }));
  return { ...report, findings: sortByPriority(findings) };
}

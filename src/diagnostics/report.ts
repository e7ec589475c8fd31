import type { Finding } from "./finding.js";

/** The result of a command. Every output format is rendered from it. */
export interface Report {
  findings: Finding[];
  /** One closing sentence. */
  summary: string;
  /** Members that the JSON object has beside `findings`. */
  data?: Record<string, unknown>;
  /** The command's own presentation, shown before the findings. */
  text?: () => string;
  markdown?: () => string;
  /** Codes that `text` and `markdown` already present, so that those formats do not list them again. */
  presented?: readonly string[];
}

export const formats = ["text", "json", "github", "sarif", "markdown"] as const;
/** A value of `--format`. */
export type Format = (typeof formats)[number];

/** Returns the findings that the report's own presentation does not show. */
export const getUnlistedFindings = (report: Report): Finding[] =>
  report.findings.filter((finding) => !report.presented?.includes(finding.code));

/** Returns the message with its suggestion and fix, for formats that have only one text. */
export const formatFullMessage = ({ message, nearest, fix }: Finding): string =>
  [message, nearest === undefined ? undefined : `Did you mean "${nearest}"?`, fix].filter(Boolean).join(" ");

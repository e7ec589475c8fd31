import { formatFullMessage, type Report } from "../report.js";

const commands = { error: "error", warning: "warning", note: "notice" };
const escapeData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** Workflow commands, which GitHub Actions shows as annotations. */
export function formatGithub({ findings }: Report): string {
  return findings
    .map((finding) => {
      const { severity, file, line, column, code, detail } = finding;
      const properties = `file=${escapeProperty(file)},line=${line},col=${column},title=${escapeProperty(code)}`;
      return `::${commands[severity]} ${properties}::${escapeData(formatFullMessage(finding) + (detail ? `\n${detail}` : ""))}`;
    })
    .join("\n");
}

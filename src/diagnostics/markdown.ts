const joinLines = (text: string): string => text.replace(/\s*[\r\n]\s*/g, " ");

/** Escapes `text` for a paragraph, a heading or a table cell. */
export const escapeMarkdown = (text: string): string =>
  joinLines(text)
    .trim()
    .replace(/[\\`*_[\]|~#$]/g, "\\$&")
    .replace(/^(\d*)([-+=]|(?<=\d)[.)])/, "$1\\$2")
    .replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);

const createFence = (text: string, minLength: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), minLength));

/** Returns `text` as inline code, whatever backticks it contains. */
export function formatCodeSpan(text: string): string {
  const fence = createFence(text, 1);
  const padding = fence.length > 1 || text === "" ? " " : "";
  return fence + padding + joinLines(text) + padding + fence;
}

/** Returns `text` as a fenced block, whatever backticks it contains. */
export function formatCodeBlock(text: string, language = ""): string {
  const fence = createFence(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Cells are Markdown. A bar inside a code span would still end the cell, so it is escaped here. */
export function formatMarkdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const escapeBars = (cell: string) => cell.replace(/\\[^]|\|/g, (match) => (match === "|" ? "\\|" : match));
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(escapeBars).join(" | ")} |`).join("\n");
}

/** Returns `text` as a quoted label for a Mermaid diagram. */
export const escapeMermaidLabel = (text: string): string =>
  `"${joinLines(text).replace(/[^\p{L}\p{N} _/.,:-]/gu, (character) => `#${character.codePointAt(0)};`) || " "}"`;

import { escapeMarkdown, formatCodeSpan } from "../../diagnostics/markdown.js";
import type { Documented } from "../documented.js";

/** Formats a description as one line of Markdown. Its code spans stay code, and all other markup is escaped. */
export function formatInlineDescription(text: string): string {
  const parts = text.trim().split(/(?<!`)`([^`]+)`(?!`)/);
  return parts.map((part, index) => (index % 2 === 1 ? formatCodeSpan(part) : escapeKeepingSpaces(part))).join("");
}

/** `escapeMarkdown` trims its argument, which would join the text to an adjacent code span. */
function escapeKeepingSpaces(text: string): string {
  const leadingSpace = /^\s/.test(text) ? " " : "";
  const trailingSpace = /\S/.test(text) && /\s$/.test(text) ? " " : "";
  return `${leadingSpace}${escapeMarkdown(text)}${trailingSpace}`;
}

/** Formats each paragraph of a description as one block of Markdown. */
export const formatParagraphs = (text: string | undefined): string[] =>
  text?.split(/\n\s*\n/).map(formatInlineDescription) ?? [];

/** Formats a JSON value as a code span. */
export const formatJson = (value: unknown): string => formatCodeSpan(JSON.stringify(value));

/** Returns the "Experimental" and "Deprecated" labels that apply. */
export function formatStatusLabels({ experimental, deprecated }: Documented): string[] {
  const labels = experimental ? ["**Experimental.**"] : [];
  const reason = typeof deprecated === "string" ? ` ${formatInlineDescription(deprecated)}` : "";
  return deprecated ? [...labels, `**Deprecated.**${reason}`] : labels;
}

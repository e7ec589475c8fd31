import { truncateText } from "../../diagnostics/format-text.js";
import { formatCodeSpan, escapeMarkdown } from "../../diagnostics/markdown.js";
import { colors, escapeControlCharacters } from "../../diagnostics/terminal.js";
import { formatInlineDescription } from "../../generators/docs/prose.js";

/** A text in both terminal and Markdown form. Interpolated strings are escaped. */
export interface RichText {
  text: string;
  markdown: string;
}

/** Collapses whitespace and escapes control characters in `text`. */
export const toSingleLine = (text: string): string => escapeControlCharacters(text.replace(/\s+/g, " "));

const maxTextLength = 300;
const toShortLine = (text: string) => toSingleLine(truncateText(text, maxTextLength));

/** Formats `text` as inline code. */
export const formatCode = (text: string): RichText => ({
  text: toShortLine(text),
  markdown: formatCodeSpan(toShortLine(text)),
});

/** Formats `text` with Markdown syntax escaped. */
export const formatPlain = (text: string): RichText => ({
  text: toShortLine(text),
  markdown: escapeMarkdown(toShortLine(text)),
});

/** Formats the first paragraph of `description`. */
export function formatDescription(description: string): RichText {
  const text = toShortLine(description.trim().split(/\n\s*\n/)[0]!);
  return { text, markdown: formatInlineDescription(text) };
}

/** Dims the text in the terminal. */
export const formatDimmed = ({ text, markdown }: RichText): RichText => ({ text: colors.dim(text), markdown });

/** Highlights the text in yellow in the terminal, and in bold in Markdown. */
export const formatEmphasized = ({ text, markdown }: RichText): RichText => ({
  text: colors.yellow(text),
  markdown: `**${markdown}**`,
});

/** A template tag that escapes its values and leaves its literal parts unchanged. */
export function formatRichText(words: TemplateStringsArray, ...values: (RichText | string | number)[]): RichText {
  const parts = values.map((value) => (typeof value === "object" ? value : formatPlain(String(value))));
  const write = (notation: keyof RichText) => String.raw({ raw: words }, ...parts.map((part) => part[notation]));
  return { text: write("text"), markdown: write("markdown") };
}

/** Joins `parts` with `separator`. */
export const joinRichText = (parts: readonly RichText[], separator = ", "): RichText => ({
  text: parts.map((part) => part.text).join(separator),
  markdown: parts.map((part) => part.markdown).join(separator),
});

/** Replaces the parts after `maxCount` with their count, unless there is only one. */
export const truncateList = (parts: readonly RichText[], maxCount: number): RichText[] =>
  parts.length > maxCount + 1
    ? [...parts.slice(0, maxCount), formatDimmed(formatRichText`and ${parts.length - maxCount} more`)]
    : [...parts];

/** Formats `list` as comma-separated code, truncated after `maxCount` names. */
export const formatNames = (list: readonly string[], maxCount = 6): RichText =>
  joinRichText(truncateList(list.map(formatCode), maxCount));

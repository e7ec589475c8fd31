import { formatCodeBlock } from "../../diagnostics/markdown.js";
import type { Json } from "../../json-schema/json.js";
import { CodeWriter, indentLines, type LanguageSyntax, type ModuleImports } from "../code-writer.js";
import type { Documented } from "../documented.js";
import { escapeInvisibleCharacters } from "../visible.js";

/** The `max_width` in the crate's rustfmt.toml. */
const maxLineWidth = 120;

function formatUseDeclaration({ module, names }: ModuleImports): string {
  return `use ${module}::${names.length === 1 ? names[0] : `{${names.join(", ")}}`};`;
}

const rustSyntax: LanguageSyntax = {
  indentation: "    ",
  // The order is rustfmt's, in which the crate's root follows its modules.
  formatImports(imports) {
    const external = imports.filter(({ module }) => !/^crate\b/.test(module));
    const modules = imports.filter(({ module }) => module.startsWith("crate::"));
    const root = imports.filter(({ module }) => module === "crate");
    const groups = [external, [...modules, ...root]].filter((group) => group.length > 0);
    return groups.map((group) => group.map(formatUseDeclaration).join("\n")).join("\n\n");
  },
};

/** The attribute of a module whose imports are the same for every protocol. */
export const allowUnusedImports = "#![allow(unused_imports)]";

/** Creates the writer of one module, which imports the names in `imports` whether or not it references them. */
export function createWriter(header = "", imports: Record<string, string[]> = {}): CodeWriter {
  const writer = new CodeWriter(rustSyntax, header);
  for (const [module, names] of Object.entries(imports)) {
    for (const name of names) writer.referenceSymbol(module, name);
  }
  return writer;
}

function escapeCharacter(character: string): string {
  if (character === '"' || character === "\\") return `\\${character}`;
  // A Rust string cannot hold a lone surrogate.
  const codePoint = /\p{Cs}/u.test(character) ? "fffd" : character.codePointAt(0)!.toString(16);
  return `\\u{${codePoint}}`;
}

/** Returns a string literal. */
export const formatString = (text: string): string =>
  `"${text.replace(/["\\]|[\p{C}\p{Zl}\p{Zp}]/gu, escapeCharacter)}"`;

/** Returns a slice of string literals. */
export const formatStringSlice = (texts: readonly string[]): string => `&[${texts.map(formatString).join(", ")}]`;

/** Returns a raw string literal that holds `jsonText`. */
export function formatRawString(jsonText: string): string {
  const hashCount = jsonText.matchAll(/"#*/g).reduce((maxLength, [match]) => Math.max(maxLength, match.length), 0);
  const hashes = "#".repeat(hashCount);
  return `r${hashes}"${escapeInvisibleCharacters(jsonText)}"${hashes}`;
}

/** Returns a raw string literal that holds `value` as JSON. */
export const formatJson = (value: Json): string => formatRawString(JSON.stringify(value));

/** Returns `elements` between square brackets, one on each line. */
export function formatArray(elements: readonly string[]): string {
  const lines = elements.map((element) => `${element},\n`);
  return `[\n${indentLines(lines.join(""), rustSyntax.indentation)}]`;
}

/** Returns `header`, then `lines` between braces. */
export const formatBlock = (header: string, lines: readonly string[]): string =>
  lines.length === 0 ? `${header} {}` : `${header} {\n${indentLines(lines.join("\n"), rustSyntax.indentation)}\n}`;

/** Marks an item so that rustfmt leaves it unchanged. */
export const skipRustfmt = (item: string): string => `#[rustfmt::skip]\n${item}`;

function isTooWide(line: string): boolean {
  if (line.length <= maxLineWidth / 2 || /^ *\/\/\//.test(line)) return false;
  // A character outside ASCII can be two columns wide.
  return line.replace(/[^ -~]/g, "..").length > maxLineWidth - 2;
}

/** Items are generated in rustfmt's format. One with a line that rustfmt would break is marked to be skipped. */
export const formatItem = (item: string): string => (item.split("\n").some(isTooWide) ? skipRustfmt(item) : item);

/** Returns a documentation comment with its final line break, or an empty string. */
export function formatDocComment({ description, deprecated, experimental }: Documented): string {
  const paragraphs = [
    description?.trim(),
    experimental && "Experimental: sent only to a client that opted in.",
    deprecated && `Deprecated${deprecated === true ? "." : `: ${deprecated}`}`,
  ];
  let text = escapeInvisibleCharacters(paragraphs.filter(Boolean).join("\n\n")).replace(/\r\n?|[\u2028\u2029]/g, "\n");
  if (text === "") return "";
  // rustdoc would run a Markdown code block as a test, so text that can contain one is fenced as plain text.
  if (/```|~~~|\t| {4}/.test(text)) text = formatCodeBlock(text, "text");
  const lines = text.split("\n").map((line) => `/// ${line}`.trimEnd());
  return `${lines.join("\n")}\n`;
}

import type { Json } from "../../json-schema/json.js";
import { CodeWriter, indentLines, type LanguageSyntax } from "../code-writer.js";
import type { Documented } from "../documented.js";

/** Items that are longer than this together are written one on each line. */
const maxInlineLength = 72;

/** Python's parser recurses once for each `|`, so a union with more members than this is written in groups. */
const maxUnionChainLength = 200;

/** Characters that an editor hides or a linter rejects: controls, format marks, lone surrogates and line separators. */
const unprintableCharacters = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

const pythonSyntax: LanguageSyntax = {
  indentation: "    ",
  // The order is isort's: the standard library, then each module of the package on its own line.
  formatImports(imports) {
    const absoluteImports = imports
      .filter(({ module }) => module !== ".")
      .map(({ module, names }) => `from ${module} import ${names.join(", ")}`);
    const siblingNames = imports.find(({ module }) => module === ".")?.names ?? [];
    const groups = [absoluteImports, siblingNames.map((name) => `from . import ${name}`)];
    return joinParagraphs(...groups.map((group) => group.join("\n")));
  },
};

/** Creates the writer of a module that has the docstring `summary` and imports the runtime as `rt`. */
export function createWriter(summary: string): CodeWriter {
  const writer = new CodeWriter(pythonSyntax, formatDocstring(summary));
  writer.referenceSymbol(".", "runtime as rt");
  return writer;
}

/** Writes the two empty lines that separate top-level definitions. */
export function writeDefinitionSeparator(writer: CodeWriter): void {
  writer.writeBlankLine();
  writer.writeBlankLine();
}

/** Indents `code` by one level. */
export const indent = (code: string): string => indentLines(code, pythonSyntax.indentation);

function escapeCharacter(character: string): string {
  const codePoint = character.codePointAt(0)!.toString(16);
  return codePoint.length > 4 ? `\\U${codePoint.padStart(8, "0")}` : `\\u${codePoint.padStart(4, "0")}`;
}

/** Returns a string literal. */
export const formatString = (text: string): string =>
  JSON.stringify(text).replace(unprintableCharacters, escapeCharacter);

/** Returns `value` as an expression on one line. */
export function formatLiteral(value: Json): string {
  if (typeof value === "string") return formatString(value);
  if (typeof value === "number") return String(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value === null) return "None";
  if (Array.isArray(value)) return `[${value.map(formatLiteral).join(", ")}]`;
  const members = Object.entries(value).map(([key, item]) => `${formatString(key)}: ${formatLiteral(item)}`);
  return `{${members.join(", ")}}`;
}

/** Returns `items` between `opening` and `closing`: on one line if they are short, and otherwise one on each line. */
export function formatItems(opening: string, items: readonly string[], closing: string): string {
  const line = items.join(", ");
  if (line.length <= maxInlineLength && !line.includes("\n")) return opening + line + closing;
  return `${opening}\n${indent(items.map((item) => `${item},`).join("\n"))}\n${closing}`;
}

/** Returns a dict with string keys. The value of each entry is an expression. */
export function formatDict(entries: readonly (readonly [key: string, value: string])[]): string {
  const items = entries.map(([key, value]) => `${formatString(key)}: ${value}`);
  return formatItems("{", items, "}");
}

/** Returns `Literal[...]` for `values`, and imports `Literal`. */
export function emitLiteralType(writer: CodeWriter, values: readonly Json[]): string {
  return formatItems(`${writer.referenceSymbol("typing", "Literal")}[`, values.map(formatLiteral), "]");
}

/** Returns the union of `types`, without duplicates and with `None` last. */
export function formatUnion(types: readonly string[]): string {
  const members = [...new Set(types)].toSorted((left, right) => Number(left === "None") - Number(right === "None"));
  if (members.length > maxUnionChainLength) {
    const middle = Math.floor(members.length / 2);
    return formatUnion([formatUnion(members.slice(0, middle)), formatUnion(members.slice(middle))]);
  }
  const line = members.join(" | ");
  if (members.length <= 2 || line.length <= maxInlineLength) return line || "rt.Never";
  return `(\n${indent(members.join("\n| "))}\n)`;
}

/** Joins the paragraphs that are not empty. */
export const joinParagraphs = (...paragraphs: (string | false | undefined)[]): string =>
  paragraphs.filter(Boolean).join("\n\n");

/** Returns the text of a docstring. */
export function formatDocumentation({ description, deprecated, experimental }: Documented): string {
  const deprecation = deprecated && (deprecated === true ? "Deprecated." : `Deprecated: ${deprecated}`);
  return joinParagraphs(description, deprecation, experimental && "Experimental.");
}

/** Returns `text` as a docstring, or an empty string if it is blank. */
export function formatDocstring(text: string): string {
  const escapeLine = (line: string) =>
    line.replace(/\\|"(?="|$)/g, "\\$&").replace(unprintableCharacters, escapeCharacter);
  const lines = text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => escapeLine(line.trimEnd()));
  return lines[0] === "" ? "" : `"""${lines.join("\n")}${lines.length > 1 ? "\n" : ""}"""`;
}

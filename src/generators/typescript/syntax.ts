// TypeScript's syntax for literals, property names, comments and imports.

import { isRecord } from "../../json-schema/json.js";
import { CodeWriter, type LanguageSyntax, type ModuleImports } from "../code-writer.js";
import type { Documented } from "../documented.js";
import { escapeInvisibleCharacters } from "../visible.js";

/** Emits a string literal. Line separators and direction marks are escaped, because they can hide code from a reviewer. */
export const quote = (text: string): string =>
  JSON.stringify(text).replace(
    /[\u2028\u2029\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16)}`,
  );

const isAsciiIdentifier = (key: string): boolean => /^[A-Za-z_$][\w$]*$/.test(key);

/** Emits the key of an object literal. `__proto__` is a computed key, since otherwise it would set the prototype. */
export function emitPropertyName(key: string): string {
  if (key === "__proto__") return '["__proto__"]';
  return isAsciiIdentifier(key) ? key : quote(key);
}

/** Emits an expression that reads the property `key` of the expression `object`. */
export function emitPropertyAccess(object: string, key: string, isOptional = false): string {
  if (isAsciiIdentifier(key)) return `${object}${isOptional ? "?." : "."}${key}`;
  return `${object}${isOptional ? "?." : ""}[${quote(key)}]`;
}

/** Emits a JSON value, which may contain `bigint`s, as an expression on one line. */
export function emitLiteral(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value)) return `[${value.map(emitLiteral).join(", ")}]`;
  if (!isRecord(value)) return String(value);
  const members = Object.keys(value).map((key) => `${emitPropertyName(key)}: ${emitLiteral(value[key])}`);
  return members.length === 0 ? "{}" : `{ ${members.join(", ")} }`;
}

/** Emits the union of the distinct type expressions in `members`. */
export const emitUnionType = (members: readonly string[]): string => [...new Set(members)].join(" | ") || "never";

/** Emits the `case` labels for the strings in `values`, and one `return` statement. */
export const emitSwitchCase = (values: readonly string[], result: string): string =>
  `${values.map((value) => `case ${quote(value)}:\n`).join("")}return ${result};`;

/** Escapes `text` so that it can neither end a comment nor contain a directive such as `@ts-ignore`. */
const escapeCommentText = (text: string): string =>
  escapeInvisibleCharacters(text)
    .replaceAll("*/", "*\\/")
    .replace(/(^|[^\w\\])@(?=[a-z_])/gi, "$1\\@")
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(/[ \t]+$/gm, "")
    .trim();

/** Returns the text of a documentation comment, without its delimiters. */
export function formatDocumentation({ description, deprecated, experimental }: Documented): string {
  const reason = typeof deprecated === "string" ? ` ${escapeCommentText(deprecated)}` : "";
  const tags = [experimental && "@experimental", deprecated && `@deprecated${reason}`];
  return [description && escapeCommentText(description), ...tags].filter(Boolean).join("\n");
}

/** Emits a documentation comment and a line break, or an empty string if `documentation` is empty. */
export function emitDocComment(documentation: Documented): string {
  const text = formatDocumentation(documentation);
  if (!text.includes("\n")) return text && `/** ${text} */\n`;
  return `/**\n${text.replace(/^/gm, " * ").replace(/ +$/gm, "")}\n */\n`;
}

/** The name to import from a module to get all of its types under `types`. */
export const typesNamespaceImport = "* as types";

/** Returns a qualified name for the declared type `identifier`, and imports its namespace from `module`. */
export function importNamespacedType(writer: CodeWriter, module: string, identifier: string): string {
  writer.referenceType(module, typesNamespaceImport);
  return `types.${identifier}`;
}

function emitImport({ module, names, typeOnlyNames }: ModuleImports): string {
  const isTypeOnly = typeOnlyNames.size === names.length;
  const specifiers = names.map((name) => (!isTypeOnly && typeOnlyNames.has(name) ? `type ${name}` : name));
  const clause = names.includes(typesNamespaceImport) ? typesNamespaceImport : `{ ${specifiers.join(", ")} }`;
  return `import ${isTypeOnly ? "type " : ""}${clause} from ${quote(module)};`;
}

const syntax: LanguageSyntax = { indentation: "  ", formatImports: (imports) => imports.map(emitImport).join("\n") };

/** Creates the writer of a module that Prettier formats afterwards. */
export const createWriter = (): CodeWriter => new CodeWriter(syntax);

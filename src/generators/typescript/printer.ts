// The adapter for json-schema-to-typescript's printer. The library's `compile` spends most of its time on resolving,
// normalizing and naming, which the IR has done, so its internal modules are called directly and its version is pinned.

import type { Options } from "json-schema-to-typescript";
import {
  findDeclarations,
  forgetGeneratedTypes,
  generateDeclarations,
} from "json-schema-to-typescript/dist/src/generator.js";
import { print, type Style } from "json-schema-to-typescript/dist/src/layout.js";
import { importTypes } from "json-schema-to-typescript/dist/src/syntax.js";
import { type AST, membersOf } from "json-schema-to-typescript/dist/src/types/AST.js";
import { readVerbose } from "json-schema-to-typescript/dist/src/utils.js";
import { CodeWriter, type ModuleImports } from "../code-writer.js";
import type { Documented } from "../documented.js";
import type { GeneratedFile } from "../generator.js";
import { defaultLayout, isLaidOut, type Layout } from "./layout.js";
import { emitDocComment, quote, typesNamespaceImport } from "./syntax.js";

/** A node of the printer's syntax tree for types. */
export type TypeNode = AST;

/** Returns the types that `node` contains directly. */
export const getChildNodes = (node: TypeNode): readonly TypeNode[] => membersOf(node);

/** An exported type alias or interface. */
export interface TypeDeclaration {
  name: string;
  documentation: Documented;
  type: TypeNode;
}

/** Whether the printer can quote `text` itself. It does not escape other characters correctly. */
export const isPrintableAscii = (text: string): boolean => /^[ -~]*$/.test(text);

/** Encodes a property name that the printer cannot quote. `printDeclaration` decodes it. */
export const encodeKey = (key: string): string =>
  isPrintableAscii(key) && !key.startsWith("_key_") ? key : `_key_${Buffer.from(key, "utf16le").toString("hex")}`;

const decodeKeys = (code: string): string =>
  code.replace(/(?<=^[ \t]*)["']?_key_([\da-f]*)["']?(?=\??:)/gm, (_match, hex: string) =>
    quote(Buffer.from(hex, "hex").toString("utf16le")),
  );

const collapseOneLineComments = (code: string): string =>
  code.replace(/^([ \t]*)\/\*\*\n\s+\* (.*)\n\s+\*\/$/gm, "$1/** $2 */");

const toStyle = (layout: Layout): Style => ({ ...layout, endOfLine: "lf", objectWrap: "preserve" });

/** The library logs every node if the environment has `VERBOSE`, which the user may have set for another program. */
function disableVerboseLogging(): void {
  const { VERBOSE } = process.env;
  if (VERBOSE === undefined) return;
  delete process.env.VERBOSE;
  readVerbose();
  process.env.VERBOSE = VERBOSE;
}

/** Prints a declaration and its documentation comment. */
export function printDeclaration({ name, documentation, type }: TypeDeclaration, layout: Layout): string {
  disableVerboseLogging();
  // The library caches the text of each node, regardless of the layout.
  forgetGeneratedTypes();
  const declarations = findDeclarations({ ...type, standaloneName: name }, []);
  const code = generateDeclarations(declarations, { style: toStyle(layout) } as Options).join("");
  return emitDocComment(documentation) + collapseOneLineComments(decodeKeys(code));
}

function printImport({ module, names }: ModuleImports, layout: Layout): string {
  const style = toStyle(layout);
  if (!names.includes(typesNamespaceImport)) return print(importTypes(names, module, style), style);
  // The printer has no namespace imports.
  return print(importTypes(["types"], module, style), style).replace(/\{ ?types ?\}/, typesNamespaceImport);
}

/** Creates a file of type imports and declarations. It is printed in the user's layout, so it seldom needs Prettier. */
export function createPrintedFile(path: string, write: (writer: CodeWriter, layout: Layout) => void): GeneratedFile {
  function render(layout = defaultLayout): string {
    const writer = new CodeWriter({
      indentation: "",
      formatImports: (imports) => imports.map((moduleImports) => printImport(moduleImports, layout)).join("\n"),
    });
    write(writer, layout);
    return writer.toString();
  }
  return { path, format: true, isLaidOut, render };
}

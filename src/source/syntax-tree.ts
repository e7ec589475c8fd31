import python from "@ast-grep/lang-python";
import rust from "@ast-grep/lang-rust";
import { parse, parseAsync, registerDynamicLanguage, type SgNode } from "@ast-grep/napi";

// Only the first registration in a process counts, so it names every language.
registerDynamicLanguage({ python, rust });

/** A language that ast-grep parses. */
export type Language = "python" | "rust";

/** Returns the root of the syntax tree of `text`. */
export const parseText = (language: Language, text: string): SgNode => parse(language, text).root();

/** The same, on another thread. */
export const parseInBackground = async (language: Language, text: string): Promise<SgNode> =>
  (await parseAsync(language, text)).root();

/** Returns the position of `node`, counted from 1. */
export function getNodePosition(node: SgNode): { line: number; column: number; endLine: number } {
  const { start, end } = node.range();
  return { line: start.line + 1, column: start.column + 1, endLine: end.line + 1 };
}

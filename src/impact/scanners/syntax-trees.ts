import type { SgNode } from "@ast-grep/napi";
import { type Finding, createFindingAt } from "../../diagnostics/finding.js";
import { type Language, parseInBackground, getNodePosition } from "../../source/syntax-tree.js";
import type { Source } from "../sources.js";

/** A source file with its syntax tree. */
export interface Tree extends Source {
  root: SgNode;
}

/**
 * Returns a function that tests whether a text contains one of `names` as a whole word. It filters files before
 * parsing.
 */
export function createMentionTest(names: Iterable<string>): (text: string) => boolean {
  const escaped = [...names].map((name) => RegExp.escape(name));
  const pattern = new RegExp(`\\b(?:${escaped.join("|")})\\b`);
  return (text) => escaped.length > 0 && pattern.test(text);
}

/** Parses in parallel, off the main thread. */
export const parseSources = (language: Language, sources: readonly Source[]): Promise<Tree[]> =>
  Promise.all(sources.map(async (source) => ({ ...source, root: await parseInBackground(language, source.text) })));

/** Matches the nodes for text that the parser skipped, and the empty nodes that it inserts for missing tokens. */
const syntaxErrorRule = { rule: { any: [{ kind: "ERROR" }, { regex: "^$" }] } };

/**
 * Returns a finding for the first syntax error that `isRelevant` accepts. A grammar can lag its language, so not all
 * matter.
 */
export function findSyntaxErrors({ file, root }: Tree, isRelevant: (error: SgNode) => boolean = () => true): Finding[] {
  const error = root
    .findAll(syntaxErrorRule)
    .find((node) => (node.parent() !== null || node.kind() === "ERROR") && isRelevant(node));
  if (!error) return [];
  const { line, column } = getNodePosition(error);
  const message = "This file has a syntax error, so sites near it may be missed.";
  return [createFindingAt("unreadable-consumer", { file, line, column }, message)];
}

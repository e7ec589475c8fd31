import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Span } from "./span.js";

/**
 * The rules that do not match a token format: they read files, report the text around a credential too, or let a
 * comment in the text disable the others.
 */
const excludedRulePattern = /-(?:aws|gcp|npm|basicauth|privatekey|database-connection-string|filter-comments)$/;

/** The part of secretlint's rule interface that scanner rules use. Its own runner is asynchronous. */
interface ScannerRule {
  meta: { id: string };
  create(context: typeof ruleContext, options: object): { file(source: { content: string }): void };
}

let reportedSpans: Span[] = [];
const ruleContext = {
  createTranslator: () => () => "",
  report: ({ range: [start, end] }: { range: [number, number] }) => void reportedSpans.push({ start, end }),
};
const scanners = (rules as unknown as ScannerRule[])
  .filter(({ meta }) => !excludedRulePattern.test(meta.id))
  .map((rule) => rule.create(ruleContext, {}));

/** A run of the characters that tokens consist of. Scanning runs of bounded length keeps every rule linear. */
const candidatePattern = /[\w.+/=:-]{20,2000}/g;

/** Returns the spans of the tokens in `text` that secretlint's recommended rules match. */
export function findKnownTokens(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: content, index } of text.matchAll(candidatePattern)) {
    if (!/\d/.test(content) && !/[A-Za-z]{30}/.test(content)) continue;
    reportedSpans = [];
    for (const scanner of scanners) scanner.file({ content });
    for (const { start, end } of reportedSpans) spans.push({ start: index + start, end: index + end });
  }
  return spans;
}

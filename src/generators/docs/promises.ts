import { formatCodeSpan, formatMarkdownTable } from "../../diagnostics/markdown.js";
import { formatList } from "../../diagnostics/format-text.js";
import type { Program } from "../../ir/program.js";
import type { FieldPath, Selector, Selectors, Witness } from "../../ir/promises.js";
import { getSelectedOperations } from "../../validation/selector-types.js";
import { formatHeading, formatLink, formatMessageLink } from "./names.js";
import { formatJson, formatParagraphs } from "./prose.js";

/** Formats the section of each promise. */
export const formatPromises = (program: Program): string[] =>
  [...program.promises.values()].flatMap(({ name, says, witness }) => [
    formatHeading("promise", name),
    ...formatParagraphs(says),
    ...formatWitness(program, witness),
  ]);

/** Formats the table of metrics, if there are any. */
export function formatMetrics(program: Program): string[] {
  const rows = [...program.metrics.values()].map(({ name, from, to }) => [
    formatCodeSpan(name),
    formatSelectors(program, from),
    formatSelectors(program, to),
  ]);
  return rows.length > 0 ? [formatMarkdownTable(["Metric", "Timed from", "To"], rows)] : [];
}

function formatWitness(program: Program, witness: Witness): string[] {
  function formatRule(rule: string, selectorsByRole: Record<string, Selectors>): string[] {
    const roles = Object.entries(selectorsByRole).filter(([, selectors]) => selectors.length > 0);
    const items = roles.map(([role, selectors]) => `- ${role}: ${formatSelectors(program, selectors)}`);
    return [`Checked on traffic: ${rule}.`, items.join("\n")];
  }
  switch (witness.kind) {
    case "test":
      return [`Checked by the test ${formatCodeSpan(witness.name)} in ${formatCodeSpan(witness.file)}.`];
    case "lifecycle": {
      const { open, during, close, within } = witness;
      const parent = within === undefined ? "" : `, all inside ${formatLink("promise", within)}`;
      const rule = `each key opens when it is not open, and then closes${parent}`;
      return formatRule(rule, { Opens: open, "Only while open": during, Closes: close });
    }
    case "reconcile":
      return formatRule("the pieces, joined, equal the whole", { Pieces: witness.delta, Whole: witness.final });
    case "never":
      return formatRule("the second never follows the first", { First: witness.after, Second: witness.next });
    case "eventually": {
      const limit = witness.withinMs === undefined ? "" : ` within ${witness.withinMs} ms`;
      return formatRule(`the second always follows the first${limit}`, { First: witness.after, Second: witness.next });
    }
  }
}

const formatPath = (path: FieldPath): string => formatCodeSpan(path.join("."));

const formatAlternatives = (items: string[]): string => formatList(items, "or", Infinity);

const formatSelectors = (program: Program, selectors: Selectors): string =>
  selectors.map((selector) => formatSelector(program, selector)).join("; or ");

function formatSelector(program: Program, selector: Selector): string {
  const { isResponse, where, key, text } = selector;
  const conditions = where.map(
    ({ at, values }) => `${formatPath(at)} is ${formatAlternatives(values.map(formatJson))}`,
  );
  let phrase = formatAlternatives(getSelectedOperations(program, selector).map(formatMessageLink));
  if (isResponse) phrase = `the response to ${phrase}`;
  if (text) phrase = `${formatPath(text)} of ${phrase}`;
  if (conditions.length > 0) phrase += ` where ${conditions.join(" and ")}`;
  if (key.length > 0) phrase += `, keyed by ${key.map(formatPath).join(", ")}`;
  return phrase;
}

import { expect } from "vitest";
import { compileDocument } from "../../src/compiler/compile.js";
import { hasErrors } from "../../src/diagnostics/finding.js";
import { SourceDocument } from "../../src/source/document.js";

/** Dedents a definition, and adds `format` and `name` at its end when it lacks them. */
export function createDocument(yaml: string): SourceDocument {
  const indent = Math.min(...(yaml.match(/^ *(?=\S)/gm) ?? [""]).map((spaces) => spaces.length));
  const lines = yaml.split("\n").map((line) => line.slice(indent));
  const missing = ["format: 1", "name: test"].filter(
    (entry) => !lines.some((line) => line.startsWith(entry.split(" ")[0]!)),
  );
  return new SourceDocument("protocol.yaml", [...lines, ...missing, ""].join("\n"));
}

export const getFindings = (yaml: string) => compileDocument(createDocument(yaml)).findings;

export function compileProgram(yaml: string) {
  const { program, findings } = compileDocument(createDocument(yaml));
  if (!hasErrors(findings)) return program;
  throw new Error(findings.map((f) => `${f.line}:${f.column} ${f.code}: ${f.message}`).join("\n"));
}

/**
 * Expects exactly the findings that comments such as `#   ^^^^ unknown-type` mark on the line above, and returns them.
 * `#^^^ code` starts at the `#` itself, which is the only way to mark the first column.
 */
export function expectFindings(yaml: string) {
  const document = createDocument(yaml);
  const expected: string[] = [];
  let markedLine = 0;
  for (const [index, line] of document.text.split("\n").entries()) {
    const [, before, carets, code] = /^( *(?:# +|(?=#)))(#?\^+) (\S+)/.exec(line) ?? [];
    if (code === undefined) markedLine = index + 1;
    else expected.push(`${markedLine}:${before!.length + 1}-${before!.length + carets!.length + 1} ${code}`);
  }
  const { findings } = compileDocument(document);
  const actual = findings.map((f) => `${f.line}:${f.column}-${f.endColumn} ${f.code}`);
  expect(actual.toSorted(), findings.map((f) => f.message).join("\n")).toEqual(expected.toSorted());
  return findings;
}

import { kebabCase } from "change-case";
import harness from "../../../templates/tests/harness.ts?raw";
import type { UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { getMessages, type Message, messageGroupKeys } from "../../ir/program.js";
import type { Generator } from "../generator.js";
import { createUnformattedDirectory } from "../unformatted.js";
import { createMessageCases, getTagCases, type ReportFinding } from "./cases.js";
import {
  emitMessageTestFile,
  emitMessageTests,
  emitProjectionTestFile,
  emitProjectionTests,
  emitTypeTest,
  emitTypeTestFile,
} from "./tests.js";
import { createDeclarationCases, getUnreachedTypeNames } from "./type-cases.js";

/** Generates the Vitest files that test the TypeScript target. */
export const generateTests: Generator = (program, { report, memoize }) => {
  /** Caches the findings of `emit` with its result, and reports them on a cache hit too. */
  function memoizeWithFindings<T>(kind: string, subject: string | Message, emit: (collect: ReportFinding) => T): T {
    const entry = memoize(kind, subject, () => {
      const findings: UnresolvedFinding[] = [];
      return { result: emit((finding) => findings.push(finding)), findings };
    });
    for (const finding of entry.findings) report(finding);
    return entry.result;
  }

  function emitTests(message: Message) {
    // The tags depend on other messages, so they are part of the cache key.
    const kind = `tests ${JSON.stringify(getTagCases(program, message))}`;
    return memoizeWithFindings(kind, message, (collect) => {
      const cases = createMessageCases(program, message, collect);
      return { decoding: emitMessageTests(program, cases), projection: emitProjectionTests(program, cases) };
    });
  }

  const files: Record<string, () => string> = {};
  const projectionTests: string[] = [];
  for (const group of messageGroupKeys) {
    const tests = getMessages(program, [group]).map(emitTests);
    if (tests.length === 0) continue;
    const decodingTests = tests.flatMap(({ decoding }) => decoding);
    files[`${kebabCase(group)}.test.ts`] = () => emitMessageTestFile(program, group, decodingTests);
    projectionTests.push(...tests.flatMap(({ projection }) => projection));
  }
  if (projectionTests.length > 0) files["projections.test.ts"] = () => emitProjectionTestFile(program, projectionTests);

  const typeTests = getUnreachedTypeNames(program).flatMap((name) =>
    memoizeWithFindings("tests", name, (collect) => {
      const cases = createDeclarationCases(program, name, collect);
      return cases ? [emitTypeTest(program, cases)] : [];
    }),
  );
  if (typeTests.length > 0) files["types.test.ts"] = () => emitTypeTestFile(typeTests);
  return Object.keys(files).length === 0
    ? []
    : createUnformattedDirectory("tests", { "harness.ts": () => harness, ...files });
};

import { statSync } from "node:fs";
import { createFindingAt, type Finding, type FindingOptions } from "../diagnostics/finding.js";
import { findClosestName } from "../diagnostics/format-text.js";
import { readText } from "../source/text.js";
import { type DeclaredTest, matchesName } from "../test-files/declared-test.js";
import { findDeclaredTests } from "../test-files/index.js";
import type { Cache } from "./cache.js";
import type { TestWitness } from "./manifest.js";
import { readIfPresent } from "./paths.js";

/** Reports each of `witnesses` whose test is missing or skipped. */
export async function checkWitnesses(witnesses: readonly TestWitness[], cache: Cache): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [file, fileWitnesses] of Map.groupBy(witnesses, (witness) => witness.file)) {
    findings.push(...(await checkTestFile(file, fileWitnesses, cache)));
  }
  return findings.toSorted((a, b) => a.line - b.line);
}

/** Parses `file` only if its text or `witnesses` changed since the last run. */
async function checkTestFile(file: string, witnesses: TestWitness[], cache: Cache): Promise<Finding[]> {
  if (!readIfPresent(() => statSync(file))?.isFile()) {
    const fix = "Write the test, or correct test.file, which is relative to the definition.";
    return witnesses.map((witness) =>
      reportMissing(witness, `the file ${witness.declaredPath} does not exist`, { fix }),
    );
  }
  const text = readText(file);
  const cacheKey = ["witnesses", witnesses, text];
  const cachedFindings = cache.get<Finding[]>(cacheKey);
  if (cachedFindings) return cachedFindings;
  const tests = await findDeclaredTests(file, text);
  const findings = witnesses.flatMap((witness) => checkWitness(witness, tests) ?? []);
  return cache.set(cacheKey, findings);
}

const reportMissing = ({ promise, span }: TestWitness, reason: string, options: FindingOptions) =>
  createFindingAt("witness-missing", span, `"${promise}" has no witness: ${reason}.`, options);

function checkWitness(witness: TestWitness, tests: DeclaredTest[] | undefined): Finding | undefined {
  const { promise, span, declaredPath, testName } = witness;
  if (!tests) {
    const fix = "Set test.file to a TypeScript, JavaScript, Rust or Python file.";
    return reportMissing(witness, `the language of ${declaredPath} is not supported`, { fix });
  }
  const matches = tests.filter((test) => matchesName(test, testName));
  if (matches.length === 0) {
    const titles = tests.map(({ title }) => title);
    const options = { fix: "Write the test, or correct test.name.", nearest: findClosestName(testName, titles) };
    return reportMissing(witness, `${declaredPath} has no test "${testName}"`, options);
  }
  // If several tests have the name, any of them may be the intended one.
  const skippedTest = matches.find(({ skipReason }) => skipReason !== undefined);
  if (!skippedTest) return undefined;
  const { line, skipReason } = skippedTest;
  const message = `"${promise}" has no witness: "${testName}" at ${declaredPath}:${line} ${skipReason}.`;
  const fix = `Enable the test${matches.length > 1 ? ', or qualify test.name, as in "suite > test"' : ""}.`;
  return createFindingAt("witness-skipped", span, message, { fix });
}

import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { readFiles, writeFiles } from "../support/cli.js";
import { generateProjects, runGeneratedTests } from "../support/generated-projects.js";
import { testsProject } from "./tests-project.js";

const { project } = await generateProjects({ project: testsProject });
const outputDirectory = join(project.directory, "generated/typescript");

test.each([
  ["method name", "projections.ts", /method: 'guardianWarning'/, "method: 'other'", /guardian_warning projects/],
  ["field name", "projections.ts", /warningText:/, "warning_text:", /guardian_warning projects/],
  ["route", "routing.ts", /routeBy\('thread'/g, "routeBy('turn'", /guardianWarning routes/],
  ["persistence policy", "persistence.ts", /return false/, "return true", /guardian_warning is transient/],
  ["opt-in table", "opt-in.ts", /beta: true/, "beta: false", /nested shows only what is stable/],
  ["unknown name", "runtime/decoding.ts", /\? \{ kind: "unknown"/, '? { kind: "invalid"', /an unknown name is/],
  [
    "nested object",
    "schemas.ts",
    /required: \["level"\]/,
    "$&, maxProperties: 2",
    /^nested tolerates a nested unknown field$/,
  ],
  ["nested open enum", "schemas.ts", /level: \{/g, "$& maxLength: 3,", /nested tolerates a nested unknown member/],
])("the generated tests detect a defect in the %s", (_title, path, pattern, replacement, expectedFailure) => {
  const original = readFiles(outputDirectory)[path];
  expect(original).toMatch(pattern);
  writeFiles(outputDirectory, { [path]: original.replace(pattern, replacement) });
  try {
    const results = runGeneratedTests(dirname(project.directory));
    expect(results.filter(({ isLoadError }) => isLoadError)).toEqual([]);
    const failedTitles = results.filter(({ status }) => status === "failed").map(({ fullName }) => fullName);
    expect(failedTitles.join("\n")).toMatch(expectedFailure);
  } finally {
    writeFiles(outputDirectory, { [path]: original });
  }
});

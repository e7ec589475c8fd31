import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { skipMemoization } from "../../src/generators/generator.js";
import { generateTests } from "../../src/generators/tests/index.js";
import { root } from "../support/cli.js";
import { compileProgram } from "../support/definition.js";
import { generateProjects } from "../support/generated-projects.js";
import { testsProject } from "./tests-project.js";

const { project } = await generateProjects({ project: testsProject });

test("the generated tests pass without the user's manual functions", () => {
  const { passed, failed } = project.runTests();
  expect(failed).toEqual([]);
  expect(passed).toEqual(
    expect.arrayContaining([
      "guardianWarning refuses a missing required field",
      "guardianWarning refuses a wrong type",
      "guardianWarning tolerates an unknown field",
      "guardianWarning reads the former name oldWarning",
      "guardianWarning has the tag notice",
      "item_done tolerates an unknown member of an open union",
      "kept stays inside the engine",
      "the result of start writes and reads back a full sample",
    ]),
  );
});

test("the generated tests compile", () => expect(project.getTypeErrors()).toEqual([]));

test("Prettier accepts the unformatted directories, although the project has its own options", () => {
  const directories = ["tests", "schema", "docs", "typescript/runtime"].map((name) => `generated/${name}`);
  const args = [join(root, "node_modules/prettier/bin/prettier.cjs"), "--check", ...directories];
  const result = spawnSync(process.execPath, args, { cwd: project.directory, encoding: "utf8" });
  expect(result).toMatchObject({ status: 0, stderr: "" });
});

function runTestsGenerator(definition) {
  const codes = [];
  const context = { manualFile: "", memoize: skipMemoization, report: ({ code }) => codes.push(code) };
  return { files: generateTests(compileProgram(definition), context), codes };
}

test.each([
  ["", ["example-needed"], []],
  [", examples: [a1B2c3D4e5]", [], ["tests/harness.ts", "tests/types.test.ts"]],
])(
  "a type that no message reaches and that has no generated sample, with %j",
  (examples, expectedCodes, expectedPaths) => {
    const { files, codes } = runTestsGenerator(
      `types: { Code: { type: string, pattern: "^(?=a1B2c3D4e5).{10}$"${examples} } }`,
    );
    expect(codes).toEqual(expectedCodes);
    expect(files.map(({ path }) => path).filter((path) => path.endsWith(".ts"))).toEqual(expectedPaths);
  },
);

test.each([
  ["", ["example-needed"], false],
  ["examples: [{ code: a1B2c3D4e5 }]", [], true],
])("a message that has no generated sample, with %j", (examples, expectedCodes, isTested) => {
  const { files, codes } = runTestsGenerator(`
    clientNotifications:
      hard:
        params: { code: { type: string, pattern: "^(?=a1B2c3D4e5).{10}$" } }
        ${examples}
  `);
  const testFile = files.find(({ path }) => path === "tests/client-notifications.test.ts");
  expect(codes).toEqual(expectedCodes);
  expect(testFile.render().includes('"hard"')).toBe(isTested);
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { fixtureDirectory, generatePackages } from "./python-tools.js";

const readFixture = (name: string) => readFileSync(join(fixtureDirectory, name), "utf8");

let packages;
beforeAll(async () => {
  packages = await generatePackages(
    { chat: readFixture("consumer.yaml") },
    { "test_consumer.py": readFixture("test_consumer.py") },
  );
});

test("a consumer passes ruff", () => expect(packages.runRuff()).toContain("All checks passed"));

test("mypy accepts a consumer, and reports each expected error", () =>
  expect(packages.runMypy()).toContain("no issues found"));

test("the package behaves as a consumer expects", () => {
  expect(packages.runPytest()).toContain("test_consumer.py::test_unions_work_in_match");
});

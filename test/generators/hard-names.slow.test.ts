import { join } from "node:path";
import { Project } from "ts-morph";
import { expect, test } from "vitest";
import { getTypeIdentifier } from "../../src/generators/typescript/names.js";
import { readFiles } from "../support/cli.js";
import { generateProjects } from "../support/generated-projects.js";
import { everywhere, manual, names } from "../support/hard-names.js";

// For each type, one valid value and one invalid value.
const values = names.flatMap((type, index) =>
  [index, -1].map((value) => ({ type, json: JSON.stringify({ [type]: value }) })),
);

const projects = await generateProjects({
  everywhere: { definition: everywhere, values },
  manual: { definition: manual },
});

test("any string can name a type, field, message, scope or tag", () => {
  const project = projects.everywhere;
  const { passed, failed } = project.runTests();
  expect([project.findings, project.getTypeErrors(), failed]).toEqual([[], [], []]);
  expect(passed.filter((title) => title.endsWith("routes a minimal sample"))).toHaveLength(names.length * 2);
  const expected = names.flatMap(() => [true, false]);
  expect(project.typecheckValues()).toEqual(expected);
  expect(project.validateValues()).toEqual(expected);
});

test("an event with any name can have manual functions", () => {
  const project = projects.manual;
  expect([project.getTypeErrors(), project.runTests().failed]).toEqual([[], []]);
  expect(readFiles(project.directory)["src/projections.ts"].match(/^export const/gm)).toHaveLength(10);
});

test("no type can get the identifier of a generated export", () => {
  const index = new Project().addSourceFileAtPath(join(projects.manual.directory, "generated/typescript/index.ts"));
  const exportedNames = index.getExportSymbols().map((symbol) => symbol.getName());
  expect(exportedNames).toContain("ClientOptions");
  expect(exportedNames.filter((name) => getTypeIdentifier(name) === name)).toEqual([]);
});

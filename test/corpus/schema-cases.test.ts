import { describe, expect, test } from "vitest";
import { generateProjects } from "../support/generated-projects.js";
import { createCaseDefinition, loadSchemaCases } from "../support/schema-cases.js";

/** For each case, the indexes of the invalid values that no TypeScript type can reject. */
const assignableInvalidValues = {
  "oneof-required-only": [1],
  "ref-sibling-constraint": [0, 1],
  "pattern-plus-named": [0, 1],
  "tuple-closed": [3],
  "externally-tagged": [2],
  "open-tagged-union-with-not": [0, 1],
  "int64-is-a-json-number": [1, 2],
  "uint64-beyond-2-53": [0],
  "integer-vs-number": [0],
  "length-and-uniqueness": [0, 1],
};

const cases = loadSchemaCases();
const inputs = cases.map((schemaCase) => {
  const { name, root, valid, invalid } = schemaCase;
  const values = [...valid, ...invalid].map((json) => ({ type: root, json }));
  return [name, { definition: createCaseDefinition(schemaCase), values }];
});
const projects = await generateProjects(Object.fromEntries(inputs));

describe.each(cases)("$name", ({ name, valid, invalid }) => {
  const project = projects[name];

  test("the output compiles and passes its tests", () => {
    const { passed, failed } = project.runTests();
    expect([project.findings, project.getTypeErrors(), failed]).toEqual([[], [], []]);
    expect(passed.join()).toMatch(/carried projects, sends and routes/);
  });

  test("its type accepts the valid values and rejects the others", () => {
    const isAssignable = invalid.map((_, index) => assignableInvalidValues[name]?.includes(index) ?? false);
    expect(project.typecheckValues()).toEqual([...valid.map(() => true), ...isAssignable]);
  });

  test("validate accepts the valid values and rejects the others", () => {
    // Without `bigint: true`, an integer beyond 2^53 is rejected instead of rounded.
    const isAccepted = name !== "uint64-beyond-2-53";
    expect(project.validateValues()).toEqual([...valid.map(() => isAccepted), ...invalid.map(() => false)]);
  });
});

import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { canonicalJson } from "../../src/model/json.js";
import { documentOf } from "../support/definition.js";
import { hardShapes } from "../support/hard-shapes.js";
import { runTrials } from "../support/shape-trial.js";

const shapes = Object.entries(hardShapes).map(([title, shape], index) => ({ ...shape, title, type: `T${index}` }));
const lines = (line) => shapes.map((shape) => `  ${line(shape)}\n`).join("");

/** A payload's fields stand beside the event's tag, which each of these makes awkward. */
const payloads = {
  Maps: "{ oneOf: [{ fields: { k: { const: a } }, additionalProperties: integer }, { fields: { k: { const: b } } }] }",
  Lone: "{ oneOf: [{ fields: { k: { const: a } } }], open: true }",
  Either: "{ fields: { a?: string, b?: string }, oneOf: [{ required: [a] }, { required: [b] }] }",
};
const payloadLines = (line) =>
  Object.keys(payloads)
    .map((type) => `  ${type}: ${line(type)}\n`)
    .join("");
const definition = `types:
${lines(({ type, schema }) => `${type}: ${schema.replaceAll("Self", type)}`)}${payloadLines((type) => payloads[type])}events:
${lines(({ type }) => `${type}: { payload: { value: ${type} }, persistence: durable, projection: ${type} }`)}${payloadLines((type) => `{ payload: ${type}, persistence: durable, projection: ${type} }`)}serverNotifications:
${lines(({ type }) => `${type}: { params: { value: ${type} } }`)}${payloadLines((type) => `{ params: ${type} }`)}`;
const values = shapes.flatMap(({ type, valid, mistyped, invalid }) =>
  [...valid, ...mistyped, ...invalid].map((json) => ({ type, json })),
);

let result, verdicts, project;
beforeAll(async () => {
  [result] = await runTrials([{ definition: documentOf(definition).text, values }]);
  expect(result.findings).toEqual([]);
  verdicts = await result.verdicts();
  ({ project } = await import(join(result.folder, "generated/typescript/projections.ts")));
});

test("the output compiles and passes its tests", () => {
  expect([result.compilerErrors, result.failed]).toEqual([[], []]);
  const untested = shapes.filter(({ type }) => !result.passed.some((name) => name.startsWith(`${type} projects`)));
  expect(untested).toEqual([]);
});

describe.each(shapes)("$title", ({ type, valid, invalid }) => {
  const taken = (answers) => values.filter((value, at) => value.type === type && answers[at]).map(({ json }) => json);

  test("has a type and a validator that take the right values", () => {
    expect(taken(result.compiles)).toEqual([...valid, ...invalid]);
    // Without `bigint: true`, TypeScript rejects an integer beyond 2^53, which Rust and Python accept.
    expect(taken(verdicts)).toEqual(valid.filter((json) => !/^\d+$/.test(json) || Number.isSafeInteger(Number(json))));
  });

  test("is projected whole", () => {
    for (const json of valid) {
      const [{ params }] = project({ id: "", msg: { type, value: JSON.parse(json) } }, {});
      expect(canonicalJson(params.value)).toBe(canonicalJson(JSON.parse(json)));
    }
  });
});

test("members that overlap still keep undeclared fields off the wire", () => {
  const { type } = shapes.find(({ title }) => title === "members that may both hold");
  const value = { a: { x: 1, secret: 1 }, b: 2, secret: 1 };
  expect(project({ id: "", msg: { type, value } }, {})[0].params.value).toEqual({ a: { x: 1 }, b: 2 });
});

import * as fc from "fast-check";
import { expect } from "vitest";
import {
  findExperimentalPaths,
  getMark,
  getOptInTable,
  removeExperimentalParts,
} from "../../src/experimental/opt-in.js";
import { getMessageType } from "../../src/ir/program.js";
import { getValidator } from "../../src/validation/validators.js";
import { withoutExperimental } from "../../src/experimental/without-experimental.js";
import { compileProgram } from "../support/definition.js";

/** Compiles a definition whose only message, `m`, has `params`. */
export const compileWithParams = (params) =>
  compileProgram(`clientNotifications: ${JSON.stringify({ m: { params } })}`);
const createObjectSchema = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
});
const markExperimental = (schema) => ({ ...schema, experimental: true });
const REMOVED = undefined;

// Each arbitrary gives a schema, a value of it, and the stable part of that value.
const leafCases = fc.tuple(fc.boolean(), fc.nat(5)).map(([isExperimental, kind]) => {
  const createKeyedSchema = (key) => ({
    ...createObjectSchema({ [key]: { type: "integer" } }),
    additionalProperties: false,
  });
  const createTaggedSchema = (name) => createObjectSchema({ t: { const: name } });
  const [stable, experimental, a, b] = [
    [{ const: "a" }, { const: "b" }, "a", "b"],
    [createTaggedSchema("a"), createTaggedSchema("b"), { t: "a" }, { t: "b" }],
    [createKeyedSchema("a"), createKeyedSchema("b"), { a: 1 }, { b: 1 }],
    [{ type: "string" }, { type: "integer" }, "a", 1],
    [{ type: "string", pattern: "^a" }, { type: "string", pattern: "^b" }, "a", "b"],
    [
      createObjectSchema({ a: { type: "null" } }),
      createObjectSchema({ a: { type: "null" }, b: {} }),
      { a: null },
      { a: null, b: 1 },
    ],
  ][kind];
  return {
    schema: { anyOf: [markExperimental(experimental), stable] },
    value: isExperimental ? b : a,
    expected: isExperimental ? REMOVED : a,
  };
});
const wrappers = [
  ({ schema, value, expected }) => [
    createObjectSchema({ x: schema }),
    { x: value },
    expected === REMOVED ? REMOVED : { x: expected },
  ],
  ({ schema, value, expected }) => [createObjectSchema({ x: schema }, []), { x: value, y: 1 }, { x: expected, y: 1 }],
  ({ schema, value }) => [createObjectSchema({ x: markExperimental(schema), y: {} }), { x: value, y: 1 }, { y: 1 }],
  ({ schema, value, expected }) => [{ type: "array", items: schema }, [value], expected === REMOVED ? [] : [expected]],
  ({ schema, value, expected }) => [
    { type: "array", items: schema, minItems: 1 },
    [value],
    expected === REMOVED ? REMOVED : [expected],
  ],
  ({ schema, value, expected }) => [
    { type: "array", prefixItems: [{}, schema] },
    [1, value],
    expected === REMOVED ? [1] : [1, expected],
  ],
  ({ schema, value, expected }) => [{ type: "object", additionalProperties: schema }, { k: value }, { k: expected }],
  ({ schema, value, expected }) => [{ anyOf: [schema, { type: "null" }] }, value, expected],
  ({ schema, value, expected }) => [
    { oneOf: [createObjectSchema({ u: { const: "p" }, x: schema }), createObjectSchema({ u: { const: "q" } })] },
    { u: "p", x: value },
    expected === REMOVED ? REMOVED : { u: "p", x: expected },
  ],
];
const applyWrapper = (inner, step) => {
  const [schema, value, expected] = step(inner);
  return { schema, value, expected };
};

/** Checks `runCount` seeded values: `removeExperimentalParts` returns the stable part, which the stable program accepts. */
export async function checkStableParts(runCount) {
  const property = fc.property(leafCases, fc.array(fc.constantFrom(...wrappers), { maxLength: 4 }), (first, steps) => {
    const { schema, value, expected } = steps.reduce(applyWrapper, first);
    const program = compileWithParams({ v: schema });
    const table = getOptInTable(program);
    const mark = getMark(table, "client", "m");
    const message = { jsonrpc: "2.0", method: "m", params: { v: value } };
    const originalText = JSON.stringify(message);
    const actual = removeExperimentalParts(table, mark, message);
    expect(actual).toEqual(expected === REMOVED ? REMOVED : { ...message, params: { v: expected } });
    expect(JSON.stringify(message)).toBe(originalText);
    expect(actual === message).toBe(JSON.stringify(actual) === originalText);
    expect(findExperimentalPaths(table, mark, message).length === 0).toBe(actual === message);
    const stable = withoutExperimental(program);
    const validate = getValidator(getMessageType(stable, stable.messages.clientNotifications.get("m")));
    if (actual) expect(validate(actual)).toEqual([]);
  });
  await fc.assert(property, { seed: 4, numRuns: runCount });
}

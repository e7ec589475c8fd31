import { expect, test } from "vitest";
import { TypeGraph } from "../../src/ir/type-graph.js";
import { getValidator } from "../../src/validation/validators.js";

const manyKeys = Array.from({ length: 3000 }, (_, index) => `key${index}`);

test.each([
  ["fields", { properties: Object.fromEntries(manyKeys.map((name) => [name, { type: "string" }])) }],
  ["members", { anyOf: manyKeys.map((name) => ({ required: [name] })), additionalProperties: { type: "string" } }],
])("thousands of %s can be checked", (_, schema) => {
  const check = getValidator(new TypeGraph(new Map()).getReference(schema));
  expect([{ key2999: "" }, { key2999: 1 }].map((input) => check(input)[0]?.path)).toEqual([undefined, "/key2999"]);
});

test("exactly one of thousands of members must match", () => {
  const schema = { oneOf: manyKeys.map((name) => ({ required: [name] })) };
  const check = getValidator(new TypeGraph(new Map()).getReference(schema));
  const values = [{ key2999: 1 }, {}, { key0: 1, key1: 1 }, { key0: 1, key1: 1, key2999: 1 }, { key0: 1, key2999: 1 }];
  expect(values.map((input) => check(input)[0]?.message.includes("could not") ?? "valid")).toEqual([
    "valid",
    false,
    false,
    false,
    false,
  ]);
});

import { expect, test } from "vitest";
import { TypeGraph } from "../../src/ir/type-graph.js";
import { isValidValue } from "../../src/validation/is-valid-value.js";

test("an open union that is narrowed to none of its declared variants still accepts an unknown variant", () => {
  const variant = { type: "object", properties: { kind: { const: "declared" } }, required: ["kind"] };
  const schema = { allOf: [{ oneOf: [variant], open: true }, { properties: { kind: { const: "unknown" } } }] };
  const reference = new TypeGraph(new Map()).getReference(schema);
  const values = [{ kind: "unknown" }, { kind: "declared" }, { kind: "other" }, {}];
  expect(values.map((value) => isValidValue(reference, value))).toEqual([true, false, false, false]);
});

import { expect, test } from "vitest";
import { TypeGraph } from "../../src/ir/type-graph.js";
import { createReferenceSchema } from "../../src/json-schema/schema.js";
import { getValidator } from "../../src/validation/validators.js";
import { compileProgram } from "../support/definition.js";

const keyed = { oneOf: ["a", "b"].map((key) => ({ type: "object", required: [key] })), open: true };

test.each([
  [{ anyOf: [createReferenceSchema("Named"), { type: "null" }] }, "addedLater", true],
  [{ oneOf: [createReferenceSchema("Named")], required: ["k"] }, "addedLater", true],
  [{ anyOf: [createReferenceSchema("Named"), { type: "null" }] }, 1, false],
])("with an open, externally tagged union inside %j, %j is accepted: %s", (schema, value, expected) => {
  const reference = new TypeGraph(new Map([["Named", keyed]])).getReference(schema);
  expect(getValidator(reference)(value).length === 0).toBe(expected);
});

const { graph } = compileProgram(`
  types:
    Item:
      tag: type
      open: true
      variants:
        text: { text: string }
        list: { items: "Item[]", constructor?: integer }
`);

test.each([
  [{ type: "text", text: "" }, []],
  [{ type: "addedLater" }, []],
  [{ type: "list", items: [] }, []],
  [{ type: "text" }, ["/text"]],
  [{ type: 1 }, ["/type"]],
  [{ type: "list", items: [], constructor: "" }, ["/constructor"]],
  [{ type: "list", items: [{ type: "text", text: 1 }] }, ["/items/0/text"]],
])("%j has errors at %j", (value, expected) => {
  expect(getValidator(graph.getDeclaration("Item"))(value).map(({ path }) => path)).toEqual(expected);
});

const getErrors = (schema, input) => getValidator(new TypeGraph(new Map()).getReference(schema))(input);

test.each([
  [{ multipleOf: 0.01 }, 19.99, 19.995],
  [{ multipleOf: 0.1 }, -0.3, 0.1 + 0.2],
  [{ multipleOf: 1e-8 }, 12391239123, 1e-9],
  [{ multipleOf: 3 }, 3e300, 1e300],
  [{ items: { contains: { const: 1 } } }, [[1], [1]], [[1], []]],
  [{ const: { constructor: {} } }, { constructor: {} }, {}],
  [{ prefixItems: [{}, {}], items: { type: "string" }, uniqueItems: true }, [1, 2], [1, 1]],
])("%j accepts %j but not %j", (schema, valid, invalid) => {
  expect([valid, invalid].map((input) => getErrors(schema, input).length)).toEqual([0, 1]);
});

test.each([
  [{ anyOf: [{ properties: { a: {} } }], unevaluatedProperties: false }, { a: 1, b: 1 }, "/b", "is not allowed"],
  [{ contains: { const: 1 }, unevaluatedItems: { type: "string" } }, [1, 2], "/1", "must be string"],
  [{ enum: [[1], 2] }, 3, "", "must be one of [1], 2"],
])("%j reports the error in %j", (schema, input, path, message) => {
  expect(getErrors(schema, input)).toEqual([{ path, message }]);
});

test.each([
  ["tagged", (name) => ({ const: name }), 100],
  ["untagged", (name) => ({ pattern: name }), 5000],
])("the work on a closed tree of %s members does not double at each level", (_, k, maxReads) => {
  const member = (name) => ({ properties: { k: k(name), next: createReferenceSchema("Tree") }, required: ["k"] });
  const tree = { type: "object", oneOf: [member("a"), member("b")], unevaluatedProperties: false };
  let reads = 0;
  const createChain = (depth) => {
    const next = depth > 0 ? createChain(depth - 1) : { k: "b" };
    return Object.defineProperty({ k: "a" }, "next", { enumerable: true, get: () => (reads++, next) });
  };
  expect(getValidator(new TypeGraph(new Map([["Tree", tree]])).getReference(tree))(createChain(18))).toEqual([]);
  expect(reads).toBeLessThan(maxReads);
});

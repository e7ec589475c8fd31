import { Ajv2020 } from "ajv/dist/2020.js";
import * as fc from "fast-check";
import { createReferenceSchema } from "../../src/json-schema/schema.js";
import { toStandardSchema } from "../../src/validation/standard-schema.js";
import { TypeGraph } from "../../src/ir/type-graph.js";

// Few keys and scalars, so that random values often fit random schemas.
const key = fc.constantFrom("a", "b", "k");
const scalar = fc.constantFrom(null, true, 0, 1, 2.5, "", "a", "b", "xyz");
const type = fc.constantFrom("string", "integer", "number", "boolean", "object", "array", "null");
const some = (item, minLength = 1) => fc.uniqueArray(item, { minLength, maxLength: 3 });
const map = (item) => fc.dictionary(key, item, { maxKeys: 3, noNullPrototype: true });
const partial = (members, requiredKeys = []) => fc.record(members, { requiredKeys, noNullPrototype: true });
const open = fc.constant(true);

export const anyValue = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, map(tie("value")), fc.array(tie("value"), { maxLength: 3 })),
})).value;

const schemaWith = (leaves) =>
  fc.letrec((tie) => {
    const inner = tie("schema");
    const members = fc.array(inner, { minLength: 1, maxLength: 3 });
    const variants = (make) => some(key).chain((names) => fc.tuple(...names.map((n) => inner.map((s) => make(n, s)))));
    const variant = (name, a) => ({ type: "object", properties: { k: { const: name }, a }, required: ["k"] });
    const forms = (b) => ({ anyOf: [{ required: ["a"] }, { properties: { b }, required: ["b"] }] });
    const catchAll = { ...variant("", true), properties: { k: { type: "string" } }, not: variant("a", true) };
    const tagged = fc.oneof(
      { arbitrary: variants(variant), weight: 3 },
      {
        arbitrary: variants((name, b) => (name === "a" ? { ...variant(name, true), ...forms(b) } : variant(name, b))),
        weight: 1,
      },
      { arbitrary: inner.map((a) => [variant("a", a), { ...catchAll, required: ["k", "b"] }]), weight: 1 },
    );
    const keyed = variants((name, body) => ({
      type: "object",
      properties: { [name]: body },
      required: [name],
      additionalProperties: false,
    }));
    const object = { type: fc.constant("object"), properties: map(inner), required: some(key) };
    return {
      schema: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(
          ...leaves,
          fc.boolean(),
          partial({ type: fc.oneof(type, some(type)), minimum: fc.nat(2), minLength: fc.nat(2) }, ["type"]),
          partial({ enum: some(scalar), open }, ["enum"]),
        ),
        partial({ ...object, additionalProperties: inner }),
        partial({ type: fc.constant("array"), items: inner, prefixItems: members, minItems: fc.nat(2) }),
        partial({ oneOf: fc.oneof(tagged, keyed), open }, ["oneOf"]),
        partial({ oneOf: fc.oneof(tagged, members), ...object }, ["oneOf"]),
        partial({ anyOf: members }, ["anyOf"]),
        partial({ allOf: members, not: inner }, ["allOf"]),
      ),
    };
  }).schema;

/** A schema that may refer to one named type, with what plain Ajv makes of it. */
export const anySchema = fc.record({
  named: schemaWith([]),
  schema: schemaWith([fc.constant(createReferenceSchema("Named"))]),
});

const ajv = new Ajv2020({ strict: false, code: { optimize: false } });

export function prepare({ named, schema }) {
  const graph = new TypeGraph(new Map([["Named", named]]));
  const $defs = { Named: toStandardSchema(graph, named) };
  return {
    reference: graph.getReference(schema),
    isValid: ajv.compile({ $defs, allOf: [toStandardSchema(graph, schema)] }),
  };
}

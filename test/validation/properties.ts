import * as fc from "fast-check";
import { expect, test } from "vitest";
import { TypeGraph } from "../../src/ir/type-graph.js";
import { createReferenceSchema } from "../../src/json-schema/schema.js";
import { createSample } from "../../src/samples/create-sample.js";
import { isValidValue } from "../../src/validation/is-valid-value.js";
import { getValidator } from "../../src/validation/validators.js";
import { getEvaluatedKeys } from "../support/plain-verdict.js";
import { anySchema, anyValue, prepare } from "../support/schemas.js";

const key = fc.constantFrom("a", "b", "k", "", "constructor", "__proto__");
const keys = fc.uniqueArray(key, { minLength: 1, maxLength: 2 });
const createMapArbitrary = (item, names = key) =>
  fc.array(fc.tuple(names, item), { maxLength: 3 }).map(Object.fromEntries);
const createPartial = (members) => fc.record(members, { requiredKeys: [], noNullPrototype: true });
const mergeObjects = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, 1, "a", "b"),
    createMapArbitrary(tie("value")),
    fc.array(tie("value"), { maxLength: 3 }),
  ),
}));

const createSchemaArbitrary = (...leaves) =>
  fc.letrec((tie) => {
    const inner = tie("schema");
    const list = fc.array(inner, { minLength: 1, maxLength: 2 });
    const createTagged = (name) =>
      createMapArbitrary(inner).map((more) => ({
        type: "object",
        properties: { ...more, k: { enum: [name] } },
        required: ["k"],
      }));
    const part = fc.oneof(
      createPartial({ properties: createMapArbitrary(inner), required: keys }),
      createPartial({ patternProperties: createMapArbitrary(inner), additionalProperties: inner }),
      createPartial({
        dependentSchemas: createMapArbitrary(inner),
        dependentRequired: createMapArbitrary(keys),
        propertyNames: inner,
      }),
      createPartial({ prefixItems: list, items: inner, uniqueItems: fc.boolean() }),
      createPartial({ contains: inner, minContains: fc.nat(2), maxContains: fc.nat(2) }),
      createPartial({ unevaluatedProperties: inner, unevaluatedItems: inner }),
      createPartial({ unevaluatedProperties: fc.constant(false), unevaluatedItems: fc.constant(false) }),
      // oxlint-disable-next-line unicorn/no-thenable -- a JSON Schema keyword
      createPartial({ if: inner, then: inner, else: inner }),
      createPartial({ allOf: list, not: inner }),
      createPartial({ anyOf: list, oneOf: fc.oneof(list, fc.tuple(createTagged("a"), createTagged("b"))) }),
      ...leaves,
    );
    const leaf = fc.oneof(
      fc.constantFrom(true, true, false, ...["string", "integer", "object", "array"].map((type) => ({ type }))),
      fc.array(value, { minLength: 1, maxLength: 3 }).map((values) => ({ enum: values })),
    );
    const compound = { arbitrary: mergeObjects(part, part, part), weight: 2 };
    return { schema: fc.oneof({ maxDepth: 3, depthSize: "small" }, { arbitrary: leaf, weight: 1 }, compound) };
  }).schema;

/** Defines the properties of validators and samples. `scale` is the fraction of the full number of runs. */
export function defineProperties(scale) {
  test("both validators agree with plain Ajv on the standard schema", async () => {
    const counts = { true: 0, false: 0 };
    const values = await fc.sample(anyValue, { seed: 2, numRuns: 300 });
    const property = fc.property(anySchema, (input) => {
      const { reference, isValid } = prepare(input);
      const validate = getValidator(reference);
      for (const value of values) counts[isValid(value)]++;
      expect(values.find((value) => (validate(value).length === 0) !== isValid(value))).toBeUndefined();
      const subset = [...values.slice(0, 5), ...values.filter(isValid).slice(0, 5)];
      expect(subset.find((value) => isValidValue(reference, value) !== isValid(value))).toBeUndefined();
    });
    await fc.assert(property, { seed: 1, numRuns: 500 * scale });
    expect(Math.min(counts.true, counts.false)).toBeGreaterThan(10_000 * scale);
  });

  test("both validators agree with a literal implementation of the specification", async () => {
    const counts = { true: 0, false: 0 };
    const values = await fc.sample(value, { seed: 2, numRuns: 200 });
    const schemas = createSchemaArbitrary(fc.constant(createReferenceSchema("Named")));
    const property = fc.property(createSchemaArbitrary(), schemas, (named, schema) => {
      const reference = new TypeGraph(new Map([["Named", named]])).getReference(schema);
      const validate = getValidator(reference);
      for (const [index, input] of values.entries()) {
        const expected = getEvaluatedKeys(schema, input, () => named) !== undefined;
        counts[expected]++;
        const isCorrect =
          (validate(input).length === 0) === expected && (index > 9 || isValidValue(reference, input) === expected);
        if (!isCorrect) expect.fail(`${JSON.stringify(input)} should be ${expected ? "valid" : "invalid"}`);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 60 * scale });
    expect(Math.min(counts.true, counts.false)).toBeGreaterThan(2000 * scale);
  });

  test("plain Ajv accepts every sample of a random schema", async () => {
    let sampleCount = 0;
    const property = fc.property(anySchema, (input) => {
      const { reference, isValid } = prepare(input);
      const samples = ["minimal", "full"]
        .map((size) => createSample(reference, size))
        .filter((sample) => sample !== undefined);
      sampleCount += samples.length;
      expect(samples.filter((sample) => !isValid(sample))).toEqual([]);
    });
    await fc.assert(property, { seed: 3, numRuns: 500 * scale });
    expect(sampleCount).toBeGreaterThan(600 * scale);
  });
}

import { Ajv } from "ajv";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  createBundle,
  createDocuments,
  createMessage,
  createObject,
  importProgram,
  isValidAs,
  createRef,
  string,
  createVariant,
} from "./support.js";
import { createValueGenerator } from "./values.js";

const name = fc.constantFrom("a", "b?", "type", "fields", "description", "items", "deprecated", "enum", "1.10", "<<");
const value = fc.constantFrom("a", "no", "null", "1.10", "", 1, 1e-7, true, null);
const createList = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const createUniqueList = (item) => fc.uniqueArray(item, { minLength: 1, maxLength: 3 });
const createOptionalRecord = (keywords) => fc.record(keywords, { requiredKeys: [] });
const mergeRecords = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));
const type = fc.constantFrom("string", "integer", "number", "boolean", "object", "array", "null");
const annotations = createOptionalRecord({ description: fc.constantFrom("Word", "Two words.", "A | B") });

const { schema: schemas } = fc.letrec((tie) => {
  const inner = tie("schema");
  const fields = fc.dictionary(name, inner, { maxKeys: 3 });
  const restKeywords = createOptionalRecord({ additionalProperties: inner });
  const tagged = fc
    .tuple(fc.constantFrom("a", "b", "c"), fields, mergeRecords(annotations, restKeywords))
    .map((parts) => createVariant(...parts));
  const choice = (members) =>
    fc.dictionary(fc.constantFrom("oneOf", "anyOf", "allOf"), createList(members), { minKeys: 1, maxKeys: 1 });
  const leaf = fc.oneof(
    fc.constantFrom(createRef("Text"), createRef("Closed"), createRef("string"), {}),
    mergeRecords(
      fc.record({ type: fc.oneof(type, createUniqueList(type)) }),
      createOptionalRecord({ minimum: fc.nat(2) }),
    ),
    mergeRecords(fc.record({ enum: createUniqueList(value) }), createOptionalRecord({ type })),
    mergeRecords(fc.record({ const: value }), createOptionalRecord({ type })),
  );
  const shapes = fc.oneof(
    { maxDepth: 3, depthIdentifier: "schema" },
    leaf,
    mergeRecords(
      fields.map((all) => createObject(all)),
      restKeywords,
    ),
    mergeRecords(
      fc.record({ properties: fields }),
      createOptionalRecord({ type: fc.constantFrom("object", ["object", "null"]), required: createUniqueList(name) }),
    ),
    fc.record({ type: fc.constantFrom("array", ["array", "null"]), items: fc.oneof(inner, createList(inner)) }),
    choice(inner),
    mergeRecords(choice(tagged), createOptionalRecord({ properties: fields, type: fc.constant("object") })),
    mergeRecords(choice(leaf), leaf),
  );
  return {
    schema: fc.oneof(
      { arbitrary: mergeRecords(shapes, annotations), weight: 9 },
      { arbitrary: fc.boolean(), weight: 1 },
    ),
  };
});

/** Declares the test that compares imported types with Ajv, on `runCount` generated schemas. */
export function registerEquivalenceTest(runCount) {
  test("imported types and params accept exactly what plain Ajv accepts of the original", async () => {
    const resultCounts = { true: 0, false: 0 };
    const ajv = new Ajv({ strict: false });
    const property = fc.property(schemas, (schema) => {
      const named = {
        Text: string,
        string: { type: "integer" },
        Closed: createObject({ a: string }, { additionalProperties: false }),
      };
      const notifications = { oneOf: [createMessage("m", schema)] };
      const original = JSON.parse(
        JSON.stringify(createBundle({ ...named, It: schema, ServerNotification: notifications })),
      );
      const { graph, messages } = importProgram(createDocuments(original));
      const isValid = ajv.compile({ ...original, ...createRef("It") });
      for (const input of createValueGenerator(original, 1)(schema, 6)) {
        const expected = isValid(input);
        resultCounts[expected]++;
        const actual = [graph.getDeclaration("It"), messages.serverNotifications.get("m").input].map((s) =>
          isValidAs(s, input),
        );
        expect({ input, actual }).toEqual({ input, actual: [expected, expected] });
      }
    });
    await fc.assert(property, { seed: 1, numRuns: runCount });
    expect(Math.min(resultCounts.true, resultCounts.false)).toBeGreaterThan((runCount * 5) / 3);
  });
}

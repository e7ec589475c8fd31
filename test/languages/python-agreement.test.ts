import { expect, test } from "vitest";
import { toCanonicalJson } from "../../src/json-schema/json.js";
import { createReferenceSchema } from "../../src/json-schema/schema.js";
import { isValidValue } from "../../src/validation/is-valid-value.js";
import { createRandomTypes } from "../compatibility/soundness-schemas.js";
import { createValueGenerator } from "../importers/values.js";
import { compileProgram } from "../support/definition.js";
import { createRandom } from "../support/random.js";
import { generatePackages } from "./python-tools.js";

const roundCount = 60;

/** Returns random types with names that are unique to `round`, without `pattern`, which Python does not enforce. */
function createRoundTypes(round: number) {
  const text = JSON.stringify(createRandomTypes(createRandom(round * 7919 + 1)), (key, value) =>
    key === "pattern" ? undefined : value,
  );
  return Object.entries(JSON.parse(text.replace(/\b(Root|Outer|Inner|Tree)\b/g, `$1${round}`)));
}

test("Python and the validator agree on random values of random types", async () => {
  const schemas = Object.fromEntries(Array.from({ length: roundCount }, (_, round) => createRoundTypes(round)).flat());
  const definition = JSON.stringify({ format: 1, name: "test", types: schemas });
  const { graph } = compileProgram(`types: ${JSON.stringify(schemas)}`);
  const generateValues = createValueGenerator({ types: schemas }, 1);
  const values = Object.keys(schemas).flatMap((type) => {
    const schema = createReferenceSchema(type);
    return generateValues(schema, 8).map((value) => ({
      module: "shapes",
      type,
      json: toCanonicalJson(value),
      isValid: isValidValue(graph.getDeclaration(type), value),
    }));
  });
  const packages = await generatePackages({ shapes: definition });
  const disagreements = packages.roundTrip(values).flatMap((encoded, index) => {
    const { type, json, isValid } = values[index];
    const isConsistent = isValid ? encoded !== null && toCanonicalJson(JSON.parse(encoded)) === json : encoded === null;
    return isConsistent ? [] : [`${json} as ${type} ${JSON.stringify(schemas[type])} gave ${encoded}`];
  });
  expect(disagreements).toEqual([]);
  for (const expectedValidity of [true, false]) {
    expect(values.filter(({ isValid }) => isValid === expectedValidity).length).toBeGreaterThan(values.length / 5);
  }
  expect(packages.runMypy()).toContain("no issues found");
  expect(packages.runRuff()).toContain("All checks passed");
  expect(packages.runPytest().length).toBeGreaterThan(roundCount);
});

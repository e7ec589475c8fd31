import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildProgram } from "../../src/compiler/build-program.js";
import { openClientUnions } from "../../src/importers/open-unions.js";
import { anySchema, anyValue, prepare } from "../support/schemas.js";

/** Declares the test that opens `runCount` generated schemas, and must check more than `minValueCount` values. */
export function registerOpenPropertyTest(runCount, minValueCount) {
  test("opening never rejects a value that was valid", async () => {
    function createValidator(definition) {
      const { graph } = buildProgram(definition).program;
      return prepare({ named: graph.getSchema("Named"), schema: graph.getSchema("A") }).isValid;
    }
    let checked = 0;
    const property = fc.property(
      anySchema,
      fc.array(anyValue, { minLength: 20, maxLength: 20 }),
      (generated, values) => {
        const closed = { format: 1, name: "small", types: { Named: generated.named, A: generated.schema } };
        const open = JSON.parse(JSON.stringify(openClientUnions(closed)));
        if (JSON.stringify(open) === JSON.stringify(closed)) return;
        const [before, after] = [createValidator(closed), createValidator(open)];
        for (const value of values.filter((one) => before(one))) {
          expect(after(value)).toBe(true);
          checked++;
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: runCount });
    expect(checked).toBeGreaterThan(minValueCount);
  });
}

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeCatalogDigest } from "../../src/catalogs/digest.js";
import { diffPrograms } from "../../src/compatibility/diff.js";
import { createRandom } from "../support/random.js";
import { anySchema } from "../support/schemas.js";
import { applyEdit, createEdits } from "./soundness-edits.js";
import { createObjectSchema, createRandomTypes } from "./soundness-schemas.js";
import { expectSound, listSchemaLocations, runTrials } from "./soundness-trial.js";
import { resolveProgram } from "./support.js";

function resolveTypes(types) {
  const clientRequests = { m: { params: "Root", catalog: "v1" } };
  const { program, findings } = resolveProgram({ format: 1, name: "test", types, clientRequests });
  return findings.length === 0 ? program : undefined;
}

/** Declares the property tests of `diff`. `editCounts` has the number of random edits for each. */
export function declareSoundnessTests(editCounts: { typical: number; arbitrary: number; catalog: number }) {
  test(`every verdict on ${editCounts.typical} edits to typical definitions is correct`, () => {
    expectSound(runTrials(1, editCounts.typical, createRandomTypes), 0.1);
  });

  test(`every verdict on ${editCounts.arbitrary} edits to arbitrary schemas is correct or undecided`, async () => {
    const samples = await fc.sample(anySchema, { seed: 2, numRuns: editCounts.arbitrary + 100 });
    const createTypes = ({ pick }) => {
      const { named, schema } = pick(samples);
      return JSON.parse(JSON.stringify({ Root: createObjectSchema({ value: schema }), Named: named }));
    };
    expectSound(runTrials(2, editCounts.arbitrary, createTypes), 0.7);
  });

  test(`diff reports each of ${editCounts.catalog} edits that changes a catalog's digest`, () => {
    const random = createRandom(14);
    const { wire, wording } = createEdits(random);
    const edits = Object.entries({
      ...wire,
      ...wording,
      "format set": (schema) => ({ ...schema, format: random.pick(["int8", "uint64", "date", "double"]) }),
      "default set": (schema) => ({ ...schema, default: random.pick([null, 0, "a"]) }),
      "marked experimental": (schema) => ({ ...schema, experimental: true }),
    });
    const unreportedEdits: string[] = [];
    const counts = { digestChanges: 0, digestOnly: 0 };
    for (let index = 0; index < editCounts.catalog; index++) {
      const [kind, edit] = edits[index % edits.length];
      const types = createRandomTypes(random);
      const edited = random
        .shuffle(listSchemaLocations(types))
        .values()
        .map((location) => applyEdit(types, location, edit))
        .find(Boolean);
      const oldProgram = resolveTypes(types);
      const newProgram = edited && resolveTypes(edited.types);
      if (!oldProgram || !newProgram) continue;
      if (computeCatalogDigest(oldProgram, "v1") === computeCatalogDigest(newProgram, "v1")) continue;
      const changes = diffPrograms(oldProgram, newProgram);
      counts.digestChanges++;
      if (changes.length === 0) unreportedEdits.push(`${kind}: ${JSON.stringify([types, edited.types])}`);
      else if (changes[0].code === "catalog-digest-changed") counts.digestOnly++;
    }
    expect(unreportedEdits).toEqual([]);
    expect(counts.digestChanges).toBeGreaterThan(editCounts.catalog / 3);
    // Nearly all of them are reported at the path of the edit, not only as a changed digest.
    expect(counts.digestOnly / counts.digestChanges).toBeLessThan(0.01);
  });
}

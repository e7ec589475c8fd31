import { expect } from "vitest";
import { hasErrors } from "../../src/diagnostics/finding.js";
import { compileDocument } from "../../src/compiler/compile.js";
import { skipMemoization } from "../../src/generators/generator.js";
import { loadGenerator } from "../../src/generators/index.js";
import { reuseFragments } from "../../src/output/fragment-cache.js";
import { SourceDocument } from "../../src/source/document.js";
import { applyEdit, createEdits } from "../compatibility/soundness-edits.js";
import { createRandomTypes } from "../compatibility/soundness-schemas.js";
import { listSchemaLocations } from "../compatibility/soundness-trial.js";
import { createRandom } from "../support/random.js";

const generators = await Promise.all(["typescript", "tests", "schema", "docs"].map(loadGenerator));

function generateOutput(program, memoize) {
  const findings = [];
  const generatorContext = { manualFile: "", memoize, report: (finding) => findings.push(finding) };
  const files = generators.flatMap((generate) => generate(program, generatorContext));
  return { files: Object.fromEntries(files.map((file) => [file.path, file.render()])), findings };
}

/** Returns a function that generates with a fragment cache, and lists the owners whose fragments it computed. */
export function createCachedGenerator() {
  let stored;
  return (program) => {
    const { fragments, memoize } = reuseFragments(program, stored && JSON.parse(stored));
    const computedOwners = new Set();
    const output = generateOutput(program, (kind, owner, compute) =>
      memoize(kind, owner, () => (computedOwners.add(owner.name ?? owner), compute())),
    );
    stored = JSON.stringify(fragments);
    return { output, computedOwners: [...computedOwners].toSorted() };
  };
}

const choices = {
  id: ["string", { enum: ["x", "y"] }],
  stamp: ["integer", "string", { type: "string", experimental: true }],
  jsonrpc: [true, false],
  scope: ["global", "thread"],
  tags: [[], ["notice"]],
  experimental: [false, true],
  persistence: ["durable", "transient"],
  projection: ["moved", "none"],
};

const createDefinition = (types, choice) => ({
  format: 1,
  name: "demo",
  wire: { jsonrpc: choice.jsonrpc, envelope: { "at?": "Stamp" } },
  context: { threadId: "Id" },
  scopes: { thread: "params.threadId" },
  tags: { notice: "A notice." },
  types: { ...types, Id: choice.id, Stamp: choice.stamp },
  events: { moved: { payload: { value: "Outer" }, persistence: choice.persistence, projection: choice.projection } },
  serverNotifications: {
    moved: { params: { threadId: "string", value: "Outer" }, scope: choice.scope, experimental: choice.experimental },
  },
  clientNotifications: { both: { params: { tree: "Tree" }, tags: choice.tags } },
  serverRequests: { both: { result: "Root", scope: "global", wait: "block" } },
});

/** Returns `undefined` for a definition with errors. */
function readProgram(definition) {
  const { program, findings } = compileDocument(new SourceDocument("protocol.yaml", JSON.stringify(definition)));
  return hasErrors(findings) ? undefined : program;
}

/** Applies `stepCount` random edits, and expects the same output with and without the fragment cache after each. */
export function expectFragmentsCurrent(seed, stepCount) {
  const random = createRandom(seed * 7919);
  const edits = [
    ...Object.values(createEdits(random)).flatMap(Object.values),
    (schema) => ({ ...schema, experimental: true }),
  ];
  const run = createCachedGenerator();
  let types = createRandomTypes(random);
  const chosen = Object.fromEntries(Object.entries(choices).map(([key, [first]]) => [key, first]));
  let comparisonCount = 0;
  for (let step = 0; step < stepCount; step++) {
    const key = random.pick(Object.keys(choices));
    if (step % 2) chosen[key] = random.pick(choices[key]);
    const edited =
      (step % 2 === 0 && applyEdit(types, random.pick(listSchemaLocations(types)), random.pick(edits))?.types) || types;
    const program = readProgram(createDefinition(edited, chosen));
    if (!program) continue;
    types = edited;
    expect(run(program).output).toEqual(generateOutput(readProgram(createDefinition(types, chosen)), skipMemoization));
    comparisonCount++;
  }
  expect(comparisonCount).toBeGreaterThan(stepCount / 2);
}

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { keywords } from "../../src/compiler/keywords.js";
import { compileDocument } from "../../src/compiler/compile.js";
import { TypeGraph } from "../../src/ir/type-graph.js";
import { SourceDocument } from "../../src/source/document.js";
import { readText } from "../../src/source/text.js";

const text = readText("protocol/protocol.yaml");
const options = { seed: 2, numRuns: 300 };

function expectCompilation(input: string) {
  const { program, findings } = compileDocument(new SourceDocument("protocol.yaml", input));
  expect(program.graph).toBeInstanceOf(TypeGraph);
  for (const { line, column, message } of findings) {
    expect(input.split("\n")[line - 1]!.length + 1, message).toBeGreaterThanOrEqual(column);
    expect(message).not.toMatch(/undefined|\[object/);
  }
}

const word = fc.constantFrom(
  "string",
  "object",
  "Turn",
  "TurnItem[]",
  "A",
  "B",
  "A | B",
  "type",
  "__proto__",
  "",
  "warning",
);
const key = fc.oneof(word, fc.constantFrom(...Object.keys(keywords), "to", "set", "manual", "params?"));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    word,
    fc.constantFrom(null, true, false, 0, 1.5),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(key, tie("value"), { maxKeys: 3 }),
  ),
}));

const slotsOf = (node) =>
  typeof node === "object" && node !== null
    ? Object.keys(node).flatMap((name) => [[node, name], ...slotsOf(node[name])])
    : [];

test("a definition with any value replaced gets a verdict", async () => {
  const { value: original } = new SourceDocument("", text).parse();
  const property = fc.property(fc.noBias(fc.nat()), value, (position, replacement) => {
    const copy = structuredClone(original);
    const slots = slotsOf(copy);
    const [node, name] = slots[position % slots.length];
    node[name] = replacement;
    expectCompilation(JSON.stringify(copy, null, 1));
  });
  await fc.assert(property, options);
});

test("random types get a verdict", async () => {
  const property = fc.property(value, value, value, (A, B, payload) => {
    const events = { e: { payload, persistence: "durable", projection: "none", examples: [{}] } };
    expectCompilation(JSON.stringify({ format: 1, name: "a", types: { A, B }, events }, null, 1));
  });
  await fc.assert(property, options);
});

test("a definition with a slip of the keyboard gets a verdict", async () => {
  const slip = fc.constantFrom("", ..."\t\n :{}[]&*!|>'\"#?,-%");
  const property = fc.property(fc.noBias(fc.nat(text.length)), fc.nat(3), slip, (at, cut, typed) =>
    expectCompilation(text.slice(0, at) + typed + text.slice(at + cut)),
  );
  await fc.assert(property, options);
});

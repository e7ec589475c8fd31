import * as fc from "fast-check";
import { expect, test } from "vitest";
import { printDefinition } from "../../src/importers/print.js";
import { parseYaml } from "../../src/source/parse.js";

test("short collections are printed on one line, with blank lines between entries", () => {
  const definition = {
    format: 1,
    name: "small",
    wire: { jsonrpc: false },
    types: {
      Id: "string",
      Answer: { enum: ["yes", "maybe"] },
      Turn: { description: "One turn.", fields: { "ids?": "Id[]", at: { type: "integer", minimum: 0 } } },
    },
    clientRequests: { ask: { params: "Turn", result: "Answer | null" }, stop: {} },
  };
  expect(printDefinition(definition)).toBe(`format: 1
name: small

wire:
  jsonrpc: false

types:
  Id: string

  Answer: { enum: ["yes", maybe] }

  Turn:
    description: One turn.
    fields: { ids?: "Id[]", at: { type: integer, minimum: 0 } }

clientRequests:
  ask:
    params: Turn
    result: Answer | null

  stop: {}
`);
});

test("any text and any value are read back as they were", async () => {
  const pieces = [
    "\n",
    "\r",
    "\t",
    " ",
    "  ",
    "#",
    ": ",
    "- ",
    "'",
    '"',
    "\\",
    "[",
    "}",
    "<<",
    "1.10",
    "~",
    "é",
    "\u2028",
    "\0",
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces, "word ".repeat(15)), maxLength: 6 });
  const entry = fc.oneof(text, fc.record({ default: fc.jsonValue({ maxDepth: 2 }), description: text }));
  const property = fc.property(fc.dictionary(text, entry, { maxKeys: 4 }), (types) => {
    const definition = JSON.parse(JSON.stringify({ types, events: { last: {} } }));
    expect(parseYaml(printDefinition(definition))).toEqual({ value: definition });
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

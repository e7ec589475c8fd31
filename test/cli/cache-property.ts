import { join } from "node:path";
import * as fc from "fast-check";
import { expect, vi } from "vitest";
import { generate } from "../../src/output/generate.js";
import { createTempDirectory, getCacheDirectory, readFiles, writeFiles } from "../support/cli.js";
import { definitionPath } from "./project.js";

const choices = fc.record({
  leaf: fc.constantFrom(
    "string",
    "integer",
    "{ enum: [a, b] }",
    "{ tag: kind, variants: { a: {}, b: { n: number } } }",
  ),
  optional: fc.constantFrom("", "?"),
  description: fc.constantFrom("One.", "Two."),
  persistence: fc.constantFrom("durable", "transient"),
  projection: fc.constantFrom("none", "item/moved"),
  scope: fc.constantFrom("global", "thread"),
  jsonrpc: fc.boolean(),
  experimental: fc.boolean(),
});

const formatDefinition = (choice) => `format: 1
name: demo
wire: { jsonrpc: ${choice.jsonrpc} }
context: { threadId: string }
scopes: { thread: params.threadId }
types:
  Leaf: ${choice.leaf}
  Holder: { description: ${choice.description}, fields: { leaf${choice.optional}: Leaf } }
events:
  moved: { payload: { holder: Holder }, persistence: ${choice.persistence}, projection: ${choice.projection} }
serverNotifications:
  item/moved: { params: { threadId: string, holder: Holder }, scope: ${choice.scope}, experimental: ${choice.experimental} }
`;

/** Applies `editCount` seeded edits, and expects the same output with and without the cache after each. */
export async function expectCacheTransparency(editCount) {
  const [cached, uncached] = [createTempDirectory(), createTempDirectory()];
  vi.stubEnv("PROTOCOL_CACHE_DIR", getCacheDirectory(cached));
  const samples = await fc.sample(choices, { seed: 1, numRuns: editCount });
  const keys = Object.keys(samples[0]);
  let state = samples[0];
  for (const [step, sample] of samples.entries()) {
    const key = keys[step % keys.length];
    state = { ...state, [key]: sample[key] };
    for (const cwd of [cached, uncached]) {
      writeFiles(cwd, { [definitionPath]: formatDefinition(state) });
      expect((await generate({ file: join(cwd, definitionPath), cache: cwd === cached })).findings).toEqual([]);
    }
    expect(readFiles(cached)).toEqual(readFiles(uncached));
  }
}

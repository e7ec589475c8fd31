import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { runCliInProcess } from "../support/cli-in-process.js";
import { readFiles, root, createTempDirectory, writeFiles } from "../support/cli.js";

const definition = readFileSync(join(root, "templates/init/protocol.yaml"), "utf8");
const trace = [
  { from: "client", message: { id: 1, method: "initialize", params: { clientInfo: { name: "a", version: "1" } } } },
  { from: "server", message: { id: 1, result: { userAgent: "a" } } },
  { from: "server", message: { method: "turn/started", params: { threadId: "a", turn: { id: "b", items: [] } } } },
  { from: "server", message: { method: "turn/completed", params: { threadId: "a", turn: { id: "b", items: [] } } } },
]
  .map((entry, t) => `${JSON.stringify({ t, ...entry })}\n`)
  .join("");
const schema = JSON.stringify({
  $defs: {
    A: { type: "object", properties: { b: { $ref: "#/$defs/B" }, n: { type: ["integer", "null"] } }, required: ["b"] },
    B: { oneOf: [{ enum: ["x", 1] }, { type: "array", items: { $ref: "#/$defs/A" }, maxItems: 2 }] },
  },
});

async function expectReport(cwd, args) {
  const { status, stdout } = await runCliInProcess([...args, "--no-cache", "--format", "json"], { cwd });
  const { findings, error = "" } = JSON.parse(stdout);
  expect(error).not.toMatch(/Internal error/);
  expect(status).toBe(error ? 2 : Number(findings.some(({ severity }) => severity === "error")));
}

const tokens = [
  "null",
  "[]",
  "{}",
  "-1",
  "1e999",
  "true",
  '""',
  '"__proto__"',
  "\0",
  "\uFEFF",
  "\r",
  ...'\t\n:{}[]&*"#,',
];

/** Replaces a few characters, or one whole word or string, with one of `tokens`. */
const createCorruptions = (text) =>
  fc
    .tuple(fc.noBias(fc.nat(text.length)), fc.nat(4), fc.constantFrom("", ...tokens))
    .map(([offset, cutLength, token]) => {
      const rest = text.slice(offset);
      return (
        text.slice(0, offset) +
        (cutLength > 1 ? rest.replace(/(?<=: ?)("[^"]*"|\w+)/, token) : token + rest.slice(cutLength))
      );
    });
const createInputs = (text) =>
  fc.oneof({ arbitrary: createCorruptions(text), weight: 9 }, fc.uint8Array({ maxLength: 60 }));
const expressions = fc
  .array(fc.constantFrom("A", "string", "null", "unknown", "Absent", "[]", "[", "(", ")", " | ", "?", "é"), {
    maxLength: 6,
  })
  .map((words) => `format: 1\nname: a\ntypes: { A: { fields: { a?: ${JSON.stringify(words.join(""))} } } }`);

/** Defines the tests, with `fraction` of the full number of runs. */
export function defineCorruptInputTests(fraction) {
  test.each([
    ["definitions", createInputs(definition), 40, (file) => ["check", "-f", file]],
    ["type expressions", expressions, 60, (file) => ["check", "-f", file]],
    ["earlier versions", createInputs(definition), 100, (file, clean) => ["diff", file, clean]],
    ["schemas", createInputs(schema), 200, (file) => ["import", file, "-o", `${file}.d/protocol.yaml`]],
    ["traces", createInputs(trace), 200, (file) => ["verify", file, "-f", join(root, "protocol/protocol.yaml")]],
  ])("random and corrupt %s get a report, and are not modified", async (_name, contents, numRuns, getArgs) => {
    const property = fc.property(contents, async (content) => {
      const cwd = createTempDirectory({ "clean.yaml": definition });
      writeFiles(cwd, { "in/put.yaml": content });
      const before = readFiles(cwd);
      await expectReport(cwd, getArgs(join(cwd, "in/put.yaml"), join(cwd, "clean.yaml")));
      expect(readFiles(cwd)).toMatchObject(before);
    });
    await fc.assert(property, { seed: 7, numRuns: numRuns * fraction, endOnFailure: true });
  });
}

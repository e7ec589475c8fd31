import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { runCli, root, createTempDirectory } from "../support/cli.js";
import { getCorpusPath } from "../support/corpus.js";
import { openDocument } from "./language-server.js";

let directory, starter;
const read = (...steps) => readFileSync(join(...steps), "utf8");
const openLinked = (text) => openDocument(directory, `${starter.split("\n")[0]}\n${text}`);
const openWithHeader = (text) => openLinked(`format: 1\nname: a\n${text}\n`);

// The project is moved, as a clone on another machine would be.
beforeAll(async () => {
  const cwd = createTempDirectory();
  await runCli(["init"], { cwd });
  directory = join(cwd, "moved here");
  renameSync(join(cwd, "protocol"), directory);
  starter = read(directory, "protocol.yaml");
});

test("correct definitions have no problems", async () => {
  const manual = [...read(root, "docs/reference/definition.md").matchAll(/```yaml\n(.*?)```/gs)].map(
    ([, yaml]) => yaml,
  );
  expect(await (await openDocument(directory, starter)).getDiagnostics()).toEqual([]);
  expect(await (await openLinked(read(root, "protocol/protocol.yaml"))).getDiagnostics()).toEqual([]);
  expect(await (await openLinked(manual.join(""))).getDiagnostics()).toEqual([]);
});

test.each(["codex/0.154.0/schema.json", "acp/0.10.8/schema.json"])(
  "import links the schema, and %s fits it",
  async (schema) => {
    const cwd = createTempDirectory();
    await runCli(["import", getCorpusPath(schema), "-o", "p.yaml"], { cwd });
    const spoilt = await openDocument(cwd, `${read(cwd, "p.yaml")}\nnonsense: 1\n`);
    expect(await spoilt.getDiagnostics()).toEqual([expect.stringContaining("nonsense")]);
  },
);

test.each([
  ["evnts: {}", "evnts"],
  ["events: { a: { persistence: forever } }", "durable"],
  ["types: { A: { fields: { a: { minlength: 1 } } } }", "minlength"],
  ["serverRequests: { a: { wait: forever } }", "block"],
])("%s is a problem", async (text, expected) => {
  expect(await (await openWithHeader(text)).getDiagnostics()).toEqual([expect.stringContaining(expected)]);
});

test.each([
  ["‸", ["events", "serverNotifications", "types", "promises"]],
  ["events:\n  a:\n    ‸", ["payload", "persistence", "projection"]],
  ["events:\n  a:\n    persistence: ‸", ["durable", "transient", "manual"]],
  ["events:\n  a:\n    projection: ‸", ["none"]],
  ["events:\n  a:\n    projection:\n      ‸", ["to", "set", "drop"]],
  ["events:\n  a:\n    payload:\n      text: ‸", ["string", "integer"]],
  ["events:\n  a:\n    payload:\n      text:\n        ‸", ["type", "minLength"]],
  ["serverNotifications:\n  a:\n    scope: ‸", ["global"]],
  ["serverRequests:\n  a:\n    wait: ‸", ["block", "suspend"]],
  ["generate:\n  targets:\n    - ‸", ["typescript", "docs"]],
  ["types:\n  A:\n    ‸", ["fields", "enum", "tag", "variants"]],
  ["types:\n  A:\n    type: ‸", ["string", "integer"]],
  ["promises:\n  a:\n    lifecycle:\n      open:\n        ‸", ["message", "key"]],
])("%j completes to %j", async (text, expected) => {
  expect(await (await openWithHeader(text)).getCompletions()).toEqual(expect.arrayContaining(expected));
});

test.each([
  ["ev‸ents: {}", "What the engine emits"],
  ["events:\n  a:\n    pers‸istence: durable", "Whether the event is stored"],
  ["events:\n  a:\n    pay‸load: { text: string }", "The fields that stand beside type"],
  ["events:\n  a:\n    payload:\n      text: { type: string, min‸Length: 1 }", "The minimum number of characters"],
  ["types:\n  A: { enum: [a], op‸en: true }", "unknown members"],
  ["promises:\n  a:\n    ne‸ver: {}", "never follows"],
])("%j explains itself", async (text, expected) => {
  expect(await (await openWithHeader(text)).hover()).toContain(expected);
});

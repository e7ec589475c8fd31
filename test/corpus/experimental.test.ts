import { expect, test } from "vitest";
import { computeCanonicalForm } from "../../src/catalogs/canonical-form.js";
import { isExperimentalType } from "../../src/experimental/experimental-types.js";
import { withoutExperimental } from "../../src/experimental/without-experimental.js";
import { importSchemas } from "../../src/importers/import.js";
import { findField } from "../../src/ir/fields.js";
import { getMessages, getMessageType } from "../../src/ir/program.js";
import { TypeGraph } from "../../src/ir/type-graph.js";
import { SourceDocument } from "../../src/source/document.js";
import { readText } from "../../src/source/text.js";
import { importProgram } from "../importers/support.js";
import { getCorpusPath } from "../support/corpus.js";

const readDocument = (file) => new SourceDocument(file, readText(getCorpusPath("codex/0.154.0", file)));
const stable = readDocument("schema.json");
const experimental = readDocument("schema.experimental.json");
const merged = importProgram([stable], { experimental });

const removeMarks = (schema) =>
  JSON.parse(JSON.stringify(schema, (key, value) => (key === "experimental" && value === true ? undefined : value)));

/** Returns the frame type and the result type of each message, without `experimental` marks. */
function getUnmarkedTypes(program) {
  const graph = new TypeGraph(new Map([...program.graph.schemas].map(([name, schema]) => [name, removeMarks(schema)])));
  const createEntry = (label, reference) => ({ label, type: graph.getReference(removeMarks(reference.schema)) });
  return getMessages(program).flatMap((message) => [
    createEntry(`${message.group} ${message.name}`, getMessageType(program, message)),
    createEntry(`${message.group} ${message.name} result`, message.output ?? graph.any),
  ]);
}

function expectEqualMessages(actualProgram, expectedProgram) {
  const actual = getUnmarkedTypes(actualProgram);
  const expected = getUnmarkedTypes(expectedProgram);
  const { numbers } = computeCanonicalForm([...actual, ...expected].map(({ type }) => type));
  const getNumbersByLabel = (entries, offset) =>
    Object.fromEntries(entries.map(({ label }, index) => [label, numbers[offset + index]]));
  expect(actual.length).toBeGreaterThan(300);
  expect(getNumbersByLabel(actual, 0)).toEqual(getNumbersByLabel(expected, actual.length));
}

test("without its marked parts, the import equals the stable schema", () =>
  expectEqualMessages(withoutExperimental(merged), importProgram([stable])));

test("with its marked parts, the import equals the experimental schema", () =>
  expectEqualMessages(merged, importProgram([experimental])));

test("the stable surface has no type that the stable schema lacks", () => {
  const stableSchemas = importProgram([stable]).graph.schemas;
  expect(withoutExperimental(merged).graph.declarationNames.filter((name) => !stableSchemas.has(name))).toEqual([]);
});

test.each([
  ["serverRequests", "item/commandExecution/requestApproval", "availableDecisions", true],
  ["serverRequests", "item/commandExecution/requestApproval", "threadId", false],
  ["serverNotifications", "thread/started", "thread.environments", true],
  ["serverNotifications", "thread/started", "thread", false],
])("%s %s: %s is experimental: %s", (group, name, path, expected) => {
  const field = findField(merged.messages[group].get(name).input, path.split("."));
  expect(isExperimentalType(field.type)).toBe(expected);
});

test("marks express every difference between the schemas", () => {
  const { findings } = importSchemas([stable], { experimental });
  expect(findings.filter(({ code }) => code === "import-unmarked").map(({ message }) => message)).toEqual([]);
});

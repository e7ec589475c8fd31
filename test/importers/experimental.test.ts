import { expect, test } from "vitest";
import { importSchemas } from "../../src/importers/import.js";
import { getMessages } from "../../src/ir/program.js";
import { withoutExperimental } from "../../src/experimental/without-experimental.js";
import { runCliInProcess } from "../support/cli-in-process.js";
import { readFiles, createTempDirectory } from "../support/cli.js";
import {
  createBundle,
  createDocuments,
  createMessage,
  createObject,
  importProgram,
  isValidAs,
  createRef,
  string,
  createVariant,
} from "./support.js";

const createSchema = (Thing, extra = {}) =>
  createBundle({
    ServerNotification: { oneOf: [createMessage("sent", createObject({ thing: createRef("Thing") }))] },
    Thing,
    ...extra,
  });

function importBoth(...schemas) {
  const [stable, experimental] = createDocuments(...schemas);
  const { definition, findings } = importSchemas([stable], { experimental });
  return { definition, findings, whole: importProgram([stable], { experimental }) };
}

const acceptsThing = ({ messages }, thing) => isValidAs(messages.serverNotifications.get("sent").input, { thing });
const createEnum = (...values) => ({ type: "string", enum: values });
const [a, ab] = [createObject({ a: string }), createObject({ a: string, b: string })];
const createTree = (extra) => createObject({ kids: { type: "array", items: createRef("Thing") }, ...extra });
const [x, y] = [createVariant("x"), createVariant("y")];

// Each row has a value that only the stable schema accepts, or only the experimental schema.
test.each([
  ["a field", a, ab, { a: "" }, "stable"],
  ["a field in an array", { type: "array", items: a }, { type: "array", items: ab }, [{ a: "" }], "stable"],
  [
    "a field in a map",
    { type: "object", additionalProperties: a },
    { type: "object", additionalProperties: ab },
    { k: { a: "" } },
    "stable",
  ],
  [
    "a field of a nullable object",
    { anyOf: [a, { type: "null" }] },
    { anyOf: [{ type: "null" }, ab] },
    { a: "" },
    "stable",
  ],
  ["a field of a recursive type", createTree(), createTree({ b: string }), { kids: [{ kids: [] }] }, "stable"],
  ["a field named constructor", a, createObject({ a: string, constructor: string }), { a: "" }, "stable"],
  [
    "a field of a variant",
    { oneOf: [x, y] },
    { oneOf: [y, createVariant("x", { b: string })] },
    { type: "x" },
    "stable",
  ],
  ["a variant", { oneOf: [x] }, { oneOf: [y, x] }, { type: "y" }, "whole"],
  ["a variant beside fields", { ...a, oneOf: [x] }, { ...a, oneOf: [x, y] }, { type: "y", a: "" }, "whole"],
  [
    "a variant under allOf",
    { allOf: [a, { oneOf: [x] }] },
    { allOf: [a, { oneOf: [x, y] }] },
    { type: "y", a: "" },
    "whole",
  ],
  [
    "a variant tagged by its key",
    { oneOf: [createEnum("p"), a] },
    { oneOf: [createEnum("p"), a, createObject({ z: string })] },
    { z: "" },
    "whole",
  ],
  ["an enum member", createEnum("p", "q"), createEnum("p", "r", "q"), "r", "whole"],
  ["an enum member in a union", { oneOf: [createEnum("p"), a] }, { oneOf: [createEnum("p", "r"), a] }, "r", "whole"],
  ["a member of another type", string, { anyOf: [string, { type: "integer" }] }, 1, "whole"],
])("marks %s", (_title, before, after, value, acceptedBy) => {
  const { whole, findings } = importBoth(createSchema(before), createSchema(after));
  expect(findings).toEqual([]);
  expect(acceptsThing(withoutExperimental(whole), value)).toBe(acceptedBy === "stable");
  expect(acceptsThing(whole, value)).toBe(acceptedBy === "whole");
});

test("marks a message and an unused type, but no type that only the message reaches", () => {
  const ClientNotification = { oneOf: [createMessage("ready"), createMessage("trial", createRef("Trial"))] };
  const { definition, whole } = importBoth(
    createBundle({ Kept: a }),
    createBundle({ ClientNotification, Kept: a, Trial: a, Stray: a }),
  );
  expect(definition.types).toEqual({
    Kept: { fields: { a: "string" } },
    Trial: { fields: { a: "string" } },
    Stray: { fields: { a: "string" }, experimental: true },
  });
  const stable = withoutExperimental(whole);
  expect(getMessages(stable).map(({ name }) => name)).toEqual(["ready"]);
  expect(stable.graph.declarationNames).toEqual(["Kept"]);
});

test.each([
  [
    "a changed type",
    createSchema(a),
    createSchema(createObject({ a: { type: "integer" } })),
    "1.json",
    "Thing differs",
  ],
  ["a field no longer required", createSchema(a), createSchema({ ...a, required: [] }), "1.json", "Thing differs"],
  ["a lost field", createSchema(ab), createSchema(a), "1.json", "Thing differs"],
  ["a lost message", createSchema(a), createBundle({ Thing: a }), "0.json", "Omitted sent"],
])("reports %s", (_title, before, after, file, text) => {
  const expected = { code: "import-unmarked", file, message: expect.stringContaining(text) };
  expect(importBoth(before, after).findings).toMatchObject([expected]);
});

test("the command takes --experimental", async () => {
  const cwd = createTempDirectory({
    "a.json": JSON.stringify(createSchema(a)),
    "b.json": JSON.stringify(createSchema(ab)),
  });
  expect((await runCliInProcess(["import", "a.json", "--experimental", "b.json"], { cwd })).status).toBe(0);
  expect(readFiles(cwd)["protocol/protocol.yaml"]).toContain("b: { type: string, experimental: true }");
});

const createCatchAll = (...names) =>
  createObject({ type: string }, { not: { anyOf: names.map((name) => createVariant(name)) } });
const createArray = (items) => ({ type: "array", items });

test.each([
  ["an enum that any string opens", { anyOf: [createEnum("x"), string] }],
  ["such an enum or null", { anyOf: [{ anyOf: [createEnum("x"), string] }, { type: "null" }] }],
  ["a choice of two lists", { anyOf: [createArray(a), createArray(createObject({ b: string }))] }],
  ["a union that is open through not", { anyOf: [x, createCatchAll("x")] }],
])("a schema that is equal in both versions is not marked: %s", (_, thing) => {
  const { definition, findings } = importBoth(createSchema(thing), createSchema(thing));
  expect(JSON.stringify(definition)).not.toContain("experimental");
  expect(findings).toEqual([]);
});

test("a new variant is not matched with the catch-all", () => {
  const { definition } = importBoth(
    createSchema({ anyOf: [x, createCatchAll("x", "y")] }),
    createSchema({ anyOf: [x, y, createCatchAll("x", "y")] }),
  );
  expect(definition.types.Thing).toMatchObject({ open: true, variants: { x: {}, y: { experimental: true } } });
});

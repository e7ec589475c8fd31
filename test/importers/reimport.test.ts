import { describe, expect, test } from "vitest";
import { formatChangesAsText } from "../../src/importers/reimport/changes.js";
import { updateDefinition } from "../../src/importers/reimport/update.js";
import { SourceDocument } from "../../src/source/document.js";

const header = "format: 1\nname: small\n";
const dedent = (text) =>
  text.replace(/^\n/, "").replaceAll(new RegExp(`^${/^\n( *)/.exec(text)?.[1] ?? ""}`, "gm"), "");
const createDocument = (text) => new SourceDocument("protocol.yaml", `${header}${dedent(text).trimEnd()}\n`);
const parseValue = (text) => createDocument(text).parse()["value"];

/** `oldSchema` and `newSchema` are the last and the current import. `file` is the user's definition. */
function reimport({ oldSchema, file = oldSchema, newSchema }: Record<string, string | undefined>) {
  const update = updateDefinition(
    createDocument(file),
    oldSchema === undefined ? undefined : parseValue(oldSchema),
    parseValue(newSchema),
  );
  if ("errors" in update) return { findings: update.errors.map(({ code }) => code) };
  return {
    text: update.text.slice(header.length).trimEnd(),
    changes: formatChangesAsText(update.changes).replaceAll(/ +/g, " ").split("\n").filter(Boolean),
    findings: update.findings.map(({ code }) => code),
  };
}
const formatYaml = (text) => dedent(text).trimEnd();

test("schemas are updated, and annotations, comments and settings are kept", () => {
  const file = `
    scopes: { thread: params.id }   # ours
    types:
      # About users.
      User:
        description: In our words.
        fields:
          token: { type: string, secret: true } # never logged
          age: integer
          gone: string
    events:
      seen: { payload: User, persistence: durable, projection: none }`;
  const schema = (fields, extra = "") => `
    types: { User: { description: Theirs., fields: { ${fields} } } }
    events: { seen: { payload: User, persistence: todo, projection: todo } }
    ${extra}`;
  const oldSchema = schema("token: string, age: integer, gone: string");
  const newSchema = schema("token: string | null, age?: integer", "serverNotifications: { left: {} }");
  expect(reimport({ oldSchema, file, newSchema })).toEqual({
    text: formatYaml(`
      scopes: { thread: params.id }   # ours
      types:
        # About users.
        User:
          description: In our words.
          fields:
            token: { type: string | null, secret: true } # never logged
            age?: integer
      events:
        seen: { payload: User, persistence: durable, projection: none }

      serverNotifications:
        left:
          scope: todo`),
    changes: [
      "added serverNotifications.left",
      'changed types.User.fields.token.type: "string" → "string | null"',
      "changed types.User.fields.age: now optional",
      'removed types.User.fields.gone: "string"',
    ],
    findings: [],
  });
});

test("a result that the user linked takes precedence over a new guess", () => {
  const types = "types: { A: string, B: string, C: string }\n";
  const requests = (a, b) => `${types}clientRequests: { a: { result: ${a} }, b: { ${b && `result: ${b}`} } }`;
  const file = requests("B", "B");
  expect(reimport({ oldSchema: requests("A", ""), file, newSchema: requests("C", "C") })).toMatchObject({
    text: file,
    findings: [],
  });
});

test("a schema that the user corrected is kept until the schema changes it too", () => {
  const [oldSchema, file] = ["types:\n  A: unknown", "types:\n  A: string"];
  const kept = 'kept types.A.type: "string", where the schema has "unknown"';
  expect(reimport({ oldSchema, file, newSchema: oldSchema })).toEqual({ text: file, changes: [kept], findings: [] });
  const newSchema = "types:\n  A: integer";
  expect(reimport({ oldSchema, file, newSchema })).toMatchObject({ text: newSchema, findings: ["import-replaced"] });
});

test("a long text is shown where it differs", () => {
  const described = (end) => `types: { A: { type: string, description: ${"Many words. ".repeat(9)}${end} } }`;
  expect(reimport({ oldSchema: described("Old."), newSchema: described("New.") }).changes).toEqual([
    'changed types.A.description: …Many words. Old." → …Many words. New."',
  ]);
});

describe("an entry that the schema removed", () => {
  const oldSchema = "types:\n  A: string\nclientRequests:\n  a:\n    result: A\n  b: {}";
  const newSchema = "clientRequests: { b: {} }";

  test("is removed", () => {
    expect(reimport({ oldSchema, newSchema })).toMatchObject({
      changes: ["removed clientRequests.a", "removed types.A"],
      findings: [],
    });
  });

  test.each(["# why", "aliases: [old]"])("is kept with its types when it has %s", (line) => {
    const file = oldSchema.replace("    result", `    ${line}\n    result`);
    expect(reimport({ oldSchema, file, newSchema })).toMatchObject({ text: file, findings: ["import-kept"] });
  });

  test("is kept while the user's own event uses it", () => {
    const file = `${oldSchema}\nevents:\n  mine: { payload: { a: "A[]" }, persistence: durable, projection: none }`;
    expect(reimport({ oldSchema, file, newSchema }).text).toBe(file.replace("  a:\n    result: A\n", ""));
  });

  test("is reported when a promise names it", () => {
    const promise = "promises: { p: { says: S, never: { after: { message: b }, then: { message: a } } } }";
    const { text, findings } = reimport({ oldSchema, file: `${oldSchema}\n${promise}`, newSchema });
    expect(text).toContain(promise);
    expect(findings).toEqual(["unknown-message"]);
  });

  test("is reported when it is a field with a mark", () => {
    const fields = (extra) => `types: { A: { fields: { id: string${extra} } } }`;
    const file = fields(", key: { type: string, secret: true }");
    expect(reimport({ oldSchema: fields(", key: string"), file, newSchema: fields("") }).findings).toEqual([
      "import-replaced",
    ]);
  });
});

test("a new type never overwrites the user's type of that name", () => {
  const [oldSchema, file] = ["", "types: { A: { fields: { mine: string } } }"];
  expect(reimport({ oldSchema, file, newSchema: "types: { A: { fields: { id: string } } }" })).toEqual({
    findings: ["name-clash"],
  });
  expect(reimport({ oldSchema, file, newSchema: file })).toEqual({ text: file, changes: [], findings: [] });
});

test("with no record, schemas follow the import and no type or annotation is removed", () => {
  const file = "types:\n  A: { type: string, secret: true }\n  Old: string";
  expect(reimport({ file, newSchema: "types: { A: integer }" })).toMatchObject({
    text: file.replace("string", "integer"),
    changes: ['changed types.A.type: "string" → "integer"', "kept types.Old: not in the schema"],
  });
});

test.each([
  [
    "numbers keep their notation",
    "{ enum: [a] }",
    "{ enum: [a, 1.1, 1.10] }",
    "{ enum: [a, b] }",
    "{ enum: [a, b, 1.1, 1.10] }",
  ],
  [
    "an open enum stays open",
    "{ enum: [a] }",
    "{ enum: [a], open: true }",
    "{ enum: [b] }",
    "{ enum: [b], open: true }",
  ],
  ["a type that is no longer a union is not open", "{ enum: [a] }", "{ enum: [a], open: true }", "string", "string"],
])("%s", (_, ...versions) => {
  const [oldSchema, file, newSchema, expected] = versions.map((type) => `types:\n  A: ${type}`);
  expect(reimport({ oldSchema, file, newSchema }).text).toBe(expected);
});

test("a change to an anchor does not affect its aliases", () => {
  const schema = (a) => `types: { A: { fields: { id: ${a} } }, B: { fields: { id: string, x: string } } }`;
  const file = `
    types:
      A:
        fields: &common
          id: string
      B:
        fields:
          <<: *common
          x: string`;
  const { text } = reimport({ oldSchema: schema("string"), file, newSchema: schema("integer") });
  expect(text).toBe(formatYaml(file).replace("id: string", "id: integer").replace("<<: *common", "id: string"));
});

test.each([
  ["types: [A]", "invalid-value"],
  ["<<<<<<< HEAD\ntypes: {}\n=======\n>>>>>>> theirs", "syntax"],
])("%j is rejected", (file, code) => {
  expect(reimport({ oldSchema: "", file, newSchema: "types: { A: string }" })).toEqual({ findings: [code] });
});

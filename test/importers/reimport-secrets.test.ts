import { describe, expect, test } from "vitest";
import { updateDefinition } from "../../src/importers/reimport/update.js";
import { SourceDocument } from "../../src/source/document.js";

const secret = { type: "string", secret: true };
const createDocument = (text) => new SourceDocument("protocol.yaml", `format: 1\nname: small\n${text}\n`);
const parse = (text) => createDocument(text).parse()["value"];

/** Re-imports `newText` over `oldText`, in which the user has marked each `SECRET` string. */
function reimport(oldText, newText, editedText = oldText.replaceAll("SECRET", "{ type: string, secret: true }")) {
  const record = parse(oldText.replaceAll("SECRET", "string"));
  const update = updateDefinition(createDocument(editedText), record, parse(newText));
  if ("errors" in update) return update;
  return { ...update, definition: new SourceDocument("protocol.yaml", update.text).parse()["value"] };
}

const createText = (params, types = "", name = "login") =>
  `types: { ${types} }\nserverNotifications: { ${name}: { params: ${params} } }`;
const getParams = ({ definition }) => definition.serverNotifications.login.params;
const account = "Account: { fields: { pin: SECRET, name: string } }";
const rename = (text, newName) => text.replace("Account", newName).replace("SECRET", "string");

describe("a renamed type", () => {
  test("gets every edit, and the old name is removed", () => {
    const oldText = createText("Account", account);
    const editedType = "Account: { description: Ours., fields: { pin: { type: string, secret: true }, name: string } }";
    const newText = createText("User", "User: { fields: { pin: string, name: string, age: integer } }");
    const { definition, findings } = reimport(oldText, newText, createText("Account", editedType));
    const fields = { pin: secret, name: "string", age: "integer" };
    expect(definition.types).toEqual({ User: { description: "Ours.", fields } });
    expect(findings).toEqual([]);
  });

  test("is followed through other renamed types, arrays and unions", () => {
    const oldText = createText("Page", `Page: { fields: { rows: "Account[] | null" } }, ${account}`);
    const newText = createText("List", `List: { fields: { rows: "User[] | null" } }, ${rename(account, "User")}`);
    expect(reimport(oldText, newText).definition.types.User.fields.pin).toEqual(secret);
  });

  test("is followed when it is a secret as a whole", () => {
    const { definition } = reimport(
      createText("{ pin: Pin }", "Pin: SECRET"),
      createText("{ pin: Code }", "Code: string"),
    );
    expect(definition.types).toEqual({ Code: secret });
    expect(definition.serverNotifications.login.params).toEqual({ pin: "Code" });
  });

  test("is followed in a schema that has no messages", () => {
    const { definition } = reimport(
      `types: { ${account} }`,
      "types: { User: { fields: { pin: string, id: integer } } }",
    );
    expect(definition.types.User.fields).toEqual({ pin: secret, id: "integer" });
  });

  test("leaves the user's comments in the file", () => {
    const oldText = "types:\n  # Ours.\n  Account: { fields: { pin: SECRET } }\nevents: { a: { payload: Account } }";
    const newText = "types: { User: { fields: { pin: string } } }\nevents: { a: { payload: User } }";
    const { text, definition } = reimport(oldText, newText);
    expect(text).toContain("# Ours.");
    expect(definition.types.User.fields.pin).toEqual(secret);
  });
});

describe("secret follows a value", () => {
  test.each([
    ["into an inlined type", "Account", "{ pin: string, name: string }", { pin: secret, name: "string" }],
    [
      "to a renamed field",
      "{ pin: SECRET, id: integer }",
      "{ code: string, id: integer }",
      { code: secret, id: "integer" },
    ],
    [
      "to another case style",
      "{ api_key: SECRET }",
      "{ apiKey: string, id: string }",
      { apiKey: secret, id: "string" },
    ],
    [
      "down into an object",
      "{ pin: SECRET }",
      "{ auth: { fields: { pin: string } } }",
      { auth: { fields: { pin: secret } } },
    ],
    ["up out of an object", "{ auth: Account }", "{ pin: string, name: string }", { pin: secret, name: "string" }],
    ["to a field that loses its secret type", "{ pin: Pin }", "{ pin?: string }", { "pin?": secret }],
    [
      "to a field that gains a member",
      "{ pin: Pin }",
      '{ pin: "Pin | integer" }',
      { pin: { type: "Pin | integer", secret: true } },
    ],
  ])("%s", (_, oldParams, newParams, expected) => {
    const types = `${account}, Pin: SECRET`;
    const result = reimport(createText(oldParams, types), createText(newParams, types.replaceAll("SECRET", "string")));
    expect(getParams(result)).toEqual(expected);
  });

  test("into an extracted type, and a second import changes nothing", () => {
    const newText = createText("User", rename(account, "User"));
    const { text, definition } = reimport(createText("{ pin: SECRET, name: string }"), newText);
    expect(definition.types.User.fields).toEqual({ pin: secret, name: "string" });
    expect(updateDefinition(new SourceDocument("protocol.yaml", text), parse(newText), parse(newText))).toMatchObject({
      text,
    });
  });

  test("into a renamed message", () => {
    const { definition } = reimport(createText("{ pin: SECRET }", "", "signIn"), createText("{ pin: string }"));
    expect(getParams({ definition })).toEqual({ pin: secret });
  });

  test("in its own variant only", () => {
    const oldText = createText("{ tag: kind, variants: { key: { value: SECRET }, user: { value: string } } }");
    const types = "Key: { fields: { value: string } }, User: { fields: { value: string } }";
    const { definition } = reimport(oldText, createText("{ tag: kind, variants: { key: Key, user: User } }", types));
    expect(definition.types).toEqual({ Key: { fields: { value: secret } }, User: { fields: { value: "string" } } });
  });

  test("through a recursive type", () => {
    const oldText = createText("Node", 'Node: { fields: { pin: SECRET, children: "Node[]" } }');
    const newText = createText('{ pin: string, children: "Leaf[]" }', "Leaf: { fields: { pin: string } }");
    const result = reimport(oldText, newText);
    expect([getParams(result).pin, result.definition.types.Leaf.fields.pin]).toEqual([secret, secret]);
  });
});

describe("a secret that cannot be followed", () => {
  const oldText = createText("{ id: string, pin: SECRET }");

  test.each([
    ["several fields could hold it", createText("{ id: string, code: string, hint: string }")],
    ["its name and type both change", createText("{ id: string, code: integer }")],
    ["its object becomes untyped", createText("unknown")],
    ["another message could hold it", `${createText("{ id: string }")}\nevents: { a: { payload: { code: string } } }`],
    ["its message and its name both change", createText("{ code: string }", "", "signIn")],
  ])("is an error when %s", (_, newText) => {
    expect(reimport(oldText, newText).errors).toMatchObject([
      { code: "secret-exposed", severity: "error", message: expect.stringContaining("params.fields.pin") },
    ]);
  });

  test("is no error once the user deletes the field", () => {
    const newText = createText("{ id: string, code: integer }");
    const result = reimport(oldText, newText, createText("{ id: string }"));
    expect(getParams(result)).toEqual({ id: "string", code: "integer" });
  });

  test("is a warning when the schema adds nothing that could hold it", () => {
    const { findings } = reimport(oldText, createText("{ id: string }"));
    expect(findings.map(({ code }) => code)).toEqual(["import-replaced"]);
  });
});

import { expect, test } from "vitest";
import { runProjection } from "../../src/projections/run.js";
import { checkTrace, createNotification, fromServer } from "../support/verifier.js";
import { getFindings, compileProgram } from "../support/definition.js";
import { recordEntries, removeDigests } from "../support/recording.js";

const createDefinition = ({ payload, params, projection = "out", context = "{}", extra = "" }) => `
  context: ${context}
  types:
    Pin: { type: string, secret: true }
    Tree: { fields: { pin_code?: Pin, sub_trees?: "Tree[]" } }
    WireTree: { fields: { pinCode?: string, subTrees?: "WireTree[]" } }
    Login: { tag: type, variants: { by_pin: { the_code: Pin }, by_name: { the_code: string } } }
    WireLogin: { tag: type, variants: { byPin: { theCode: string }, byName: { theCode: string } } }
  events:
    source: { payload: ${payload}, persistence: transient, projection: ${projection} }
  serverNotifications:
    out: { params: ${params} }
  ${extra}
`;

// Each value that contains "SECRET" must be masked, and no other.
test.each([
  [
    "a renamed field",
    { payload: "{ pin_code: Pin, a: string }", params: "{ pinCode: string, a: string }" },
    { pin_code: "SECRET", a: "a" },
  ],
  [
    "set",
    {
      payload: "{ outer: { fields: { pin: Pin } } }",
      params: "{ a: { fields: { b: string, c: string } } }",
      projection: "{ to: out, set: { a.b: payload.outer.pin, a.c: event.id } }",
    },
    { outer: { pin: "SECRET" } },
  ],
  [
    "a recursive type",
    { payload: "Tree", params: "WireTree" },
    { sub_trees: [{ sub_trees: [{ pin_code: "SECRET" }] }] },
  ],
  [
    "a union in an array",
    { payload: '{ all: "Login[]" }', params: '{ all: "WireLogin[]" }' },
    {
      all: [
        { type: "by_pin", the_code: "SECRET" },
        { type: "by_name", the_code: "a" },
      ],
    },
  ],
  [
    "a map",
    {
      payload: "{ all: { type: object, additionalProperties: Tree } }",
      params: "{ all: { type: object, additionalProperties: WireTree } }",
    },
    { all: { a: { pin_code: "SECRET" } } },
  ],
  ["a copy into unknown", { payload: "{ a: Tree }", params: "{ a: unknown }" }, { a: { pin_code: "SECRET" } }],
  ["a nullable field", { payload: "{ a: Pin | null }", params: "{ a?: string }" }, { a: "SECRET" }],
  [
    "the whole payload as a field",
    {
      payload: "{ pin: Pin, a: string }",
      params: "{ all: unknown }",
      projection: "{ to: out, set: { all: payload } }",
    },
    { pin: "SECRET", a: "a" },
  ],
  [
    "a secret payload",
    {
      payload: "{ fields: { a: string }, secret: true }",
      params: "{ a: string, b: string }",
      context: "{ b: string }",
    },
    { a: "SECRET" },
    { b: "b" },
  ],
  [
    "the context, to params and the envelope",
    {
      payload: "{}",
      params: "{ pin: string }",
      context: "{ pin: Pin }",
      extra: "wire: { envelope: { pin?: string } }",
    },
    {},
    { pin: "SECRET" },
  ],
])("secret follows %s", (_, parts, payload, context = {}) => {
  const program = compileProgram(createDefinition(parts));
  const [message] = runProjection(program, program.messages.events.get("source"), {
    event: { id: "e" },
    payload,
    context,
  });
  const [entry] = recordEntries([fromServer(message)], program);
  expect(JSON.stringify(message)).toContain("SECRET");
  expect(JSON.stringify(removeDigests(entry.message))).toBe(JSON.stringify(message).replaceAll("SECRET", "[masked]"));
});

test("a finding does not quote a key that a projection takes from a secret", () => {
  const selector = "{ message: out, key: params.pinCode }";
  const extra = `promises: { once: { says: S, never: { after: ${selector}, then: ${selector} } } }`;
  const program = compileProgram(
    createDefinition({ payload: "{ pin_code: Pin }", params: "{ pinCode: string }", extra }),
  );
  const message = createNotification("out", { pinCode: "SECRET" });
  const { violations } = checkTrace([message, message], program);
  expect(violations.find(({ code }) => code === "once").key).toEqual(["[masked]"]);
});

test.each([
  [{ payload: "{ a: Tree }", params: "{ b: string }" }, ["secret-exposed"]],
  [{ payload: "{}", context: "{ a: Pin }", params: "{ b: string }" }, ["secret-exposed"]],
  [{ payload: "{ a: Tree }", params: "{ b: Pin }" }, []],
  [{ payload: "{ a: Tree }", params: "{ b: { type: string, secret: false } }" }, []],
  [{ payload: "{ a: Tree }", params: "{ fields: { b: string }, secret: false }" }, []],
  [{ payload: "{ a: string }", params: "{ b: string }" }, []],
])("a manual projection of %j has the findings %j", (parts, expected) => {
  const definition = createDefinition({ ...parts, projection: "{ to: out, manual: true }" });
  expect(getFindings(definition).map(({ code }) => code)).toEqual(expected);
});

import { expect, test } from "vitest";
import { expectFindings, getFindings } from "../support/definition.js";
import { types } from "./conversions.js";

const getProjectionFindings = (payload, params, projection = "", extraYaml = "") =>
  getFindings(`
context: { threadId: string }
${extraYaml}
types: ${types}
events:
  e: { payload: { ${payload} }, persistence: durable, projection: { to: m, ${projection} } }
serverNotifications:
  m: { params: { ${params} } }
`);
const getCodes = (findings) =>
  findings.map(({ code, severity }) => (severity === "error" ? code : `${code} (${severity})`));

// prettier-ignore
test.each([
  ["", "a: string", "", ["projection-unsourced"]],
  ["", "a?: string, thread_id: string", "", []],
  ["v: { fields: {} }", "v: Camel", "", ["projection-unsourced"]],
  ["thread_id: string", "threadId: string", "", ["projection-ambiguous"]],
  ["thread_id: string", "threadId: string", "drop: [thread_id]", []],
  ["thread_id: string", "threadId: string", "set: { threadId: payload.thread_id }", []],
  ["thread_id: string", "threadId: string", "set: { threadId: context.threadId }", ["projection-dropped"]],
  ["a_b: string, a-b: string", "aB: string", "", ["projection-ambiguous"]],
  ["v: { enum: [a_b] }", "v: { enum: [aB, a-b] }", "", ["projection-ambiguous"]],
  ["v: Snake", "v: Camel", "set: { v: payload.v, v.aB: event.id }", ["projection-ambiguous"]],
  ["a: string", "", "", ["projection-dropped"]],
  ["a: string", "", "drop: [a]", []],
  ["v: Snake", "v: { fields: {} }", "", ["projection-dropped (warning)"]],
  ['v: "Snake[]"', "v: { type: array, items: { fields: {} } }", "drop: [v.a_b]", []],
  ["v: { fields: { a: string, b: string } }", "a: string", "set: { a: payload.v.a }", ["projection-dropped (warning)"]],
  ["v: CoreItem", "v: { tag: type, variants: { agentMessage: { itemId: string }, plan: {} } }", "", ["projection-dropped (warning)"]],
  ["a: string", "a: string", "drop: [a]", ["projection-unsourced"]],
  ["a: string", "b: string", "set: { b: payload.a }, drop: [a]", ["invalid-value"]],
  ["", "a: boolean", "set: { a: { const: 1 } }", ["projection-type"]],
  ["v: CoreItem", "a?: string", "set: { a: payload.v.item_id }, drop: [v.type, v.steps]", ["projection-type"]],
  ["v: { anyOf: [Tagged, { tag: type, variants: { tooBig: { n?: integer } } }] }", "v: { anyOf: [Tagged, { tag: type, variants: { tooBig: { n?: integer } } }] }", "", ["projection-type"]],
  ["v: { anyOf: [CoreItem, { fields: { type: string, x: string } }] }", "v: { anyOf: [WireItem, { fields: { type: string, x: string } }] }", "", ["projection-type"]],
  ["v: { anyOf: [CoreItem, { fields: { type: string, x: string }, not: { fields: { type: { enum: [AgentMessage, Plan] } } } }] }", "v: { anyOf: [WireItem, { fields: { type: string, x: string } }] }", "", []],
  ["v: { anyOf: [Snake, { type: object, additionalProperties: integer }] }", "v: { anyOf: [Camel, { type: object, additionalProperties: integer }] }", "", ["projection-type"]],
  ["v: { anyOf: [Tagged, { tag: type, variants: { tooBig: { n: integer } } }] }", "v: { anyOf: [Tagged, { tag: type, variants: { tooBig: { n: integer } } }] }", "", []],
  ["v: Tagged | Tagged", "v: Tagged", "", []],
  ["item_id: string", "v: WireItem", "set: { v.kind: { const: agentMessage } }", []],
])("{ %s } to { %s } with { %s } gives %j", (payload, params, projection, expected) => {
  expect(getCodes(getProjectionFindings(payload, params, projection))).toEqual(expected);
});

// prettier-ignore
test.each([
  ["v?: string", "v: string", "may be absent"],
  ["v?: { type: string, default: 1 }", "v: string", "may be absent"],
  ["v: string | null", "v: string", "may be null"],
  ["v: number", "v: integer", "a number"],
  ["v: unknown", "v: string", "any type"],
  ["v: integer", "v: { type: integer, minimum: 0 }", "at least 0"],
  ["v: string", "v: { enum: [a] }", "a string"],
  ["v: { enum: [a], open: true }", "v: { enum: [a] }", "is open"],
  ["v: { enum: [a, b] }", "v: { enum: [a], open: true }", 'no variant "b"'],
  ['v: { enum: ["-1"] }', 'v: { enum: ["1"] }', 'no variant "-1"'],
  ["v: WireItem", "v: CoreItem", 'no variant "more"'],
  ["v: CoreOpen", "v: { tag: type, variants: { oneA: { aB: string }, two: {} } }", "is open"],
  ['v: "string[]"', "v: { type: array, items: string, minItems: 1 }", "1 or more items"],
  ['v: "string[]"', "v: { type: array, items: string, uniqueItems: true }", "may repeat"],
  ["v: Tree", "v: { fields: { a?: Tree } }", "is a map"],
  ["v: Tree", "v: { type: object, minProperties: 1 }", "minProperties"],
])("{ %s } cannot be converted to { %s }", (payload, params, reason) => {
  const findings = getProjectionFindings(payload, params).filter(({ code }) => code.startsWith("projection"));
  expect(findings).toMatchObject([{ code: "projection-type", message: expect.stringContaining(reason) }]);
});

test("a required envelope member must be in the context", () => {
  expect(getCodes(getProjectionFindings("", "", "", "wire: { envelope: { at: integer } }"))).toEqual([
    "projection-unsourced",
  ]);
});

test("misspelled names are reported at their location, with the closest name", () => {
  const findings = expectFindings(`
    events:
      e:
        payload: { message: string, attempt: integer }
        persistence: durable
        projection:
        #^^^^^^^^^ projection-dropped
          to: m
          set:
            text: payload.mesage
            #     ^^^^^^^^^^^^^^ unknown-field
            turnid: event.id
            #^^^^^ unknown-field
          drop: [message, atempt]
          #               ^^^^^^ unknown-field
    serverNotifications:
      m: { params: { text: string, turnId?: string } }
  `);
  expect(findings.map(({ nearest }) => nearest)).toEqual([undefined, "payload.message", "turnId", "attempt"]);
});

test("a request needs a manual projection, and manual functions need distinct names", () => {
  expectFindings(`
    events:
      ask: { persistence: durable, projection: approve }
      #                                        ^^^^^^^ projection-type
      a_b: { persistence: manual, projection: none }
      a/b: { persistence: manual, projection: none }
      #^^ name-clash
    serverRequests:
      approve: { result: {}, wait: block }
  `);
});

test.each([
  ["A: A", "type-cycle"],
  ["A: A | Snake", "type-cycle"],
  ["A: Nonesuch", "unknown-type"],
])("a broken type, %s, is reported once and not again by the projection", (type, code) => {
  const findings = getFindings(`
    types:
      Snake: { fields: { a_b: string } }
      ${type}
    events:
      e: { payload: { v: A }, persistence: durable, projection: m }
    serverNotifications:
      m: { params: { v: Snake } }
  `);
  expect(getCodes(findings)).toEqual([code]);
});

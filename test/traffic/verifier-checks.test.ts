import { expect, test } from "vitest";
import { HistoryCheck } from "../../src/traffic/verifier/checks/history.js";
import {
  createApprovalRequest,
  checkTrace,
  fromClient,
  createNotification,
  createResolved,
  fromServer,
  createStartRequest,
  createStartResponse,
} from "../support/verifier.js";
import { compileProgram } from "../support/definition.js";

const error = { code: -32600, message: "No." };

test.each([
  ["a result of the wrong type", [createStartRequest(1), createStartResponse(1, { count: "1" })], ["schema:2"]],
  ["an error", [createStartRequest(1), fromServer({ id: 1, error })], []],
  ["a malformed error", [createStartRequest(1), fromServer({ id: 1, error: "No." })], ["schema:2"]],
  ["a result and an error", [createStartRequest(1), fromServer({ id: 1, result: { count: 1 }, error })], ["schema:2"]],
  ["a response without an id", [createStartRequest(1), createStartResponse(undefined)], ["schema:2"]],
  ["a request without an id", [createStartRequest(undefined), createStartResponse(1)], ["schema:1"]],
  ["a notification with an id", [fromServer({ id: 1, method: "resolved", params: { request: 1 } })], ["schema:1"]],
  ["no JSON-RPC", [fromServer({}), fromServer({ method: 1 })], ["schema:1", "schema:2"]],
  [
    "unknown methods",
    [createNotification("constructor", {}), createNotification("constructor", {}), createNotification("start", {})],
    ["unknown-method:1", "unknown-method:3"],
  ],
  ["an unknown request", [fromClient({ id: 1, method: "x" }), fromServer({ id: 1, error })], ["unknown-method:1"]],
  [
    "one id in each direction",
    [
      createStartRequest(1),
      createApprovalRequest(1),
      fromClient({ id: 1, result: {} }),
      createStartResponse(1),
      createResolved(1),
    ],
    [],
  ],
  ['1 beside "1"', [createStartRequest(1), createStartRequest("1"), createStartResponse("1")], ["pairing:1"]],
  ['"1" in response to 1', [createStartRequest(1), createStartResponse("1")], ["pairing:2"]],
  [
    "an id used again later",
    [createStartRequest(1), createStartResponse(1), createStartRequest(1), createStartResponse(1)],
    [],
  ],
  [
    "an id in use",
    [createStartRequest(1), createStartRequest(1), createStartResponse(1), createStartResponse(1)],
    ["pairing:2"],
  ],
  ["two responses", [createStartRequest(1), createStartResponse(1), createStartResponse(1)], ["pairing:3"]],
  ["a response before its request", [createStartResponse(1), createStartRequest(1)], ["pairing:1"]],
  ["a withdrawn request", [createApprovalRequest(1), createResolved(1)], []],
  [
    "a withdrawn request that gets a response",
    [createApprovalRequest(1), createResolved(1), fromClient({ id: 1, result: {} })],
    [],
  ],
  ["a null id for an invalid request", [createStartRequest(1, 7), fromServer({ id: null, error })], ["schema:1"]],
  ["a null id for a valid request", [createStartRequest(1), fromServer({ id: null, error })], ["pairing:1"]],
])("%s", (_, trace, expected) => expect(checkTrace(trace).locations).toEqual(expected));

const program = compileProgram(`
  wire: { jsonrpc: false, optIn: { request: hello, path: params.beta } }
  types:
    Row: { fields: { "extra?": { type: integer, experimental: true } } }
    Login: { tag: type, variants: { pin: { pin: integer, tries: integer } } }
  events:
    kept: { payload: { n: integer }, persistence: durable, projection: none }
    passing: { payload: {}, persistence: transient, projection: none, aliases: [fleeting] }
  history: { where: { kind: event }, event: body }
  clientRequests:
    hello: { params: { "beta?": boolean }, result: Row }
  serverNotifications:
    rows: { params: { rows: "Row[]" } }
    preview: { params: {}, experimental: true }
    login: { params: { login: Login } }
`);
const createHello = (beta) => fromClient({ id: 1, method: "hello", params: { beta } });
const rows = createNotification("rows", { rows: [{ extra: 1 }, { extra: 2 }] });
const preview = createNotification("preview", {});
const createLogin = (pin, tries) => createNotification("login", { login: { type: "pin", pin, tries } });

test.each([
  [
    "experimental values, reported once each",
    [createHello(false), createStartResponse(1, { extra: 1 }), rows, rows, preview],
    ["opt-in:2", "opt-in:3", "opt-in:5"],
  ],
  ["a client that opted in", [createHello(true), createStartResponse(1, { extra: 1 }), rows, preview], []],
  ["a rejected opt-in", [createHello(true), fromServer({ id: 1, error }), preview], ["opt-in:3"]],
  [
    "a second handshake that is rejected",
    [createHello(true), createStartResponse(1), createHello(false), fromServer({ id: 1, error }), preview],
    [],
  ],
  ["stable values", [createNotification("rows", { rows: [{}] })], []],
  ["an error beside a masked value", [createLogin("[masked]", "1")], ["schema:1"]],
])("%s", (_, trace, expected) => expect(checkTrace(trace, program).locations).toEqual(expected));

test("masks without a digest are no error, and get one warning where a schema constrains them", () => {
  const { violations } = checkTrace(
    [createLogin("[masked]", 1), createNotification("login", { login: "[masked]" })],
    program,
  );
  expect(violations).toMatchObject([{ code: "schema", severity: "warning", line: 1 }]);
});

test.each([
  [{ kind: "event", body: { type: "kept", n: 1 } }, []],
  [{ kind: "other", body: { type: "passing" } }, []],
  [{ kind: "event", body: { type: "passing" } }, ["error", "error"]],
  [{ kind: "event", body: { type: "fleeting" } }, ["error", "error"]],
  [{ kind: "event", body: { type: "kept" } }, ["error", "error"]],
  [{ kind: "event" }, ["error", "error"]],
  [{ kind: "event", body: { type: "new" } }, ["warning"]],
])("history with %j twice", (value, expected) => {
  const severities = [];
  const check = new HistoryCheck(program, { onViolation: ({ severity }) => severities.push(severity) });
  for (const line of [1, 2]) check.checkLine(line, value);
  expect(severities).toEqual(expected);
});

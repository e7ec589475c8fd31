import { describe, expect, test } from "vitest";
import { HistoryCheck } from "../../src/traffic/verifier/checks/history.js";
import { checkTrace, createNotification, fromClient, fromServer } from "../support/verifier.js";
import { compileProgram } from "../support/definition.js";

test.each([
  ["code", "{ type: string, secret: true }", false],
  ["accessToken", "string", false],
  ["code", "string", true],
])("a finding quotes %s of type %s: %j", (field, type, isQuoted) => {
  const program = compileProgram(`
    wire: { jsonrpc: false }
    serverNotifications:
      part: { params: { ${field}: ${type} } }
      whole: { params: { ${field}: ${type} } }
    promises:
      ends:
        says: It ends.
        eventually: { after: { message: part, key: [params.${field}] }, then: { message: whole, key: [params.${field}] } }
      adds-up:
        says: It adds up.
        reconcile: { delta: { message: part, text: params.${field} }, final: { message: whole, text: params.${field} } }
  `);
  const { violations } = checkTrace(
    [createNotification("part", { [field]: "hunter2" }), createNotification("whole", { [field]: "x" })],
    program,
  );
  expect(violations.map((violation) => JSON.stringify(violation).includes("hunter2"))).toEqual([isQuoted, isQuoted]);
});

describe("the path in a violation", () => {
  const program = compileProgram(`
    wire: { jsonrpc: false, optIn: { request: get, path: params.beta } }
    types:
      Account: { fields: { pin: integer, beta?: { type: string, experimental: true } }, additionalProperties: false }
      Accounts: { type: object, additionalProperties: Account }
      Vault: { type: object, additionalProperties: Account, secret: true }
    events:
      saved: { payload: { copy: Vault }, persistence: durable, projection: copied }
    clientRequests:
      get: { params: { beta?: boolean }, result: { vault: Vault } }
    serverNotifications:
      copied: { params: { copy: Accounts } }
      changed:
        params:
          vault?: Vault
          lists?: { type: array, items: Accounts, secret: true }
          account?: { allOf: [Account], secret: true }
          credentials?: Accounts
          cookies?: { allOf: [Accounts], secret: false }
          accounts?: Accounts
  `);
  const invalidMap = { "a/hunter2": { pin: "1" } };
  const getMessages = (...trace) => checkTrace(trace, program).violations.map(({ message }) => message);

  test.each([
    [{ vault: invalidMap }, "/params/vault/[masked]/pin must be integer"],
    [{ vault: { 1234: {} } }, "/params/vault/[masked]/pin is required"],
    [{ lists: [{}, invalidMap] }, "/params/lists/1/[masked]/pin must be integer"],
    [{ account: { pin: 1, hunter2: 1 } }, "/params/account/[masked] is not allowed"],
    [{ credentials: invalidMap }, "/params/credentials/[masked]/pin must be integer"],
    [{ vault: { hunter2: { pin: 1, beta: "a" } } }, "the experimental /params/vault/[masked]/beta,"],
    [{ cookies: invalidMap }, "/params/cookies/a~1hunter2/pin must be integer"],
    [{ accounts: invalidMap }, "/params/accounts/a~1hunter2/pin must be integer"],
  ])("for %j has %s", (params, expected) => {
    expect(getMessages(createNotification("changed", params))).toEqual([expect.stringContaining(expected)]);
  });

  test("has no secret key of a result", () => {
    const request = fromClient({ id: 1, method: "get", params: {} });
    const response = fromServer({ id: 1, result: { vault: invalidMap } });
    expect(getMessages(request, response)).toEqual([expect.stringContaining("/result/vault/[masked]/pin")]);
  });

  test("has no key that a projection copies from a secret", () => {
    const notification = createNotification("copied", { copy: invalidMap });
    expect(getMessages(notification)).toEqual([expect.stringContaining("/params/copy/[masked]/pin")]);
  });

  test("has no secret key of a stored event", () => {
    const messages = [];
    const check = new HistoryCheck(program, { onViolation: ({ message }) => messages.push(message) });
    check.checkLine(1, { type: "saved", copy: invalidMap });
    expect(messages).toEqual([expect.stringContaining("/copy/[masked]/pin")]);
  });
});

import { describe, expect, test } from "vitest";
import {
  agent,
  checkTrace,
  fromClient,
  createDelta,
  createItemStarted,
  createItemCompleted,
  createNotification,
  fromServer,
  createTurnStarted,
  createTurnCompleted,
} from "../support/verifier.js";
import { compileProgram } from "../support/definition.js";
import { recordEntries } from "../support/recording.js";

const createProgram = (field, promise = "") =>
  compileProgram(`
    wire: { jsonrpc: false }
    serverNotifications:
      open: { params: { value: ${field} } }
      close: { params: { value: ${field} } }
      use: { params: { value: string } }
    clientRequests:
      get: { result: { value: ${field} } }
    promises: { ${promise && `rule: { says: S, ${promise} }`} }
  `);
const secretString = "{ type: string, secret: true }";
const verifyRecorded = (trace, program) => checkTrace(recordEntries(trace, program), program);
const removeChecks = (entries) => entries.map(({ from, message }) => ({ from, message }));

describe("schema", () => {
  test.each([
    [secretString, "a", 1],
    ["{ type: integer, secret: true }", 1, 1.5],
    ["{ type: integer, maximum: 9, secret: true }", 9, 10],
    ["{ type: string, minLength: 4, secret: true }", "abcd", "abc"],
    ["{ enum: [a, b], secret: true }", "a", "c"],
    ["{ fields: { pin: string }, secret: true }", { pin: "1" }, {}],
    ["{ type: string, maxLength: 12 }", "TOKEN=abc", "TOKEN=abcdefgh"],
  ])("masking keeps the result for %s", (field, validValue, invalidValue) => {
    const program = createProgram(field);
    const createTrace = (value) => [
      createNotification("open", { value }),
      fromClient({ id: 1, method: "get" }),
      fromServer({ id: 1, result: { value } }),
    ];
    expect(verifyRecorded(createTrace(validValue), program).locations).toEqual([]);
    expect(verifyRecorded(createTrace(invalidValue), program).locations).toEqual(["schema:1", "schema:3"]);
  });

  test("a constraint that record did not check is an error", () => {
    const entries = recordEntries(
      [createNotification("open", { value: "ab" })],
      createProgram("{ type: string, minLength: 2, secret: true }"),
    );
    const { violations } = checkTrace(entries, createProgram("{ type: string, minLength: 3, secret: true }"));
    expect(violations).toMatchObject([
      { severity: "error", message: expect.stringMatching(/cannot be checked: \/params\/value is masked.*-f/) },
    ]);
  });

  test("a mask without a digest gets one warning where its schema constrains it", () => {
    const trace = [
      createNotification("open", { value: "[masked]" }),
      createNotification("open", { value: "[masked]" }),
    ];
    expect(checkTrace(trace, createProgram(secretString)).violations).toEqual([]);
    expect(checkTrace(trace, createProgram("integer")).violations).toMatchObject([{ severity: "warning", line: 1 }]);
  });
});

describe("selectors", () => {
  const createLifecycle = (path) =>
    `lifecycle: { open: { message: open, key: ${path} }, close: { message: close, key: ${path} } }`;

  test("masked keys pair", () => {
    const trace = [
      createNotification("open", { value: "a" }),
      createNotification("open", { value: "b" }),
      createNotification("close", { value: "a" }),
    ];
    expect(verifyRecorded(trace, createProgram(secretString, createLifecycle("params.value"))).locations).toEqual([
      "rule:2",
    ]);
  });

  test.each([
    [
      "a masked where",
      secretString,
      "never: { after: { message: open, where: { params.value: a } }, then: { message: use } }",
      [createNotification("open", { value: "a" }), createNotification("use", { value: "a" })],
    ],
    [
      "a key inside a masked object",
      "{ fields: { id: string }, secret: true }",
      createLifecycle("params.value.id"),
      [createNotification("open", { value: { id: "a" } })],
    ],
    [
      "a key that is masked in one message only",
      secretString,
      "never: { after: { message: open, key: params.value }, then: { message: use, key: params.value } }",
      [createNotification("open", { value: "a" }), createNotification("use", { value: "a" })],
    ],
    [
      "a key without a digest",
      secretString,
      createLifecycle("params.value"),
      [createNotification("open", { value: "[masked]" })],
    ],
  ])("%s fails and names the fix", (_, field, promise, trace) => {
    const { violations } = verifyRecorded(trace, createProgram(field, promise));
    expect(violations).toMatchObject([
      { code: "rule", severity: "error", message: expect.stringMatching(/cannot be checked.*masked.*--no-mask/) },
    ]);
  });
});

describe("reconcile", () => {
  const createTrace = (final) => [
    createTurnStarted(),
    createItemStarted(),
    createDelta("set API_"),
    createDelta("KEY=ab"),
    createDelta("cd now"),
    createItemCompleted(final),
    createTurnCompleted(),
  ];

  test.each([
    ["set API_KEY=abcd now", []],
    ["set API_KEY=abce now", ["text:6"]],
  ])("deltas that split a credential, and the final text %j", (final, expected) => {
    const entries = recordEntries(createTrace(final), agent);
    expect(JSON.stringify(entries)).not.toMatch(/=ab|cd now/);
    expect(checkTrace(entries).locations).toEqual(expected);
    expect(checkTrace(removeChecks(entries)).violations).toMatchObject([
      { code: "text", message: expect.stringContaining("cannot be checked") },
    ]);
  });

  test("a finding in an unmasked trace quotes no part of a credential", () => {
    const { violations } = checkTrace(createTrace("set API_KEY=abZZ now"));
    expect(violations).toMatchObject([{ code: "text", message: expect.not.stringMatching(/ZZ|cd now/) }]);
  });
});

test("findings mask the credentials in keys and ids", () => {
  const url = "https://me:ZZZZ@a.example";
  const { violations } = checkTrace([createTurnStarted(url), fromServer({ id: url, result: {} })]);
  expect(violations).toHaveLength(2);
  expect(JSON.stringify(violations)).not.toContain("ZZZZ");
});

test("a masked value that may hold an experimental field fails the opt-in check", () => {
  const program = compileProgram(`
    wire: { jsonrpc: false, optIn: { request: hello, path: params.preview } }
    clientRequests: { hello: { params: { preview: boolean }, result: {} } }
    serverNotifications:
      login: { params: { account: { fields: { extra?: { type: string, experimental: true } }, secret: true } } }
  `);
  expect(verifyRecorded([createNotification("login", { account: { extra: "a" } })], program).locations).toEqual([
    "opt-in:1",
  ]);
});

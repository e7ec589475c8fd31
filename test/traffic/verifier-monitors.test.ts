import { expect, test } from "vitest";
import {
  createApprovalRequest,
  checkTrace,
  createDelta,
  createItemStarted,
  createItemCompleted,
  createNotification,
  createResolved,
  createStartRequest,
  createStartResponse,
  createTurnStarted,
  createTurnCompleted,
} from "../support/verifier.js";
import { compileProgram } from "../support/definition.js";

const withTime = (t, entry) => ({ ...entry, t });
const wrapInItem = (...entries) => [createTurnStarted(), createItemStarted(), ...entries, createTurnCompleted()];
const longText = "x".repeat(5000);

test.each([
  ["a whole turn", wrapInItem(createDelta("a"), createDelta("b"), createItemCompleted("ab")), []],
  ["a key used again", [createTurnStarted(), createTurnCompleted(), createTurnStarted(), createTurnCompleted()], []],
  ["an alias", [createNotification("turn/begun", { turn: "t" }), createTurnCompleted()], []],
  [
    "keys with equal concatenations",
    [createTurnStarted("a"), createTurnStarted("ab"), createItemStarted("bc", "a"), createItemStarted("c", "ab")],
    ["items:3", "items:4", "turns:1", "turns:2"],
  ],
  ["no close", [createTurnStarted()], ["turns:1"]],
  ["two opens", [createTurnStarted(), createTurnStarted(), createTurnCompleted()], ["turns:2"]],
  ["two closes", [createTurnStarted(), createTurnCompleted(), createTurnCompleted()], ["turns:3"]],
  ["a close before its open", [createTurnCompleted(), createTurnStarted()], ["turns:1"]],
  [
    "no open, then many deltas",
    [createTurnStarted(), createDelta("a"), createDelta("b"), createItemCompleted("ab"), createTurnCompleted()],
    ["items:2"],
  ],
  [
    "no outer open",
    [
      createItemStarted(),
      createItemCompleted(),
      createItemStarted("j"),
      createItemCompleted("", "j"),
      createTurnCompleted(),
    ],
    ["turns:1"],
  ],
  [
    "an item that outlives its turn",
    [createTurnStarted(), createItemStarted(), createTurnCompleted(), createDelta("a")],
    ["items:2"],
  ],
  [
    "a late close",
    [
      createTurnStarted(),
      createItemStarted(),
      createDelta("a"),
      createTurnCompleted(),
      createDelta("b"),
      createItemCompleted("ab"),
    ],
    ["items:2", "turns:6"],
  ],
  [
    "an open without its key",
    [
      createTurnStarted(),
      createNotification("item/started", { turn: "t" }),
      createDelta("a"),
      createItemCompleted("a"),
      createTurnCompleted(),
    ],
    ["schema:2"],
  ],
  ["a close with a key of the wrong type", [createTurnStarted(), createTurnCompleted(7)], ["schema:2"]],
  [
    "an invalid close of another key",
    [createTurnStarted(), createTurnCompleted("u", "?")],
    ["schema:2", "turns:1", "turns:2"],
  ],
  ["a missing delta", wrapInItem(createDelta("a"), createItemCompleted("ab")), ["text:4"]],
  ["a final without deltas", wrapInItem(createItemCompleted("ab")), []],
  ["an invalid delta", wrapInItem(createDelta("a"), createDelta(1), createItemCompleted("ab")), ["schema:4"]],
  ["a masked delta", wrapInItem(createDelta("[masked]"), createItemCompleted("ab")), ["text:4"]],
  [
    "long text, split inside a character",
    wrapInItem(createDelta(`${longText}\ud83d`), createDelta("\ude00"), createItemCompleted(`${longText}😀`)),
    [],
  ],
  [
    "long text with another start",
    wrapInItem(createDelta(`a${longText}`), createItemCompleted(`b${longText}`)),
    ["text:4"],
  ],
  [
    "deltas of an item that failed",
    wrapInItem(
      createDelta("a"),
      createItemCompleted("", "i", "t", false),
      createItemStarted(),
      createDelta("b"),
      createItemCompleted("b"),
    ),
    [],
  ],
  [
    "a forbidden response",
    [createTurnStarted(), createStartRequest(1), createTurnCompleted("t", "interrupted"), createStartResponse(1)],
    ["stops:4"],
  ],
  [
    "the same response for another key",
    [createTurnStarted(), createTurnCompleted("t", "interrupted"), createStartRequest(1, "u"), createStartResponse(1)],
    [],
  ],
  [
    "the same response after another status",
    [createTurnStarted(), createTurnCompleted(), createStartRequest(1), createStartResponse(1)],
    [],
  ],
  ["at the time limit", [withTime(0, createApprovalRequest(1)), withTime(100, createResolved(1))], []],
  ["after the time limit", [withTime(0, createApprovalRequest(1)), withTime(101, createResolved(1))], ["resolves:1"]],
  ["a then before its after", [createResolved(1), createApprovalRequest(1)], ["pairing:2", "resolves:2"]],
])("%s", (_, trace, expected) => expect(checkTrace(trace).locations).toEqual(expected));

test.each([
  [undefined, undefined, 1],
  [undefined, 5, 1],
  [0, undefined, 2],
])("withinMs from the time %s to %s is reported once as unchecked", (startTime, endTime, line) => {
  const trace = [1, 2].flatMap((id) => [
    withTime(startTime, createApprovalRequest(id)),
    withTime(endTime, createResolved(id)),
  ]);
  expect(checkTrace(trace).violations).toMatchObject([
    { code: "resolves", severity: "error", line, message: expect.stringMatching(/cannot be checked: withinMs.*"t"/) },
  ]);
});

test("eventually without withinMs needs no times", () => {
  const program = compileProgram(`
    wire: { jsonrpc: false }
    serverNotifications: { a: {}, b: {} }
    promises: { follows: { says: S, eventually: { after: { message: a }, then: { message: b } } } }
  `);
  const trace = ["a", "b"].map((method) => withTime(undefined, createNotification(method)));
  expect(checkTrace(trace, program).violations).toEqual([]);
});

test("a finding quotes the promise, the key and the lines", () => {
  const [violation] = checkTrace([createTurnStarted(), createItemStarted(), createTurnCompleted()]).violations;
  expect(violation).toMatchObject({ lines: [2, 3], key: ["t", "i"] });
  expect(violation.message).toMatch(/Items end inside their turn.*\["t","i"\].*line 3/);
});

test("coverage counts only the promises that applied", () => {
  const { exerciseCounts, seenNames } = checkTrace(wrapInItem(createItemCompleted("no deltas"))).coverage;
  expect(Object.fromEntries(exerciseCounts)).toMatchObject({
    turns: 1,
    items: 1,
    text: 0,
    stops: 0,
    resolves: 0,
    pairing: 0,
  });
  expect(seenNames.server.size).toBe(4);
});

test("a metric ends at the first match", () => {
  expect(
    checkTrace([
      createTurnStarted(),
      withTime(5, createItemStarted()),
      withTime(12, createDelta("a")),
      withTime(20, createDelta("b")),
    ]).measurements,
  ).toEqual([["first-delta", 7]]);
});

test("spans that never end come last", () => {
  const { spans } = checkTrace([
    createTurnStarted(),
    createItemStarted(),
    createTurnCompleted(),
    createStartRequest(1),
    createStartResponse(1),
  ]);
  expect(spans.map(({ name, end }) => `${name} ${end?.line}`)).toEqual(["turns 3", "start 5", "items undefined"]);
});

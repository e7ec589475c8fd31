import { describe, expect, test } from "vitest";
import { diffYaml, getVerdicts } from "./support.js";

const declareParams = (fields) => `clientRequests: { m: { params: { ${fields} } } }`;
const declareResult = (fields) => `clientRequests: { m: { result: { ${fields} } } }`;
const declareStoredEvent = (fields) => `events: { e: { payload: { ${fields} }, persistence: durable } }`;
const declareTransientEvent = (fields) => `events: { e: { payload: { ${fields} }, persistence: transient } }`;

describe("an integer format is a range", () => {
  const declare = (format) => declareResult(`n: { type: integer, ${format && `format: ${format}`} }`);

  test.each([
    ["int32", "int64", ["old-client"], 2 ** 31, "new"],
    ["int32", "int16", ["old-server"], 2 ** 15, "old"],
    ["uint8", "int8", ["old-client", "old-server"], -1, "new"],
    ["uint16", "", ["old-client"], 2 ** 16, "new"],
    ["", "int64", ["old-server"], 1.5 * 2 ** 63, "old"],
    ["uint64", "int64", ["old-client", "old-server"], -1, "new"],
  ])("a result of %s becomes %j", (oldFormat, newFormat, breaks, n, validIn) => {
    expect(diffYaml(declare(oldFormat), declare(newFormat))).toMatchObject([
      { code: "format-changed", breaks, undecided: false, witness: { value: { n }, validIn } },
    ]);
  });

  test("the rounded limit of int64 is never a witness", () => {
    const [change] = diffYaml(declare("int64"), declare("int64, multipleOf: 3"));
    expect(change.witness.value.n).toSatisfy(Number.isSafeInteger);
  });

  test("a new limit and a new format each have a witness of their own", () => {
    const limited = declareParams(`n: { type: integer, format: uint64, maximum: ${Number.MAX_SAFE_INTEGER} }`);
    const [limitChange, formatChange] = diffYaml(declareParams("n: integer"), limited);
    expect(limitChange.witness.value).toEqual({ n: 2 ** 53 });
    expect(formatChange.witness.value).toEqual({ n: -1 });
  });

  test.each([
    ["format: int", "format: int64", ["format-changed"]],
    ["format: int32, minimum: 0, maximum: 9", "format: uint8, minimum: 0, maximum: 9", ["format-changed"]],
    ["format: uint8", "format: uint8, minimum: 0", ["limits-changed"]],
    ["format: uint8", "minimum: 0, maximum: 255", ["limits-changed", "format-changed"]],
  ])("%s and %s are the same range", (oldKeywords, newKeywords, expected) => {
    const [oldYaml, newYaml] = [oldKeywords, newKeywords].map((keywords) =>
      declareParams(`n: { type: integer, ${keywords} }`),
    );
    expect(getVerdicts(oldYaml, newYaml)).toEqual(expected);
  });
});

test.each([
  ["a: { type: string, format: date }", "a: { type: string, format: uri }", ["format-changed old-client old-server"]],
  ["a: string", "a: { type: string, format: uri }", ["format-changed old-client"]],
  ["a: { type: string, format: uri }", "a: string", ["format-changed old-server"]],
  [
    "a: { type: number, format: float }",
    "a: { type: number, format: double }",
    ["format-changed old-client old-server"],
  ],
  [
    "a: { type: array, contains: { format: date } }",
    "a: { type: array, contains: { format: uri } }",
    ["constraint-changed old-client old-server"],
  ],
  ["a?: { type: integer, default: 1 }", "a?: { type: integer, default: 2 }", ["default-changed old-client old-server"]],
  ["a?: { type: integer, default: 1 }", "a?: integer", ["default-changed old-client old-server"]],
  [
    "a?: { fields: { x?: integer }, default: { x: 1 } }",
    "a?: { fields: { x?: integer, y?: integer }, default: { x: 1, y: 2 } }",
    ["default-changed", "field-added"],
  ],
  [
    "a?: { fields: { x?: integer }, default: { x: 1 } }",
    "a?: { fields: { x?: integer }, default: {} }",
    ["default-changed old-client old-server"],
  ],
  ["a?: string | null", "a?: { type: string | null, default: null }", ["default-changed"]],
  ["a: { type: integer, default: 1 }", "a: { type: integer, default: 2 }", ["default-changed"]],
  [
    "a?: { anyOf: [{ type: integer, default: 1 }, null] }",
    "a?: { anyOf: [{ type: integer, default: 2 }, null] }",
    ["default-changed old-client old-server"],
  ],
  ["a: { enum: [x, y], open: true }", "a: { enum: [x], open: true }", ["member-removed old-client"]],
  ["a: { anyOf: [{ enum: [x, y] }, string] }", "a: { anyOf: [{ enum: [x] }, string] }", ["member-removed old-client"]],
  [
    "a: { tag: k, open: true, variants: { x: {}, y: {} } }",
    "a: { tag: k, open: true, variants: { x: {} } }",
    ["member-removed old-client"],
  ],
  ["a: { type: integer, bigint: true }", "a: integer", ["bigint-changed old-client"]],
  ["a: { type: integer, format: int32 }", "a: { type: integer, format: int32, bigint: true }", ["bigint-changed"]],
  ["a?: string", "a?: { type: string, readOnly: true }", ["read-only-changed old-client"]],
  [
    'a: "string[]"',
    "a: { type: array, items: { type: string, experimental: true } }",
    ["became-experimental old-client"],
  ],
  ["a?: string", "", ["field-removed old-client"]],
  ["a: string", "", ["field-removed old-client old-server"]],
])("params %s become %j", (oldFields, newFields, expected) => {
  expect(getVerdicts(declareParams(oldFields), declareParams(newFields))).toEqual(expected);
});

test("a default is found beside a reference, and in the type that it names", () => {
  const declare = (typeDefault, field) =>
    `types: { T: { type: integer, default: ${typeDefault} } }\n${declareParams(field)}`;
  const getPaths = (oldYaml, newYaml) => diffYaml(oldYaml, newYaml).map(({ path }) => path);
  expect(getPaths(declare(1, "a?: T"), declare(1, "a?: { type: T, default: 2 }"))).toEqual(["m.params.a"]);
  expect(getPaths(declare(1, "a?: T, b?: T"), declare(2, "a?: T, b?: T"))).toEqual(["T"]);
  expect(getPaths(declare(1, "a?: T"), declare(1, "a?: { type: integer, default: 1 }"))).toEqual([]);
});

test("a result that stops sending a value of an open enum breaks only old servers", () => {
  const declare = (values) => declareResult(`a: { enum: [${values}], open: true }`);
  expect(getVerdicts(declare("x, y"), declare("x"))).toEqual(["member-removed old-server"]);
});

test("removing all optional params loses their values", () => {
  const oldYaml = "clientRequests: { m: { params?: { a?: string } } }";
  expect(getVerdicts(oldYaml, "clientRequests: { m: {} }")).toEqual(["params-absent old-client"]);
});

describe("an optional field of a result is removed", () => {
  test.each([
    ["nextCursor?: string", "next_cursor?: integer", "next_cursor"],
    ["timeout?: integer", "timeoutMs?: number, other?: number", "timeoutMs"],
    ["colour?: string", "other?: string, color?: string", "color"],
    ["cwd?: string", "directory?: string", "directory"],
    ["a?: { type: string, description: Same. }", "x?: string, y?: { type: integer, description: Same. }", "y"],
  ])("%s beside a new %s is a probable rename", (oldFields, newFields, newName) => {
    const removal = diffYaml(declareResult(oldFields), declareResult(newFields)).find(
      ({ code }) => code === "field-removed",
    );
    expect(removal.breaks).toEqual(["old-client", "old-server"]);
    expect(removal.explanation).toContain(`renamed to ${newName},`);
  });

  test.each(["", "elapsedMs?: integer"])("beside %j it breaks nothing", (newFields) => {
    const changes = diffYaml(declareResult("cursor?: string"), declareResult(newFields));
    expect(changes.map(({ code }) => code)).toContain("field-removed");
    expect(changes.flatMap(({ breaks }) => breaks)).toEqual([]);
  });
});

describe("events", () => {
  test.each([
    ["a?: string", "", ["field-removed history"]],
    ["a: string", "", ["field-removed old-server history"]],
    ["a: { fields: { b?: string } }", "a: { fields: {} }", ["field-removed history"]],
    ["a: string", "a?: string", ["field-optional old-server"]],
    ["a: { enum: [x] }", "a: { enum: [x, y] }", ["member-added old-server"]],
    ["a: { enum: [x, y], open: true }", "a: { enum: [x], open: true }", ["member-removed history"]],
    ["", "a?: string", ["field-added"]],
    ["a: string", "a: { type: string, experimental: true }", ["became-experimental"]],
  ])("a payload of %j becomes %j", (oldFields, newFields, expected) => {
    expect(getVerdicts(declareStoredEvent(oldFields), declareStoredEvent(newFields))).toEqual(expected);
    const codes = expected.map((verdict) => verdict.split(" ")[0]);
    expect(getVerdicts(declareTransientEvent(oldFields), declareTransientEvent(newFields))).toEqual(codes);
  });

  test("after a rollback, an old server reads an event that only the new version stores", () => {
    expect(getVerdicts(declareTransientEvent("a: string"), declareStoredEvent("a?: string"))).toEqual([
      "persistence-changed",
      "field-optional old-server",
    ]);
  });
});

describe("cancellation", () => {
  const declareWithdrawal = (members = "") => `withdrawnBy: { message: c, id: params.id, ${members} }`;
  const cancellation = "cancelledBy: { message: c, id: params.id }";
  test.each([
    ["clientRequests", declareWithdrawal(), "", "withdrawal-removed old-client"],
    ["serverRequests", declareWithdrawal(), "", "withdrawal-removed old-client old-server"],
    ["clientRequests", "", declareWithdrawal(), "withdrawal-added"],
    [
      "clientRequests",
      declareWithdrawal(),
      declareWithdrawal("errorCode: 1"),
      "withdrawal-changed old-client old-server",
    ],
    ["clientRequests", cancellation, "", "cancellation-removed old-client old-server"],
    ["clientRequests", "", cancellation, "cancellation-added old-client"],
    ["serverRequests", "", cancellation, "cancellation-added old-server"],
  ])("%s: %j becomes %j", (group, oldKeys, newKeys, expected) => {
    expect(getVerdicts(`${group}: { m: { ${oldKeys} } }`, `${group}: { m: { ${newKeys} } }`)).toEqual([expected]);
  });
});

describe("projections", () => {
  const declare = ({ payload, params, keys = "", context = "", types = "" }) => `
    types: { ${types} }
    context: { ${context} }
    events: { e: { payload: { ${payload} }, persistence: transient, projection: { to: n, ${keys} } } }
    serverNotifications: { n: { params: { ${params} } } }`;
  const getProjectionTexts = (base, edit) =>
    diffYaml(declare(base), declare({ ...base, ...edit }))
      .filter(({ code }) => code.startsWith("projection-"))
      .map(({ text, breaks }) => `${text} ${breaks}`);
  const flat = { payload: "note?: string", params: "note?: string" };
  const tree = {
    types: 'Node: { fields: { label?: string, children: "Node[]" } }',
    payload: "root: Node",
    params: "root: Node",
  };
  const declareVariants = (fields) => `item: { tag: k, variants: { a: { x?: string }, b: { ${fields} } } }`;

  test.each([
    ["is dropped", flat, { keys: "drop: [note]" }, "note"],
    ["leaves the payload", flat, { payload: "" }, "note"],
    ["is renamed in the payload alone", flat, { payload: "remark?: string" }, "note"],
    ["leaves the payload and the wire", flat, { payload: "", params: "" }, "note"],
    ["leaves the context", { payload: "", context: "note: string", params: "note?: string" }, { context: "" }, "note"],
    ["is dropped in a recursive type", tree, { keys: "drop: [root.children.label]" }, "root.children[].label"],
    [
      "leaves one variant",
      { payload: declareVariants("x?: string"), params: declareVariants("x?: string") },
      { payload: declareVariants("") },
      "item.x",
    ],
    [
      "is dropped inside unknown",
      { payload: "a: { fields: { b: string } }", params: "a: unknown" },
      { keys: "drop: [a.b]" },
      "a.b",
    ],
  ])("a field that %s is no longer sent", (_, base, edit, path) => {
    expect(getProjectionTexts(base, edit)).toEqual([`No longer sends params.${path} in n. old-client`]);
  });

  test("a field that gets another source", () => {
    const base = { payload: "a: string, b: string", params: "x: string", keys: "set: { x: payload.a }, drop: [b]" };
    expect(getProjectionTexts(base, { keys: "set: { x: payload.b }, drop: [a]" })).toEqual([
      "The source of params.x in n was payload.a and is payload.b. old-client",
    ]);
  });

  test.each([
    ["is renamed in the payload and set", flat, { payload: "remark?: string", keys: "set: { note: payload.remark }" }],
    ["is added and dropped", flat, { payload: "note?: string, extra: string", keys: "drop: [extra]" }],
    ["starts to be sent", { ...flat, keys: "drop: [note]" }, { keys: "" }],
    ["is unchanged in a recursive type", tree, {}],
  ])("a field that %s is not reported", (_, base, edit) => {
    expect(getProjectionTexts(base, edit)).toEqual([]);
  });
});

import { describe, expect, test } from "vitest";
import { formatApprovals } from "../../src/compatibility/approvals.js";
import { diffPrograms } from "../../src/compatibility/diff.js";
import { getBreakTargets } from "../../src/compatibility/verdict.js";
import { getValidator } from "../../src/validation/validators.js";
import { createDocument } from "../support/definition.js";
import { diffYaml, getVerdicts, resolveProgram, resolveYaml } from "./support.js";

describe("a type change is classified by the side that writes the type", () => {
  const [narrow, wide] = ["{ a: string }", "{ a: string | null }"];
  test.each([
    ["clientRequests", "params", "", ["old-client"], ["old-server"]],
    ["clientRequests", "result", "", ["old-server"], ["old-client"]],
    ["serverRequests", "params", "", ["old-server"], ["old-client"]],
    ["serverRequests", "result", "", ["old-client"], ["old-server"]],
    ["clientNotifications", "params", "", ["old-client"], ["old-server"]],
    ["serverNotifications", "params", "", ["old-server"], ["old-client"]],
    ["events", "payload", "persistence: durable", ["history"], ["old-server"]],
    ["events", "payload", "persistence: manual", ["history"], ["old-server"]],
    ["events", "payload", "persistence: todo", ["history"], ["old-server"]],
    ["events", "payload", "persistence: transient", [], []],
    ["clientRequests", "params", "experimental: true", [], []],
  ])("%s %s %s", (group, part, extraKeys, narrowingTargets, wideningTargets) => {
    const declareVersion = (schema) => `${group}: { m: { ${part}: ${schema}, ${extraKeys} } }`;
    expect(diffYaml(declareVersion(wide), declareVersion(narrow)).map(getBreakTargets)).toEqual([narrowingTargets]);
    expect(diffYaml(declareVersion(narrow), declareVersion(wide)).map(getBreakTargets)).toEqual([wideningTargets]);
    expect(diffYaml(declareVersion(wide), declareVersion(wide))).toEqual([]);
  });

  const declareSharedType = (type, extraKeys = "") => `
    types: { T: { fields: { a: ${type} } } }
    clientRequests: { put: { params: T } }
    serverNotifications: { got: { params: T, ${extraKeys} } }`;

  test("the witness breaks old clients, and is valid in one version only", () => {
    const programs = [resolveYaml(declareSharedType("string")), resolveYaml(declareSharedType("string | null"))];
    const [change, ...others] = diffPrograms(programs[0], programs[1]);
    expect(others).toEqual([]);
    expect(change).toMatchObject({ path: "T.a", breaks: ["old-client", "old-server"], undecided: false });
    expect(change.messages.toSorted()).toEqual(["got", "put"]);
    expect(change.witness).toMatchObject({ message: "got", part: "params", validIn: "new" });
    const isValid = ({ graph }) => getValidator(graph.getDeclaration("T"))(change.witness.value).length === 0;
    expect(programs.map(isValid)).toEqual([false, true]);
  });

  test("an experimental use does not exempt a stable one", () => {
    expect(
      diffYaml(
        declareSharedType("string", "experimental: true"),
        declareSharedType("string | null", "experimental: true"),
      ),
    ).toMatchObject([
      { breaks: ["old-server"], exempt: ["old-client"], experimental: false, witness: { message: "put" } },
    ]);
  });

  test("becoming experimental does not exempt a simultaneous change", () => {
    const changes = diffYaml(declareSharedType("string"), declareSharedType("string | null", "experimental: true"));
    expect(changes.find(({ path }) => path === "T.a").breaks).toContain("old-client");
  });

  test("a break with no witness is undecided", () => {
    const declarePattern = (pattern) =>
      `clientRequests: { m: { params: { a: { type: string, pattern: "${pattern}" } } } }`;
    const [change] = diffYaml(declarePattern("^a+$"), declarePattern("^aa*$"));
    expect(change).toMatchObject({ breaks: ["old-client", "old-server"], undecided: true });
    expect(change.witness).toBeUndefined();
  });
});

describe("whole messages", () => {
  test.each([
    ["clientRequests", "{}", " old-client"],
    ["serverRequests", "{}", " old-server"],
    ["serverNotifications", "{}", " old-client"],
    ["clientNotifications", "{}", " old-client old-server"],
    ["clientRequests", "{ experimental: true }", ""],
    ["events", "{ persistence: durable }", " history"],
    ["events", "{ persistence: transient }", ""],
  ])("adding and removing in %s %s", (group, message, removalTargets) => {
    const rollback = message.includes("durable") ? " old-server" : "";
    expect(getVerdicts("", `${group}: { m: ${message} }`)).toEqual([`message-added${rollback}`]);
    expect(getVerdicts(`${group}: { m: ${message} }`, "")).toEqual([`message-removed${removalTargets}`]);
  });

  const declareTimeout = (timeoutMs) => `m: { wait: { timeoutMs: ${timeoutMs}, otherwise: 0 } }`;
  test.each([
    ["clientRequests", "a: {}", "b: { aliases: [a] }", ["message-renamed old-server"]],
    ["serverNotifications", "a: {}", "b: { aliases: [a] }", ["message-renamed old-client"]],
    ["serverNotifications", "a: { aliases: [b] }", "b: { aliases: [a] }", ["message-renamed"]],
    ["clientRequests", "a: { aliases: [b] }", "b: {}", ["message-renamed old-client"]],
    ["clientRequests", "a: { aliases: [b] }", "a: {}", ["alias-removed"]],
    [
      "events",
      "a: { persistence: durable }",
      "b: { persistence: durable, aliases: [a] }",
      ["message-renamed old-server"],
    ],
    ["events", "a: { aliases: [b] }", "a: {}", ["alias-removed history"]],
    ["events", "m: { persistence: durable }", "m: { persistence: transient }", ["persistence-changed history"]],
    ["events", "m: { persistence: durable }", "m: { persistence: manual }", ["persistence-changed history"]],
    ["events", "m: { persistence: transient }", "m: { persistence: manual }", ["persistence-changed"]],
    ["events", "m: { persistence: todo }", "m: { persistence: transient }", []],
    ["serverNotifications", "m: { scope: thread }", "m: { scope: global }", ["scope-changed old-client"]],
    ["serverNotifications", "m: { scope: thread }", "m: { scope: { thread: params.b } }", ["scope-changed old-client"]],
    ["serverNotifications", "m: { scope: thread }", "m: { scope: { thread: params.a } }", []],
    ["serverNotifications", "m: { scope: todo }", "m: { scope: thread }", []],
    ["serverNotifications", "m: {}", "m: { scope: thread }", []],
    ["clientRequests", "m: {}", "m: { experimental: true }", ["message-experimental old-client"]],
    ["clientRequests", "m: { experimental: true }", "m: {}", ["message-stabilised"]],
    ["clientRequests", "m: {}", "m: { deprecated: Use n. }", ["message-deprecated"]],
    ["clientRequests", "m: { description: One. }", "m: { description: Two. }", []],
    ["serverRequests", "m: { wait: block }", declareTimeout(5), ["wait-changed old-client"]],
    ["serverRequests", declareTimeout(5), declareTimeout(9), ["wait-changed"]],
  ])("%s: %s to %s", (group, oldYaml, newYaml, expected) => {
    const declareVersion = (messages) => `scopes: { thread: params.a }\n${group}: { ${messages} }`;
    expect(getVerdicts(declareVersion(oldYaml), declareVersion(newYaml))).toEqual(expected);
  });

  test("a move is one change, but an event is not an operation", () => {
    const oldYaml = "serverNotifications: { m: {} }";
    expect(getVerdicts(oldYaml, "serverRequests: { m: {} }")).toEqual(["message-moved old-client old-server"]);
    expect(getVerdicts(oldYaml, "events: { m: {} }")).toEqual([
      "message-removed old-client",
      "message-added old-server",
    ]);
  });

  test.each([
    ["e: { projection: none }", ["projection-removed old-client"]],
    ["e: { projection: todo }", []],
    ["e: { projection: { to: m, manual: true } }", []],
    ["", ["message-removed", "projection-removed old-client"]],
    ["f: { projection: m }", ["message-removed", "message-added old-server"]],
  ])("a projected event becomes %j", (events, expected) => {
    const declareVersion = (text) => `serverNotifications: { m: {} }\nevents: { ${text} }`;
    expect(getVerdicts(declareVersion("e: { persistence: transient, projection: m }"), declareVersion(events))).toEqual(
      expected,
    );
  });
});

describe("the wire", () => {
  const declareVersion = (wire) => `wire: { ${wire} }\nclientRequests: { a: {} }\nserverNotifications: { b: {} }`;

  test("jsonrpc", () => {
    expect(getVerdicts(declareVersion(""), declareVersion("jsonrpc: false"))).toEqual([
      "jsonrpc-changed old-client old-server",
    ]);
  });

  test("two envelope changes with the same path and text keep their own verdicts", () => {
    const declareEnvelope = (extraField) => {
      const closedMember = `{ fields: { a: string, ${extraField} }, additionalProperties: false }`;
      return declareVersion(
        `envelope: { meta: { anyOf: [${closedMember}, { fields: { b: string, ${extraField} } }] } }`,
      );
    };
    expect(getVerdicts(declareEnvelope(""), declareEnvelope("x?: string"))).toEqual([
      "field-added old-client old-server",
      "field-added",
    ]);
  });

  test("an envelope member is reported once", () => {
    expect(diffYaml(declareVersion(""), declareVersion("envelope: { at?: integer }"))).toMatchObject([
      { path: "wire.envelope.at", breaks: [] },
    ]);
    expect(diffYaml(declareVersion(""), declareVersion("envelope: { at: integer }"))).toMatchObject([
      { breaks: ["old-client", "old-server"], witness: { part: "envelope", value: {}, validIn: "old" } },
    ]);
  });
});

describe("approvals", () => {
  const declareVersion = (type, extraYaml = "") =>
    `types: { T: { fields: { a: ${type} } } }\nevents: { e: { payload: T } }\n${extraYaml}`;
  const printedApproval = formatApprovals(diffYaml(declareVersion("string"), declareVersion("integer")));
  const approval = printedApproval.replaceAll("# why this is intended", "Nobody stored one.");
  const getReasons = (oldYaml, newYaml) => [...new Set(diffYaml(oldYaml, newYaml).map(({ approved }) => approved))];

  test("the printed lines need a reason", () => {
    const { findings } = resolveProgram(createDocument(declareVersion("integer", printedApproval)).parse().value);
    expect(findings.map(({ code }) => code)).toContain("invalid-value");
    expect(getReasons(declareVersion("string"), declareVersion("integer", approval))).toEqual(["Nobody stored one."]);
  });

  test("another break at the same path is not covered", () => {
    expect(getReasons(declareVersion("string"), declareVersion("boolean", approval))).toContain(undefined);
  });

  test("the same change is not covered once it breaks another target", () => {
    const request = "clientRequests: { m: { params: T } }\n";
    expect(getReasons(declareVersion("string", request), declareVersion("integer", request + approval))).toEqual([
      undefined,
    ]);
  });
});

test.each([
  [
    "clientRequests: { m: { params?: { a: string } } }",
    "clientRequests: { m: { params: { a: string } } }",
    ["old-client"],
  ],
  [
    "clientRequests: { m: { params: { a?: string } } }",
    "clientRequests: { m: { params: { a?: { type: string, experimental: true } } } }",
    ["old-client"],
  ],
  [
    "clientRequests: { m: { result: { a?: string } } }",
    "clientRequests: { m: { result: { a?: { type: string, experimental: true } } } }",
    [],
  ],
])("a break that can have no witness is still decided: %s to %s", (oldYaml, newYaml, breaks) => {
  expect(diffPrograms(resolveYaml(oldYaml), resolveYaml(newYaml))).toMatchObject([{ breaks, undecided: false }]);
});

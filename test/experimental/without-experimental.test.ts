import { expect, test } from "vitest";
import { getVariants } from "../../src/ir/classify-unions.js";
import { getFieldNames } from "../../src/ir/fields.js";
import { getMessageType } from "../../src/ir/program.js";
import { planProjection } from "../../src/projections/plan.js";
import { isValidValue } from "../../src/validation/is-valid-value.js";
import { withoutExperimental } from "../../src/experimental/without-experimental.js";
import { expectFindings, compileProgram } from "../support/definition.js";

const full = compileProgram(`
  types:
    Unused: { fields: { more?: { type: Unused, experimental: true } } }
    Shared: string
    Hidden: { fields: { inner: HiddenInner, shared: Shared } }
    HiddenInner: string
    Marked: { type: string, experimental: true }
    Base: { fields: { id: Shared, hidden?: { type: Hidden, experimental: true }, marked?: Marked } }
    Strict: { allOf: [Base, { required: [id, hidden] }] }
    Item: { tag: type, variants: { old: {}, new: { hidden: Hidden, experimental: true } } }
    Mode: { oneOf: [{ const: slow }, { const: steady }, { const: fast, experimental: true }] }
  events:
    peeked: { persistence: transient, projection: peek }
    both: { persistence: transient, projection: { to: [peek, timed], manual: true } }
    ended:
      payload: { id: string, took: integer, extra: { type: string, experimental: true } }
      persistence: durable
      projection: { to: timed, set: { ms: payload.took, key: payload.id }, drop: [extra] }
  serverNotifications:
    peek: { params: { id?: integer }, experimental: true }
    timed:
      params: { key: string, ms: { type: integer, experimental: true } }
      examples: [{ key: a, ms: 1 }]
  serverRequests:
    ask:
      params: { strict?: Strict, item: Item, mode?: Mode }
      examples: [{ item: { type: old } }, { item: { type: old }, mode: fast }]
      wait: block
      withdrawnBy: { message: peek, id: params.id }
  clientNotifications:
    mark: { params: Marked }
`);
const stable = withoutExperimental(full);
const { graph, messages } = stable;

test("drops messages, and the types that only the experimental surface reaches", () => {
  expect([...messages.serverNotifications.keys()]).toEqual(["timed"]);
  expect(graph.declarationNames).toEqual(["Unused", "Shared", "Marked", "Base", "Strict", "Item", "Mode"]);
  expect(messages.serverRequests.get("ask").withdrawnBy).toBeUndefined();
  expect(getFieldNames(getMessageType(stable, messages.clientNotifications.get("mark")))).toContain("params");
});

test("drops fields, variants and enum members", () => {
  expect(getFieldNames(graph.getDeclaration("Strict"))).toEqual(["id"]);
  expect(isValidValue(graph.getDeclaration("Strict"), { id: "1" })).toBe(true);
  expect(getVariants(graph.getDeclaration("Item")).map(({ name }) => name)).toEqual(["old"]);
  expect(getVariants(graph.getDeclaration("Mode")).map(({ name }) => name)).toEqual(["slow", "steady"]);
});

test("leaves nothing experimental in examples", () => {
  expect(messages.serverNotifications.get("timed").examples).toEqual([{ key: "a" }]);
  expect(messages.serverRequests.get("ask").examples).toEqual([{ item: { type: "old" } }, { item: { type: "old" } }]);
});

test("projections keep only stable targets and fields", () => {
  expect(messages.events.get("peeked").projection).toEqual({ kind: "none", to: [] });
  expect(messages.events.get("both").projection).toEqual({ kind: "manual", to: ["timed"] });
  expect(messages.events.get("ended").projection.set).toEqual({ key: "payload.id" });
  expect(messages.events.get("ended").projection.drop).toEqual(["took"]);
  expect(planProjection(stable, messages.events.get("ended")).plans).toHaveLength(1);
});

test("does not modify its argument", () => {
  expect(full.messages.events.get("peeked").projection.to).toEqual(["peek"]);
  expect(getFieldNames(full.graph.getDeclaration("Base"))).toEqual(["id", "hidden", "marked"]);
});

test("reports a stable projection or scope that depends on an experimental field", () => {
  expectFindings(`
    generate: { experimental: false }
    scopes: { thread: params.id }
    events:
      moved: { payload: { id: { type: string, experimental: true } }, persistence: durable, projection: moved }
      #                                                                                                 ^^^^^ projection-unsourced
    serverNotifications:
      moved: { params: { id: string }, scope: thread }
      lost: { params: { id: { type: string, experimental: true } }, scope: thread }
      #                                                                    ^^^^^^ scope-key-missing
  `);
});

const modes = `
    generate: { experimental: false }
    types:
      Mode: { oneOf: [{ const: plain }, { const: turbo, experimental: true }] }`;

test("reports a wait fallback that is an experimental value", () => {
  expectFindings(`${modes}
    serverRequests:
      ask: { result: { mode: Mode }, wait: { timeoutMs: 5, otherwise: { mode: turbo } } }
      #                                                                       ^^^^^ wait-invalid
  `);
});

test("a constant loses its experimental fields", () => {
  const program = compileProgram(`${modes}
    events:
      e: { persistence: durable, projection: { to: m, set: { at: { const: { line: 1, column: 2 } } } } }
    serverNotifications:
      m: { params: { at: { fields: { line: integer, column?: { type: integer, experimental: true } } } } }
  `);
  expect(withoutExperimental(program).messages.events.get("e").projection.set).toEqual({ at: { const: { line: 1 } } });
});

import { describe, expect, test } from "vitest";
import { renderReference } from "../../src/generators/docs/index.js";
import { findCoveringPromises } from "../../src/impact/reporters/promises.js";
import { withoutExperimental } from "../../src/experimental/without-experimental.js";
import { createDocument, getFindings, compileProgram } from "../support/definition.js";

const base = `
types:
  Item:
    tag: type
    open: true
    variants:
      note: { id: string, text: string }
      run: { id: string, code: integer, state: { enum: [done, failed] } }
      hologram: { experimental: true, fields: { id: string } }
events:
  begun: { payload: { turn: string }, persistence: durable, projection: begin }
serverNotifications:
  begin: { params: { turn: string }, aliases: [commence] }
  end: { params: { turn: string, extra?: unknown, env?: { type: object, additionalProperties: string } } }
  item: { params: { turn: string, item: Item | null, aura?: { type: string, experimental: true } } }
  teleport: { params: { turn: string }, experimental: true }
clientRequests:
  start: { params: { text: string }, result: { turn: string } }
`;
const withPromises = (...promises) => `${base}promises:\n${promises.map((promise) => `  ${promise}\n`).join("")}`;
const never = (after, name = "p") => `${name}: { says: S, never: { after: ${after}, then: { message: end } } }`;
const keyed = (after) => `p: { says: S, never: { after: ${after}, then: { message: end, key: params.turn } } }`;
const lifecycle = (name, message, key, within) =>
  `${name}: { says: S, lifecycle: { ${within ? `within: ${within}, ` : ""}open: { message: ${message}, key: [${key}] }, close: { message: ${message}, key: [${key}] } } }`;
const reconcile = (final) =>
  `p: { says: S, reconcile: { delta: { message: end, text: params.turn }, final: ${final} } }`;

/** Each finding as its code, the text that it marks, and the name that it suggests. */
function marked(yaml) {
  const lines = createDocument(yaml).text.split("\n");
  return getFindings(yaml).map(({ code, line, column, endColumn, nearest, fix }) => {
    expect(fix).toBeTruthy();
    return [code, lines[line - 1].slice(column - 1, endColumn - 1), nearest].filter(Boolean).join(" ");
  });
}

test.each([
  ["p: { says: S }", "witness-missing p"],
  ["p: { test: { file: a, name: b } }", "missing-key p"],
  ["p: { says: S, nevr: {} }", "unknown-key nevr never"],
  [never("{ message: end }").replace("S,", "S, test: { file: a, name: b },"), "unknown-key never"],
  [never("{ message: end }", "pairing"), "name-clash pairing"],
  [never("{}"), "missing-key after"],
  [never("{ message: end, response: start }"), "unknown-key response"],
  [never("{ message: begn }"), "unknown-message begn begin"],
  [never("[{ message: end }, { message: [end, itm] }]"), "unknown-message itm item"],
  [never("{ message: begun }"), "unknown-message begun begin"],
  [never("{ message: commence }"), "unknown-message commence begin"],
  [never("{ response: end }"), "unknown-message end"],
  [keyed("{ message: begin, key: [params.trn] }"), "unknown-field params.trn params.turn"],
  [keyed("{ message: begin, key: turn }"), "unknown-field turn params.turn"],
  [keyed("{ message: begin, key: id }"), "unknown-field id"],
  [keyed("{ message: [begin, item], key: params.item.id }"), "unknown-field params.item.id"],
  [keyed("{ response: start, key: result.tern }"), "unknown-field result.tern result.turn"],
  [
    keyed("{ message: item, where: { params.item.type: note }, key: params.item.code }"),
    "unknown-field params.item.code",
  ],
  [keyed("{ message: item, key: [params.turn, params.item.id] }"), "invalid-value params.turn"],
  [never("{ message: item, where: { params.item.typ: note } }"), "unknown-field params.item.typ params.item.type"],
  [never("{ message: item, where: { params.item.type: [run, nite] } }"), "invalid-value nite note"],
  [never("{ message: item, where: { params.item.code: x } }"), "invalid-value x"],
  [never("{ message: item, where: { params.turn: 1 } }"), "invalid-value 1"],
  [never("{ message: end, where: { params.constructor: x } }"), "unknown-field params.constructor"],
  [reconcile("{ message: item, text: params.item.code }"), "invalid-value params.item.code"],
  [reconcile("{ message: item }"), "missing-key final"],
  [lifecycle("p", "end", "params.turn", "p"), "invalid-value p"],
  [keyed("{ message: item, key: params.item.code }")],
  [keyed("{ message: end, key: params.extra.any.depth }")],
  [keyed("{ message: end, key: params.env.HOME }")],
  [keyed("{ response: start, where: { error.code: -1, params.text: x }, key: id }")],
  [never("{ message: item, where: { params.item: null } }")],
  [reconcile("{ message: item, text: params.item.text }")],
])("%s", (promise, ...want) => expect(marked(withPromises(promise))).toEqual(want));

describe("within", () => {
  const turns = lifecycle("turns", "begin", "params.turn");
  const items = (key, within = "turns") => lifecycle("items", "item", key, within);
  test.each([
    ["a prefix", [turns, items("params.turn, params.item.id")], []],
    ["misspelt", [turns, items("params.turn", "turn")], ["unknown-promise turn turns"]],
    ["the outer key's path at another position", [turns, items("params.item.id, params.turn")], []],
    ["too short", [turns, items("")], ["invalid-value turns"]],
    ["no lifecycle", [never("{ message: end }", "turns"), items("params.turn")], ["invalid-value turns"]],
    ["unreadable", ["turns: { says: S }", items("params.turn")], ["witness-missing turns"]],
    [
      "circular",
      [lifecycle("turns", "begin", "params.turn", "items"), items("params.turn")],
      ["invalid-value items", "invalid-value turns"],
    ],
  ])("%s", (_, promises, want) => expect(marked(withPromises(...promises))).toEqual(want));
});

test("metrics are held to the same rules, and one fault hides no other", () => {
  const metric = "m: { from: { message: begn }, to: { message: end, key: params.trn } }";
  expect(marked(`${withPromises("p: { says: S }")}metrics:\n  ${metric}`).toSorted()).toEqual([
    "invalid-value params.trn",
    "unknown-field params.trn params.turn",
    "unknown-message begn begin",
    "witness-missing p",
  ]);
});

test("the reference lists promises and metrics, and can leave out what is experimental", () => {
  const program = compileProgram(`${withPromises(
    never("{ message: [begin, teleport] }", "trimmed"),
    never("{ message: item, where: { params.item.type: [note, hologram] } }", "narrowed"),
    never("{ message: item, where: { params.item.type: hologram } }", "by-variant"),
    keyed("{ message: item, key: params.aura }"),
    lifecycle("teleports", "teleport", "params.turn"),
    lifecycle("inner", "item", "params.turn", "teleports"),
    "tested: { says: <b>Bold</b>, test: { file: a.test.ts, name: works } }",
  )}metrics:
  length: { from: { response: start }, to: { message: end } }
  trip: { from: { message: teleport }, to: { message: end } }`);
  const reference = renderReference(program);
  expect(reference).toContain('where `params.item.type` is `"note"` or `"hologram"`');
  expect(reference).toContain("Checked by the test `works` in `a.test.ts`.");
  expect(reference).toContain("| `length` | the response to [`start`]");
  expect(reference).not.toContain("<b>");

  const stable = withoutExperimental(program);
  expect([...stable.promises.keys(), ...stable.metrics.keys()]).toEqual([
    "trimmed",
    "narrowed",
    "inner",
    "tested",
    "length",
  ]);
  expect(renderReference(stable)).not.toMatch(/teleport|hologram|aura/);
  expect(renderReference(program)).toBe(reference);
});

test("impact names the promises that cover an event, a message or a member of a union", () => {
  const program = compileProgram(
    withPromises(
      lifecycle("turns", "begin", "params.turn"),
      lifecycle("items", "item", "params.item.id"),
      never("{ message: item, where: { params.item.type: run } }", "runs"),
    ),
  );
  const covering = (union, name, group) =>
    findCoveringPromises([{ union, name, program, message: program.messages[group]?.get(name) }]).map((p) => p.name);
  expect(covering("EventMsg", "begun", "events")).toEqual(["turns"]);
  expect(covering("ServerNotification", "teleport", "serverNotifications")).toEqual([]);
  expect(covering("Item", "run")).toEqual(["items", "runs"]);
  expect(covering("Item", "note")).toEqual(["items"]);
});

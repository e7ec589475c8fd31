import { expect, test } from "vitest";
import { filterMessages } from "../../src/importers/filter-messages.js";

const definition = {
  format: 1 as const,
  name: "small",
  wire: { envelope: { "trace?": "Trace" } },
  types: {
    Trace: "string",
    Thread: { fields: { turns: "Turn[] | null", "parent?": "Thread" } },
    Turn: { tag: "kind", variants: { said: { text: { $ref: "#/types/a%20b" } } } },
    "a b": "string",
    Model: { enum: ["Thread"], description: "Turn" },
  },
  serverNotifications: { "thread/name/updated": { params: { name: "string" } } },
  clientRequests: { initialize: {}, "thread/start": { result: "Thread" }, "model/list": { "params?": "Model" } },
};

function getFilteredNames(...patterns) {
  const { types, serverNotifications, clientRequests } = filterMessages(definition, patterns);
  return [serverNotifications, clientRequests, types].flatMap((entries) => Object.keys(entries ?? {})).join(", ");
}

test.each([
  [["thread/*"], "thread/name/updated, thread/start, Trace, Thread, Turn, a b"],
  [["initialize, model/list"], "initialize, model/list, Trace, Model"],
  [["initialize", "*/list"], "initialize, model/list, Trace, Model"],
  [["thread/**", "!*start"], "thread/name/updated, Trace"],
  [["!*/*"], "initialize, Trace"],
])("--only %j keeps its messages and the types they reach", (patterns, expected) => {
  expect(getFilteredNames(...patterns)).toBe(expected);
});

test.each([
  ["thred/*", 'Did you mean "thread/*"?'],
  ["initialize,thread", '"thread" matches no message'],
  [" , ", "needs a pattern"],
  ["initialize,!init*", "excludes every message"],
])("--only %j is rejected", (pattern, expectedText) => {
  expect(() => getFilteredNames(pattern)).toThrow(expectedText);
});

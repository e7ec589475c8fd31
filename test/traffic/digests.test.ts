import { expect, test } from "vitest";
import { compileProgram } from "../support/definition.js";
import { recordEntries } from "../support/recording.js";
import { fromClient, fromServer } from "../support/verifier.js";

const definition = `
  wire: { jsonrpc: false }
  types:
    Pin: { type: string, minLength: 4, secret: true }
    Unused: string
  clientRequests:
    unlock: { params: { pin: Pin }, result: { pin: Pin } }
  serverNotifications:
    part: { params: { text: string } }
  promises:
    text:
      says: The parts equal the result.
      reconcile: { delta: { message: part, text: params.text }, final: { response: unlock, text: result.pin } }
`;

/** Returns the digests that `record` stores for a call, for its result and for a `reconcile` promise. */
function recordDigests(text) {
  const trace = [
    fromClient({ id: 1, method: "unlock", params: { pin: "1234" } }),
    fromServer({ method: "part", params: { text: "5678" } }),
    fromServer({ id: 1, result: { pin: "5678" } }),
  ];
  return recordEntries(trace, compileProgram(text)).flatMap(({ checks = {} }) => Object.keys(checks));
}

// Users' traces hold these digests. If they change, `verify` can no longer check the masked values in those traces.
test("the digests in a trace are the same in every release", () => {
  expect(recordDigests(definition)).toEqual(["72a5d440687e7012", "85bcd8f7f85a528f", "a2f65c6a796ad045"]);
});

test.each([
  ["a description", "minLength: 4", "minLength: 4, description: A PIN.", [false, false, false]],
  ["an unused type", "Unused: string", "Unused: integer", [false, false, false]],
  ["a referenced type", "minLength: 4", "minLength: 3", [true, true, false]],
  ["the params", "params: { pin: Pin }", "params: { pin: Pin, user: string }", [true, false, false]],
  ["the result", "result: { pin: Pin }", "result: { pin: Pin, user: string }", [false, true, false]],
  ["the envelope", "jsonrpc: false", "jsonrpc: false, envelope: { user: string }", [true, false, false]],
  ["the version member", "jsonrpc: false", "jsonrpc: true", [true, false, false]],
  ["a selector", "message: part,", "message: part, where: { method: part },", [false, false, true]],
])("a change to %s changes only the digests that depend on it", (_, oldText, newText, expected) => {
  const oldDigests = recordDigests(definition);
  const newDigests = recordDigests(definition.replace(oldText, newText));
  expect(newDigests.map((digest, index) => digest !== oldDigests[index])).toEqual(expected);
});

import { expect, test } from "vitest";
import { compileProgram } from "../support/definition.js";

const { graph, messages } = compileProgram(`
  types:
    Turn: { fields: { id: string, status?: { enum: [done] } } }
    Item: { tag: type, variants: { text: { text: string } } }
  clientRequests:
    start: { params: { turn: Turn } }
`);
const turn = graph.getDeclaration("Turn").target;
const request = messages.clientRequests.get("start");

test.each([
  ["a declared type", turn, "types.Turn"],
  ["a field", turn.fields.get("id"), "types.Turn.fields.id"],
  ["the type of an optional field", turn.fields.get("status").type.target, "types.Turn.fields.status?"],
  ["a variant", graph.getDeclaration("Item").target.members[0], "types.Item.variants.text"],
  ["an operation", request, "clientRequests.start"],
  ["a parameter", request.input.target.fields.get("turn"), "clientRequests.start.params.turn"],
])("%s has its file and path", (_, { source }, path) => {
  expect([source.file, source.path.join(".")]).toEqual(["protocol.yaml", path]);
});

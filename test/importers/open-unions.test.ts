import { expect, test } from "vitest";
import { openClientUnions } from "../../src/importers/open-unions.js";
import { registerOpenPropertyTest } from "./open-unions-property.js";

const colour = { enum: ["red", "blue"] };
const applyOpen = (parts) => JSON.parse(JSON.stringify(openClientUnions({ format: 1, name: "small", ...parts })));

test("types that a client reads are opened, and those that only a server reads are not", () => {
  const exchange = { params: { colour }, result: { colour } };
  const { types, clientRequests, serverRequests } = applyOpen({
    types: { Read: colour, Sent: colour, Item: { tag: "kind", variants: { a: { reads: "Read[]" } } } },
    serverNotifications: { shown: { params: "Item" } },
    clientNotifications: { told: { params: { sent: "Sent" } } },
    clientRequests: { ask: exchange },
    serverRequests: { ask: exchange },
  });
  const open = { colour: { ...colour, open: true } };
  expect([types.Item.open, types.Read.open, types.Sent.open]).toEqual([true, true, undefined]);
  expect(clientRequests.ask).toEqual({ params: { colour }, result: open });
  expect(serverRequests.ask).toEqual({ params: open, result: { colour } });
});

test.each([
  ["a type that may be null", "string | null"],
  ["true or false", { enum: [true, false] }],
  ["a condition", { type: "string", not: colour }],
])("%s is not opened", (_, A) => {
  expect(applyOpen({ types: { A } }).types.A).toEqual(A);
});

test("a union of enums is opened once, around them all", () => {
  const A = { oneOf: [colour, { enum: ["green"] }] };
  expect(applyOpen({ types: { A } }).types.A).toEqual({ ...A, open: true });
});

test("a union is opened around its variants, and not around the forms of one", () => {
  const forms = { anyOf: [{ fields: { url: "string" } }, { fields: { id: "string" } }] };
  const Item = { tag: "kind", variants: { inline: forms, named: "Forms", bare: {} } };
  expect(applyOpen({ types: { Item, Forms: forms } }).types).toEqual({ Item: { ...Item, open: true }, Forms: forms });
});

test("an enum that is a tag stays closed, and another with the same values does not", () => {
  const Item = { oneOf: [{ fields: { kind: "Tag" } }, { fields: { kind: { const: "green" } } }] };
  const { types } = applyOpen({ types: { Tag: colour, Source: colour, Item } });
  expect([types.Tag.open, types.Source.open]).toEqual([undefined, true]);
});

registerOpenPropertyTest(30, 5);

import { expect, test } from "vitest";
import { createDocuments, importValues, createObject, importProgram, isValidAs, createRef, string } from "./support.js";

const integer = { type: "integer" };
const mapping = { cat: "#/definitions/Cat", dog: "#/definitions/Dog" };

/** A union of Cat and Dog, each of which declares its optional `kind` with the given schema. */
function createSchema(catTag, dogTag, discriminator = {}, keywords = {}) {
  const createType = (kind, field) =>
    createObject({ ...(kind && { kind }), [field]: integer }, { required: [field], ...keywords });
  return {
    title: "Pet",
    oneOf: [createRef("Cat"), createRef("Dog")],
    discriminator: { propertyName: "kind", ...discriminator },
    definitions: { Cat: createType(catTag, "lives"), Dog: createType(dogTag, "tricks") },
  };
}

function getValidValues(schema, values) {
  const { graph } = importProgram(createDocuments(schema));
  return values.filter((value) => isValidAs(graph.getDeclaration("Pet"), value));
}

const sharedEnum = { enum: ["cat", "dog"] };

test.each([
  ["constants with defaults", createSchema({ const: "cat", default: "cat" }, { const: "dog", default: "dog" })],
  ["defaults alone", createSchema({ ...string, default: "cat" }, { ...string, default: "dog" })],
  ["mapping alone", createSchema(undefined, undefined, { mapping })],
  ["mapping, for closed types", createSchema(undefined, undefined, { mapping }, { additionalProperties: false })],
  ["mapping, for a shared enum", createSchema(sharedEnum, sharedEnum, { mapping })],
  ["mapping, by name", createSchema(string, string, { mapping: { cat: "Cat", dog: "#/components/schemas/Dog" } })],
])("a discriminator takes its tags from %s", (_, schema) => {
  expect(importValues(schema).definition.types.Pet).toEqual({ tag: "kind", variants: { cat: "Cat", dog: "Dog" } });
  const valid = [
    { kind: "cat", lives: 9 },
    { kind: "dog", tricks: 1 },
  ];
  const invalid = [{ kind: "dog", lives: 9 }, { kind: "Cat", lives: 9 }, { lives: 9 }];
  expect(getValidValues(schema, [...valid, ...invalid])).toEqual(valid);
});

test("a member that mapping omits has its type's name as its tag", () => {
  const schema = createSchema(string, string, { mapping: { cat: mapping.cat, lion: mapping.cat } });
  expect(importValues(schema).definition.types.Pet.variants).toEqual({ cat: "Cat", lion: "Cat", Dog: "Dog" });
});

test("a numeric tag stays a number, although the keys of mapping are strings", () => {
  const schema = createSchema({ const: 1 }, { const: 2 }, { mapping: { 1: mapping.cat, 2: mapping.dog } });
  const values = [{ kind: 1, lives: 9 }, { kind: "1", lives: 9 }, { lives: 9 }];
  expect(getValidValues(schema, values)).toEqual([values[0]]);
});

test("a member may be a union with a discriminator of its own", () => {
  const schema = createSchema({ const: "cat" }, { const: "dog" });
  const createCat = (color) => createObject({ kind: { const: "cat" }, color: { const: color } }, { required: [] });
  Object.assign(schema.definitions, { Black: createCat("black"), White: createCat("white") });
  schema.oneOf[0] = { oneOf: [createRef("Black"), createRef("White")], discriminator: { propertyName: "color" } };
  const values = [{ kind: "cat", color: "white" }, { kind: "cat" }, { color: "white" }];
  expect(getValidValues(schema, values)).toEqual([values[0]]);
});

test("members without distinct tag values stay a plain union", () => {
  const schema = createSchema(sharedEnum, sharedEnum);
  expect(importValues(schema).definition.types.Pet.oneOf).toEqual(["Cat", "Dog"]);
});

test("not: {} adds nothing to a union", () => {
  const schema = createObject({ label: { anyOf: [{ not: {} }, string] } });
  expect(importValues(schema).definition.types.Root).toEqual({ fields: { label: "string" } });
});

test.each(["bigint", "lenient", "secret"])("a source's own keyword %s has no effect", (keyword) => {
  const { fields } = importValues(createObject({ count: { ...integer, [keyword]: true } })).definition.types.Root;
  expect(fields.count).toEqual({ type: "integer", [`x-${keyword}`]: true });
});

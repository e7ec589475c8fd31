import { createReferenceSchema } from "../../src/json-schema/schema.js";

/** There are few names, so that an edit often collides with an existing field or value. */
export const fieldNames = ["a", "b", "c", "d", "e"];
export const scalarTypes = ["string", "integer", "number", "boolean"];
export const patterns = ["^[a-c]+$", "^a", "^\\d{2}$"];

/** Returns an object schema. By default every property is required. */
export const createObjectSchema = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
});

/** Returns a variant of an externally tagged union. */
export const createKeyedVariant = (name, body) => ({
  ...createObjectSchema({ [name]: body }),
  additionalProperties: false,
});

/** Returns a variant whose property `tag` is `name`. */
export const createTaggedVariant = (tag, name, { properties, required }) =>
  createObjectSchema({ ...properties, [tag]: { const: name } }, [tag, ...required]);

/** Returns generators of the schemas that are typical of protocols. They may refer to `typeNames`. */
export function createSchemaFactory({ roll, pick, some }, typeNames: string[] = []) {
  const pickOpenKeyword = () => roll(3) === 0 && { open: true };
  const leafFactories = [
    () => ({ type: pick(scalarTypes) }),
    () => ({ type: [pick(scalarTypes), "null"] }),
    () => ({ type: "string", ...pick([{ minLength: 1 }, { maxLength: 3 }, { pattern: pick(patterns) }]) }),
    () => ({ type: pick(["integer", "number"]), [pick(["minimum", "maximum", "exclusiveMinimum"])]: roll(4) }),
    () => ({ enum: some(fieldNames), ...pickOpenKeyword() }),
    () => pick([{}, { const: pick(fieldNames) }, { type: "integer", enum: some([0, 1, 2]) }]),
    ...typeNames.map((name) => () => createReferenceSchema(name)),
  ];
  const createObject = (depth, keys = some(fieldNames)) =>
    createObjectSchema(
      Object.fromEntries(keys.map((key) => [key, createSchema(depth - 1)])),
      keys.filter(() => roll(2)),
    );
  const compositeFactories = [
    createObject,
    createObject,
    (depth) => ({ ...createObject(depth), additionalProperties: false }),
    (depth) => ({ type: "object", additionalProperties: createSchema(depth - 1) }),
    (depth) => ({ type: "array", items: createSchema(depth - 1) }),
    (depth) => ({ type: "array", prefixItems: [createSchema(0), createSchema(depth - 1)], minItems: 2, maxItems: 2 }),
    (depth) => ({
      oneOf: some(fieldNames, 2).map((name) => createTaggedVariant("type", name, createObject(depth))),
      ...pickOpenKeyword(),
    }),
    (depth) => ({
      oneOf: [{ enum: ["none"] }, ...some(fieldNames).map((name) => createKeyedVariant(name, createSchema(depth - 1)))],
      ...pickOpenKeyword(),
    }),
    (depth) => ({ anyOf: [createSchema(depth - 1), pick([{ type: "null" }, createSchema(0)])] }),
    (depth) => ({ allOf: [createObject(depth, ["a", "b"]), createObject(depth, [pick(fieldNames)])] }),
  ];
  const createSchema = (depth) =>
    depth <= 0 || roll(4) === 0 ? pick(leafFactories)() : pick(compositeFactories)(depth);
  return { createSchema, createObject };
}

/** Returns the type `Root`, two types that it may use, and a recursive type. */
export function createRandomTypes(random) {
  const Tree = createSchemaFactory(random).createObject(1);
  Tree.properties.next = random.pick([
    createReferenceSchema("Tree"),
    { type: "array", items: createReferenceSchema("Tree") },
  ]);
  return {
    Root: createSchemaFactory(random, ["Tree", "Inner", "Outer"]).createObject(2),
    Outer: createSchemaFactory(random, ["Inner", "Tree"]).createSchema(2),
    Inner: createSchemaFactory(random).createSchema(1),
    Tree,
  };
}

import { mapValues } from "../../src/json-schema/json.js";
import { mapChildren, parseReferenceName, createReferenceSchema } from "../../src/json-schema/schema.js";
import {
  createKeyedVariant,
  fieldNames,
  patterns,
  scalarTypes,
  createSchemaFactory,
  createTaggedVariant,
} from "./soundness-schemas.js";

const hasType = (schema, ...types) => !schema.enum && [schema.type].flat().some((type) => types.includes(type));
const getFieldNames = (schema) => Object.keys(schema.properties ?? {});
const getUnionKeyword = (schema) => (schema.oneOf ? "oneOf" : "anyOf");
const omitKey = (schema, key) => Object.fromEntries(Object.entries(schema).filter(([other]) => other !== key));
const toggleKeyword = (schema, key, value) => (key in schema ? omitKey(schema, key) : { ...schema, [key]: value });
const makeOptional = (schema, name) => ({
  ...schema,
  required: (schema.required ?? []).filter((other) => other !== name),
});
const addMember = (schema, member) => ({
  ...schema,
  [getUnionKeyword(schema)]: [...schema[getUnionKeyword(schema)], member],
});
const getUnusedNames = (usedNames) => fieldNames.filter((name) => !usedNames.includes(name));
const isExternallyTagged = ({ oneOf }) => oneOf?.some((member) => member.additionalProperties === false);
const findTag = ({ oneOf }) =>
  getFieldNames(oneOf?.[0] ?? {}).find((key) =>
    oneOf.every((member) => member.required?.includes(key) && member.properties?.[key]?.const !== undefined),
  );

/**
 * Returns the edits that change the wire format, and those that change only the wording. Each returns the replacement
 * for a schema, or a falsy value if it does not apply.
 */
export function createEdits(random) {
  const { roll, pick, shuffle } = random;
  const factory = createSchemaFactory(random);
  const editRandomItem = (list, edit) => list.length > 0 && edit(pick(list));
  const addField = (schema, isRequired) =>
    schema.properties &&
    editRandomItem(getUnusedNames(getFieldNames(schema)), (name) => ({
      ...schema,
      properties: { ...schema.properties, [name]: factory.createSchema(1) },
      required: [...new Set([...(schema.required ?? []), ...(isRequired ? [name] : [])])],
    }));
  const changeBound = (schema, keywords) =>
    editRandomItem(keywords, (keyword) =>
      roll(3) ? { ...schema, [keyword]: roll(5) } : toggleKeyword(schema, keyword, 2),
    );

  const wire = {
    "optional field added": (schema) => addField(schema, false),
    "required field added": (schema) => addField(schema, true),
    "field removed": (schema) =>
      editRandomItem(getFieldNames(schema), (name) => ({
        ...makeOptional(schema, name),
        properties: omitKey(schema.properties, name),
      })),
    "field made optional": (schema) => editRandomItem(schema.required ?? [], (name) => makeOptional(schema, name)),
    "field made required": (schema) =>
      editRandomItem(
        getFieldNames(schema).filter((name) => !schema.required?.includes(name)),
        (name) => ({ ...schema, required: [...(schema.required ?? []), name] }),
      ),
    "null allowed": (schema) => ({ anyOf: [schema, { type: "null" }] }),
    "null rejected": (schema) =>
      Array.isArray(schema.type) && editRandomItem(schema.type, (type) => type !== "null" && { ...schema, type }),
    "type changed": (schema) => hasType(schema, ...scalarTypes) && { ...schema, type: pick(scalarTypes) },
    "schema replaced": () => factory.createSchema(1),
    "number bound": (schema) =>
      hasType(schema, "integer", "number") &&
      changeBound(schema, ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]),
    "multiple changed": (schema) => hasType(schema, "integer", "number") && { ...schema, multipleOf: 1 + roll(3) },
    "length bound": (schema) => hasType(schema, "string") && changeBound(schema, ["minLength", "maxLength"]),
    "pattern changed": (schema) =>
      hasType(schema, "string") &&
      (roll(2) ? { ...schema, pattern: pick(patterns) } : toggleKeyword(schema, "pattern", "^a")),
    "value added": (schema) =>
      schema.enum &&
      editRandomItem(getUnusedNames(schema.enum), (name) => ({
        ...omitKey(schema, "type"),
        enum: [...schema.enum, name],
      })),
    "value removed": (schema) => schema.enum?.length > 1 && { ...schema, enum: shuffle(schema.enum).slice(1) },
    "opened or closed": (schema) =>
      (schema.enum || findTag(schema) || isExternallyTagged(schema)) && toggleKeyword(schema, "open", true),
    "variant added": (schema) =>
      findTag(schema) && addMember(schema, createTaggedVariant(findTag(schema), "added", factory.createObject(1))),
    "keyed variant added": (schema) =>
      isExternallyTagged(schema) && addMember(schema, createKeyedVariant("added", factory.createSchema(1))),
    "member added": (schema) =>
      schema[getUnionKeyword(schema)] && !schema.open && !schema.tag && addMember(schema, factory.createSchema(1)),
    "member removed": (schema) =>
      schema[getUnionKeyword(schema)]?.length > 1 && {
        ...schema,
        [getUnionKeyword(schema)]: shuffle(schema[getUnionKeyword(schema)]).slice(1),
      },
    "made exclusive": (schema) => schema.anyOf && !schema.oneOf && { ...omitKey(schema, "anyOf"), oneOf: schema.anyOf },
    "constant changed": (schema) => typeof schema.const === "string" && { ...schema, const: "changed" },
    "tag changed": (schema) => {
      const tag = findTag(schema)!;
      const changeTag = (member) => {
        const rest = { ...makeOptional(member, tag), properties: omitKey(member.properties, tag) };
        return createTaggedVariant("sort", member.properties[tag].const, rest);
      };
      return tag && { ...omitKey(schema, "tag"), oneOf: schema.oneOf.map(changeTag) };
    },
    "made an array": (schema) => ({ type: "array", items: schema }),
    "array bound": (schema) => hasType(schema, "array") && changeBound(schema, ["minItems", "maxItems"]),
    "items unique": (schema) => hasType(schema, "array") && toggleKeyword(schema, "uniqueItems", true),
    "tuple changed": (schema) =>
      hasType(schema, "array") && {
        ...schema,
        prefixItems: [...(schema.prefixItems ?? []).slice(roll(2)), factory.createSchema(0)],
      },
    "map changed": (schema) =>
      hasType(schema, "object") && { ...schema, additionalProperties: factory.createSchema(0) },
    "object closed or opened": (schema) =>
      hasType(schema, "object") && toggleKeyword(schema, "additionalProperties", false),
    "allOf added": (schema) => schema.properties && { allOf: [schema, factory.createObject(1)] },
    "not added": (schema) => ({ allOf: [schema], not: pick([{ const: "a" }, { type: "null" }, { required: ["a"] }]) }),
    "recursion added": (schema, { owner }) =>
      schema.properties && { ...schema, properties: { ...schema.properties, again: createReferenceSchema(owner) } },
  };

  const wording = {
    "type renamed": (schema, { owner, rename }) => {
      if (owner === "Root") return undefined;
      rename(owner);
      return { ...schema };
    },
    "type inlined": (schema, { types }) =>
      schema.$ref && Object.keys(schema).length === 1 && structuredClone(types[parseReferenceName(schema.$ref)]),
    "type extracted": (schema, { declare }) => declare("Extracted", schema),
    "fields reordered": (schema) =>
      getFieldNames(schema).length > 1 && {
        ...schema,
        properties: Object.fromEntries(Object.entries(schema.properties).toReversed()),
      },
    "members reordered": (schema) =>
      editRandomItem(
        ["enum", "oneOf", "anyOf", "allOf", "required"].filter((keyword) => schema[keyword]?.length > 1),
        (keyword) => ({ ...schema, [keyword]: schema[keyword].toReversed() }),
      ),
    reworded: (schema) => ({ ...schema, description: "Said in other words." }),
  };
  return { wire, wording };
}

/** Applies `edit` to one schema of a copy of `types`. Returns the copy and its edited schema, if the edit applies. */
export function applyEdit(types, { owner, schema }, edit) {
  const addedTypes = {};
  let renamedType;
  function declare(name, body) {
    addedTypes[name] = structuredClone(body);
    return createReferenceSchema(name);
  }
  const replacement = edit(schema, { types, owner, declare, rename: (name) => (renamedType = name) });
  if (!replacement || replacement === true) return undefined;

  let isReplaced = false;
  let editedSchema;
  function copySchema(node) {
    if (typeof node === "boolean") return node;
    // The replacement may contain `schema` itself, which is then copied unchanged.
    const isTarget = node === schema && !isReplaced;
    isReplaced ||= isTarget;
    const copy = mapChildren(isTarget ? replacement : node, copySchema);
    if (renamedType && copy.$ref === createReferenceSchema(renamedType).$ref) {
      Object.assign(copy, createReferenceSchema("Renamed"));
    }
    if (isTarget) editedSchema = copy;
    return copy;
  }
  const copies = Object.entries({ ...mapValues(types, copySchema), ...addedTypes });
  const renamedCopies = copies.map(([name, type]) => [name === renamedType ? "Renamed" : name, type]);
  return { types: Object.fromEntries(renamedCopies), editedSchema };
}

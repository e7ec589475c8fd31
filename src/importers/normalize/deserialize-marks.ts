import type { SchemaObject } from "../../json-schema/schema.js";

const defaultOnError = "x-deserialize-default-on-error";
const defaultOnNull = "x-deserialize-default-on-null";
const skipInvalidItems = "x-deserialize-skip-invalid-items";

/**
 * Replaces ACP's `x-deserialize-…` marks on the fields of `schema` with keywords that decoders act on. It edits in
 * place, since the normalizer holds these objects until their references are resolved.
 */
export function applyDeserializeMarks({ properties = {}, required = [] }: SchemaObject): void {
  for (const [name, field] of Object.entries(properties)) {
    if (typeof field === "boolean") continue;
    if (field[defaultOnError] === true || field[defaultOnNull] === true) makeLenient(field, required.includes(name));
    if (field[skipInvalidItems] === true) makeItemsLenient(field);
  }
}

function makeLenient(field: SchemaObject, isRequired: boolean): void {
  field.lenient = field[defaultOnError] === true || "nullOnly";
  delete field[defaultOnError];
  delete field[defaultOnNull];
  if (!isRequired || field.default !== undefined) return;
  // A required field must be present, and an invalid value is read as the empty value of its type.
  const types = [field.type].flat();
  if (types.includes("null")) field.default = null;
  else if (types.includes("array")) field.default = [];
  else if (types.includes("string")) field.default = "";
  else if (types.includes("boolean")) field.default = false;
  else if (types.includes("integer") || types.includes("number")) field.default = 0;
  else if (types.includes("object")) field.default = {};
}

function makeItemsLenient(field: SchemaObject): void {
  if (typeof field.items !== "object") return;
  delete field[skipInvalidItems];
  field.items.lenient = true;
  // The official SDKs accept the array however few elements remain.
  delete field.minItems;
}

import type { TypeReference } from "../../ir/type-reference.js";
import { getJsonType, isRecord, type Json, type JsonObject, mapValues } from "../../json-schema/json.js";
import { isAnnotation, type SchemaObject } from "../../json-schema/schema.js";
import { expandTypes, getFieldTypes, getItemTypes, getOwnKeywords } from "../../projections/value-schemas.js";
import { getPlaceholder, hasMask } from "../masking/masks.js";

type ValuePath = readonly (string | number)[];

/** A value or key with a mask in it. */
export interface MaskedValue {
  path: ValuePath;
  text: string;
  /** The expanded types that may describe it. */
  types: readonly TypeReference[];
  /** Its types constrain more than its JSON type, which is all that a mask shows. */
  isConstrained: boolean;
}

/** Finds the masked values and keys in `root`, whose type is `rootType`. */
export function findMaskedValues(rootType: TypeReference, root: Json): MaskedValue[] {
  const maskedValues: MaskedValue[] = [];

  /** `ancestors` holds the keywords of the enclosing values that compare their contents. */
  function visit(value: Json, path: ValuePath, declaredTypes: TypeReference[], ancestors: SchemaObject[]): void {
    const types = expandTypes(declaredTypes, value);
    const keywordSets = types.map(getOwnKeywords);
    if (hasMask(value)) {
      const placeholder = getPlaceholder(value);
      const isConstrained =
        keywordSets.some((keywords) => isConstraining(keywords, placeholder)) ||
        ancestors.some((keywords) => placeholder !== value || hasValueComparison(keywords));
      maskedValues.push({ path, text: value, types, isConstrained });
    }
    if (typeof value !== "object" || value === null) return;

    const comparing = keywordSets.filter((keywords) => keywords.uniqueItems || hasValueComparison(keywords));
    const childAncestors = [...ancestors, ...comparing];
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (hasMask(key)) {
        const isConstrained = keywordSets.some(hasKeyConstraint);
        maskedValues.push({ path: [...path, key], text: key, types: [], isConstrained });
      }
      if (typeof child !== "object" && !hasMask(child)) continue;
      const childTypes = typeof key === "number" ? getItemTypes(types, key) : getFieldTypes(types, key);
      visit(child, [...path, key], childTypes, childAncestors);
    }
  }

  visit(root, [], [rootType], []);
  return maskedValues;
}

const hasValueComparison = (keywords: SchemaObject): boolean =>
  "enum" in keywords || "const" in keywords || "not" in keywords;

const hasKeyConstraint = (keywords: SchemaObject): boolean =>
  "propertyNames" in keywords || "patternProperties" in keywords;

/** `expandTypes` lists the subschemas of these keywords separately. */
const structuralKeywords = new Set(["type", "$ref", "allOf", "anyOf", "oneOf", "if", "then", "else", "tag", "open"]);

/** Whether `keywords` can reject a value that has the JSON type of `placeholder`, for another reason than its type. */
function isConstraining(keywords: SchemaObject, placeholder: Json): boolean {
  const jsonType = typeof placeholder === "bigint" ? "number" : getJsonType(placeholder);
  const declaredTypes = [keywords.type ?? jsonType].flat().map((name) => (name === "integer" ? "number" : name));
  if (!declaredTypes.includes(jsonType)) return false;
  if (hasValueComparison(keywords)) return true;
  return Object.entries(keywords).some(([keyword, argument]) => {
    if (isAnnotation(keyword) || structuralKeywords.has(keyword)) return false;
    if (keyword === "format") return jsonType === "number";
    const isEmpty = typeof argument === "object" && Object.keys(argument as JsonObject).length === 0;
    return keyword === "uniqueItems" || keyword === "contains" || (argument !== true && !isEmpty);
  });
}

/** Returns a copy of `value` in which each mask is replaced with a value of the type that it names. */
export function insertPlaceholders(value: Json): Json {
  if (Array.isArray(value)) return value.map(insertPlaceholders);
  if (isRecord(value)) return mapValues(value, insertPlaceholders);
  return hasMask(value) ? getPlaceholder(value) : value;
}

import { parseReferenceName, type Schema } from "../json-schema/schema.js";
import { getAlternatives } from "./alternatives.js";
import type { TypeReference } from "./type-reference.js";
import type { Type } from "./types.js";

/** Returns the names of the declared types that `reference` extends, through `$ref` and `allOf`. */
export const getBaseNames = ({ schema }: TypeReference): string[] => collectBaseNames(schema);

function collectBaseNames(schema: Schema): string[] {
  if (typeof schema === "boolean") return [];
  const named = schema.$ref === undefined ? [] : [parseReferenceName(schema.$ref)];
  return [...named, ...(schema.allOf ?? []).flatMap(collectBaseNames)];
}

const structureKeywords = [
  "properties",
  "required",
  "additionalProperties",
  "patternProperties",
  "items",
  "prefixItems",
  "enum",
  "const",
  "anyOf",
  "oneOf",
  "then",
  "else",
  "dependentSchemas",
  "bigint",
];

function changesStructure(schema: Schema): boolean {
  if (typeof schema === "boolean") return false;
  return structureKeywords.some((keyword) => keyword in schema) || (schema.allOf?.some(changesStructure) ?? false);
}

const isTagged = (type: Type): boolean => type.kind === "union" && type.tag !== undefined;

/** Returns the declared type that a typed language can use for `reference`, which adds at most bounds or a `type` to it. */
export function findUsableName(reference: TypeReference): string | undefined {
  const { declarationName } = reference;
  if (declarationName !== undefined) return declarationName;
  const [name, ...otherNames] = getBaseNames(reference);
  if (name === undefined || otherNames.length > 0 || changesStructure(reference.schema)) return undefined;
  const base = reference.graph.getDeclaration(name);
  const hasSameKind =
    reference.target.kind === base.target.kind && isTagged(reference.target) === isTagged(base.target);
  return hasSameKind && getAlternatives(reference).length === getAlternatives(base).length ? name : undefined;
}

// Queries on schemas that are not normalized yet, in which any keyword can have any value.

import type { NodePath } from "../../diagnostics/unresolved-finding.js";
import { getOwn, getValueAt } from "../../json-schema/json.js";
import { formatReferenceSegment } from "../../json-schema/schema.js";
import type { ForeignSchema } from "../imported-protocol.js";
import { parsePointerReference } from "../references/schema-file.js";

/** Creates a `$ref` to the schema at `path`. */
export function createReferenceTo(path: NodePath): ForeignSchema {
  const pointer = path.map((segment) => formatReferenceSegment(String(segment))).join("");
  return { schema: { $ref: `#${pointer}` }, path };
}

/** Follows the chain of `$ref`s from `start` within `root`. Returns `undefined` if it is dangling or cyclic. */
export function followReferences(root: unknown, start: ForeignSchema): ForeignSchema | undefined {
  // The result of `createReferenceTo` has the path of its target, so cycles are detected by identity.
  const visited = new Set<unknown>();
  let current = start;
  while (current.schema !== undefined && !visited.has(current.schema)) {
    const reference = getStringAt(current.schema, "$ref");
    if (reference === undefined) return current;
    visited.add(current.schema);
    const path = parsePointerReference(reference);
    if (!path) return undefined;
    current = { schema: path.reduce((parent, key) => getOwn(Object(parent), key), root), path };
  }
  return undefined;
}

/** Returns the schemas in the lists under `keywords` of a schema. */
export function getBranches({ schema, path }: ForeignSchema, keywords = ["anyOf", "oneOf", "allOf"]): ForeignSchema[] {
  return keywords.flatMap((keyword) => {
    const branches = getValueAt(schema, [keyword]);
    if (!Array.isArray(branches)) return [];
    return branches.map((branch, index) => ({ schema: branch, path: [...path, keyword, index] }));
  });
}

/** Returns the schema of the property `name`, if `parent` itself declares it. */
export function getProperty(parent: ForeignSchema, name: string): ForeignSchema | undefined {
  const schema = getValueAt(parent.schema, ["properties", name]);
  return schema === undefined ? undefined : { schema, path: [...parent.path, "properties", name] };
}

/** Returns the value at `path` in `value`, if it is a string. */
export function getStringAt(value: unknown, ...path: string[]): string | undefined {
  const text = getValueAt(value, path);
  return typeof text === "string" ? text : undefined;
}

/** Returns the only value that `schema` allows for `property`, if it is a string. */
export function getConstantString(schema: unknown, property: string): string | undefined {
  const field = getValueAt(schema, ["properties", property]);
  const values = getValueAt(field, ["enum"]) ?? [getValueAt(field, ["const"])];
  return Array.isArray(values) && values.length === 1 && typeof values[0] === "string" ? values[0] : undefined;
}

/** Whether `schema`, or one of its branches, declares a field at the nested path `names`. */
export function hasField(root: unknown, schema: ForeignSchema | undefined, ...names: string[]): boolean {
  const [name, ...innerNames] = names;
  const target = schema && followReferences(root, schema);
  if (!target || name === undefined) return target !== undefined;
  const branches = getBranches(target).flatMap((branch) => followReferences(root, branch) ?? []);
  const fields = [target, ...branches].flatMap((parent) => getProperty(parent, name) ?? []);
  return fields.some((field) => innerNames.length === 0 || hasField(root, field, ...innerNames));
}

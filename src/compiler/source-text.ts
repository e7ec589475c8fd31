import type { NodePath } from "../diagnostics/unresolved-finding.js";
import type { Json } from "../json-schema/json.js";
import type { SchemaObject } from "../json-schema/schema.js";
import type { SourceDocument } from "../source/document.js";

/** Returns the source text of the scalar at `path`, if it is known. The first call parses the file again. */
export type GetSourceText = (path: NodePath) => string | undefined;

/**
 * YAML parses `enum: [1.9, 1.10]` as 1.9 and 1.1. This replaces such numbers by their source text when `type` is
 * `string`, or when there is no `type` and one of them would be written differently.
 */
export function restoreEnumText(schema: SchemaObject, path: NodePath, getSourceText: GetSourceText): void {
  const values = schema.enum;
  if (!values?.some((value) => typeof value === "number")) return;
  const types = schema.type === undefined ? undefined : [schema.type].flat();
  if (types && (!types.includes("string") || types.includes("number") || types.includes("integer"))) return;

  const getText = (value: Json, ...keys: NodePath) =>
    typeof value === "number" ? (getSourceText([...path, ...keys]) ?? value) : value;
  const texts = values.map((value, index) => getText(value, "enum", index));
  if (!types && texts.every((text, index) => String(text) === String(values[index]))) return;
  schema.enum = texts;
  if (schema.default !== undefined) schema.default = getText(schema.default, "default");
}

/** JSON quotes every string, so a number in a JSON file is never read as text, except for `version`. */
export const createSourceTextReader =
  (document: SourceDocument): GetSourceText =>
  (path) =>
    document.file.endsWith(".json") && path[0] !== "version" ? undefined : document.getSourceText(path);

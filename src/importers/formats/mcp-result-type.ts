import { formatPointer, getValueAt } from "../../json-schema/json.js";
import type { ForeignSchema, ForeignType } from "../imported-protocol.js";
import { getBranches, followReferences } from "./foreign-schemas.js";

type Keywords = Record<string, unknown>;

/**
 * Gives each type among `results` the `resultType` that the specification's text requires. The schema declares any
 * string, so `InputRequiredResult`, which requires nothing else, would accept every malformed result.
 */
export function applyResultTypeConstraints(
  root: unknown,
  types: ForeignType[],
  results: ForeignSchema[],
): ForeignType[] {
  const resultPointers = new Set<string>();
  const pending = [...results];
  for (const result of pending) {
    const target = followReferences(root, result);
    if (!target || resultPointers.has(formatPointer(target.path))) continue;
    resultPointers.add(formatPointer(target.path));
    pending.push(...getBranches(target, ["anyOf", "oneOf"]));
  }
  return types.map((type) => (resultPointers.has(formatPointer(type.path)) ? constrainResultType(root, type) : type));
}

function constrainResultType(root: unknown, type: ForeignType): ForeignType {
  const field = getValueAt(type.schema, ["properties", "resultType"]) as Keywords | undefined;
  const fieldType = followReferences(root, { schema: field, path: [...type.path, "properties", "resultType"] })?.schema;
  const fixedValue = getValueAt(fieldType, ["const"]);
  if (getValueAt(fieldType, ["type"]) !== "string" || (fixedValue ?? "complete") !== "complete") return type;

  const schema = type.schema as Keywords;
  const isInputRequired = type.name === "InputRequiredResult";
  const constraint = isInputRequired ? { const: "input_required" } : { const: "complete", default: "complete" };
  const properties = { ...(schema["properties"] as Keywords), resultType: { ...field, ...constraint } };
  // A client must read an absent resultType as "complete".
  const required = [schema["required"] ?? []].flat().filter((name) => isInputRequired || name !== "resultType");
  return { ...type, schema: { ...schema, properties, required } };
}

import type { ErrorObject, ValidateFunction } from "ajv";
import { type NodePath, type UnresolvedFinding, createFinding } from "../diagnostics/unresolved-finding.js";
import { formatList, findClosestName } from "../diagnostics/format-text.js";
import { isRecord, parsePointer } from "../json-schema/json.js";

/** Turns the errors that `check` finds in `value`, the node at `base`, into findings. */
export function checkStructure(check: ValidateFunction, value: unknown, base: NodePath): UnresolvedFinding[] {
  if (check(value)) return [];
  return check
    .errors!.filter((error) => error.keyword !== "if")
    .map((error) => toFinding(error, [...base, ...parsePointer(error.instancePath)]));
}

function toFinding(error: ErrorObject, path: NodePath): UnresolvedFinding {
  const { keyword, params, data, parentSchema } = error;
  const subject = path.length === 0 ? "The definition" : `"${path.findLast((step) => !/^\d+$/.test(String(step)))}"`;
  if (keyword === "additionalProperties") {
    const unused = Object.keys(parentSchema!["properties"]).filter((key) => !Object.hasOwn(data as object, key));
    return createUnknownKeyFinding(path, params["additionalProperty"], unused);
  }
  if (keyword === "required") {
    const key = params["missingProperty"] as string;
    const fix = key === "format" ? "Add format: 1." : `Add ${key}. ${parentSchema!["properties"][key].description}`;
    return createFinding("missing-key", { keyOf: [...path, key] }, `${subject} has no "${key}".`, { fix });
  }
  if (keyword === "uniqueItems") {
    const location = [...path, Math.max(params["i"], params["j"])];
    return createFinding("invalid-value", location, `${subject} lists this twice.`, { fix: "Remove one of the two." });
  }
  const allowed = (params["allowedValues"] as unknown[] | undefined)?.map(String);
  if (typeof data === "string" && allowed?.includes(data)) {
    return createFinding("invalid-value", path, `${subject} is a number, not text.`, { fix: "Remove the quotes." });
  }
  const expected = allowed ? formatList(allowed) : describeExpectedValue(error);
  const needsQuotes = keyword === "type" && expected.includes("text") && typeof data !== "object";
  return createFinding(
    "invalid-value",
    path,
    `${subject} cannot ${/^\d+$/.test(String(path.at(-1))) ? "hold" : "be"} ${describeValue(data)}.`,
    {
      fix: `Write ${expected}${needsQuotes ? ", in quotes if need be" : ""}.`,
      nearest: allowed && typeof data === "string" ? findClosestName(data, allowed) : undefined,
    },
  );
}

function createUnknownKeyFinding(path: NodePath, key: string, unused: string[]): UnresolvedFinding {
  const fix = unused.length > 0 ? `Remove it, or use ${formatList(unused, "or", 20)}.` : "Remove it.";
  const options = { fix, nearest: findClosestName(key, unused) };
  return createFinding("unknown-key", { keyOf: [...path, key] }, `"${key}" has no meaning here.`, options);
}

const typeDescriptions: Record<string, string> = {
  string: "text",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a map",
};

function describeExpectedValue({ keyword, params }: ErrorObject): string {
  if (keyword === "type")
    return formatList([params["type"] as string].flat().flatMap((type) => typeDescriptions[type] ?? []));
  if (keyword === "minLength") return "some text";
  if (keyword === "maxProperties") return "only one entry";
  if (keyword === "minItems" || keyword === "minProperties") return "at least one entry";
  return `a number ${params["comparison"]} ${params["limit"]}`;
}

/** Describes `value` for an error message, without printing a whole collection. */
export function describeValue(value: unknown): string {
  if (value === null || value === undefined || value === "") return "empty";
  if (Array.isArray(value)) return value.length > 0 ? "a list" : "an empty list";
  if (isRecord(value)) return Object.keys(value).length > 0 ? "this map" : "an empty map";
  return typeof value === "string" ? `"${value}"` : String(value);
}

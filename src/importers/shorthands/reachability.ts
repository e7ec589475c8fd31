import { parseExpression } from "../../compiler/expression.js";
import { messageGroupKeys } from "../../ir/program.js";
import { getOwn } from "../../json-schema/json.js";
import { parseReferenceName } from "../../json-schema/schema.js";
import { toRawMap, mapSubschemas, type RawMap, type SchemaRole, toLongForm } from "./long-form.js";

/** The keys of a message whose values are bodies. */
export const bodyKeys = ["payload", "params", "params?", "result"];

/** Returns every body in `definition`, which is every schema outside `types`. An absent one gives `undefined`. */
export function getBodies(definition: RawMap): unknown[] {
  const messages = messageGroupKeys.flatMap((group) => Object.values(toRawMap(definition[group])));
  const messageBodies = messages.flatMap((message) => bodyKeys.map((key) => toRawMap(message)[key]));
  return [...messageBodies, definition["context"], toRawMap(definition["wire"])["envelope"]];
}

/** Returns the names of the declared types in `expression`, or none if it is not a valid type expression. */
export function getExpressionNames(expression: unknown): string[] {
  const parsed = typeof expression === "string" && parseExpression(expression);
  return parsed && "names" in parsed ? parsed.names : [];
}

/**
 * Returns `rootNames`, and the names of the `types` that they and `bodies` reach. It reads the raw definition, because
 * the IR omits schemas that have errors, and copies a closed type into a variant without its name.
 */
export function getReachableTypeNames(
  types: RawMap,
  bodies: readonly unknown[],
  rootNames: Iterable<string> = [],
): Set<string> {
  const names = new Set(rootNames);
  function visitSchema(raw: unknown, role: SchemaRole): void {
    if (raw === undefined) return;
    const keywords = toLongForm(raw, role);
    for (const name of [keywords["type"]].flat().flatMap(getExpressionNames)) names.add(name);
    if (typeof keywords["$ref"] === "string") names.add(parseReferenceName(keywords["$ref"]));
    mapSubschemas(keywords, visitSchema);
  }
  for (const body of bodies) visitSchema(body, "body");
  for (const name of names) visitSchema(getOwn(types, name), "schema");
  return names;
}

import { getChildLocation, getKeyLocation } from "../../diagnostics/source-location.js";
import { createFinding } from "../../diagnostics/unresolved-finding.js";
import { getAlternatives } from "../../ir/alternatives.js";
import { type FieldMatch, findField } from "../../ir/fields.js";
import { getMessageType, getOperationsSentBy } from "../../ir/program.js";
import type { Rule } from "./rule.js";
import { findClosestPath } from "./unknown-names.js";

/** Reports each server message without `scope` once there are scopes, since a client could not tell whose it is. */
export const checkScopesDeclared: Rule = (program) =>
  getOperationsSentBy(program, "server")
    .filter(({ scope }) => program.scopes.size > 0 && scope === undefined)
    .map(({ name, source }) => {
      const message = `"${name}" does not say where a client routes it.`;
      const fix = `Add scope: ${[...program.scopes.keys(), "global"].join(" or ")}.`;
      return createFinding("scope-missing", getKeyLocation(source, "scope"), message, { fix });
    });

/** Reports each message that lacks a usable scope key, since a client could not route it. */
export const checkScopeKeys: Rule = (program) =>
  getOperationsSentBy(program, "server").flatMap((operation) => {
    const { name, scope, source } = operation;
    // An empty path belongs to a scope whose own declaration is invalid.
    if (scope?.kind !== "scoped" || scope.key.join(".") === "") return [];
    const field = findField(getMessageType(program, operation), scope.key);
    const error = getKeyError(field);
    if (!error) return [];
    const message = `"${name}" is routed by ${scope.key.join(".")}, ${error}.`;
    return createFinding("scope-key-missing", getChildLocation(source, "scope", scope.name), message, {
      fix: `Add the field, name another with scope: { ${scope.name}: <path> }, or write scope: global.`,
      nearest: field ? undefined : findClosestPath(program, operation, scope.key),
    });
  });

function getKeyError(field: FieldMatch | undefined): string | undefined {
  if (!field) return "which it does not have";
  if (field.partial) return "which some of its variants do not have";
  const hasOtherType = getAlternatives(field.type).some(({ type }) =>
    ["object", "array", "boolean"].includes(type.kind),
  );
  return hasOtherType ? "which is not a string or a number" : undefined;
}

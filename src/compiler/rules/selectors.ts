import { getChildLocation, getKeyLocation, type SourceLocation } from "../../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { findClosestName, formatList } from "../../diagnostics/format-text.js";
import { getAlternatives, getJsonTypes } from "../../ir/alternatives.js";
import { getSimilarPaths } from "../../ir/fields.js";
import { getOperationsSentBy, type Operation, type Program } from "../../ir/program.js";
import type { FieldPath, Selector } from "../../ir/promises.js";
import type { TypeReference } from "../../ir/type-reference.js";
import {
  canHaveValue,
  getOperationsNamed,
  getSelectedOperations,
  getSelectedType,
  getTypesAtPath,
} from "../../validation/selector-types.js";
import { getSelectorLists } from "./promises.js";
import type { Rule } from "./rule.js";
import { createUnknownMessageFinding } from "./unknown-names.js";

/** Reports each selector that can match nothing, since no trace could break its promise. */
export const checkSelectors: Rule = (program) =>
  getSelectorLists(program)
    .flat()
    .flatMap((selector) => {
      const nameFindings = selector.methods.flatMap((name, index) => checkName(program, selector, name, index));
      if (nameFindings.length > 0 || selector.methods.length === 0) return nameFindings;
      return [
        ...selector.where.flatMap((condition) => checkCondition(program, selector, condition)),
        ...selector.key.flatMap((path, index) =>
          checkPath(program, selector, path, getChildLocation(selector.source, "key", index)),
        ),
        ...checkText(program, selector),
      ];
    });

function checkName(program: Program, selector: Selector, name: string, index: number): UnresolvedFinding[] {
  if (getOperationsNamed(program, selector, name).length > 0) return [];
  const location = getChildLocation(selector.source, selector.isResponse ? "response" : "message", index);
  const reportError = (message: string, fix: string, nearest?: string) => [
    createFinding("unknown-message", location, message, { fix, nearest }),
  ];
  const operations = [...getOperationsSentBy(program, "server"), ...getOperationsSentBy(program, "client")];
  if (operations.some((operation) => operation.name === name)) {
    return reportError(`"${name}" is a notification, so it has no response.`, "Write message instead of response.");
  }
  const aliased = operations.find(({ aliases }) => aliases.includes(name));
  if (aliased) return reportError(`"${name}" is an alias.`, "Write the message's own name.", aliased.name);
  const event = program.messages.events.get(name);
  if (event) {
    const fix = "Name the wire message that it becomes.";
    return reportError(`"${name}" is an event, and a trace holds only wire messages.`, fix, event.projection?.to[0]);
  }
  const candidates = operations.filter(({ kind }) => !selector.isResponse || kind === "request");
  return [createUnknownMessageFinding(name, location, selector.isResponse ? "request" : "message", candidates)];
}

/** Returns the types at `path` in `operations`, narrowed by the selector's conditions on other paths. */
function getPathTypes(
  program: Program,
  selector: Selector,
  path: FieldPath,
  operations = getSelectedOperations(program, selector),
): TypeReference[] {
  const otherConditions = selector.where.filter(({ at }) => at !== path);
  return operations.flatMap((operation) =>
    getTypesAtPath(getSelectedType(program, selector, operation), path, otherConditions),
  );
}

/** Reports an error when no named message has `path`, and a warning when only some do. */
function checkPath(
  program: Program,
  selector: Selector,
  path: FieldPath,
  location: SourceLocation,
): UnresolvedFinding[] {
  const hasPath = (candidate: FieldPath, operations?: Operation[]) =>
    getPathTypes(program, selector, candidate, operations).length > 0;
  const namesWithoutPath = selector.methods.filter(
    (name) => !hasPath(path, getOperationsNamed(program, selector, name)),
  );
  if (namesWithoutPath.length === 0) return [];
  const subject =
    (selector.isResponse ? "The response to " : "") + formatList(namesWithoutPath.map((name) => `"${name}"`));
  const message = `${subject} has no field ${path.join(".")}`;
  if (namesWithoutPath.length < selector.methods.length) {
    const fix = "Write a list of selectors, each with the paths of its own message.";
    return [createFinding("unknown-field", location, `${message}.`, { severity: "warning", fix })];
  }

  const roots = getSelectedOperations(program, selector).map((operation) =>
    getSelectedType(program, selector, operation),
  );
  const { input, output } = program.binding.layout;
  const prefixedPath = [input, output]
    .map((prefix) => [prefix, ...path])
    .find((candidate) => hasPath(candidate))
    ?.join(".");
  if (roots.some((root) => getTypesAtPath(root, path).length > 0)) {
    const options = { fix: "Correct the path, or where.", nearest: prefixedPath };
    return [createFinding("unknown-field", location, `${message} in the variants that where selects.`, options)];
  }
  const candidates = roots
    .flatMap((root) => getSimilarPaths(root, path))
    .filter((candidate) => hasPath(candidate.split(".")));
  const fix = selector.isResponse
    ? "Begin the path with id, result, error or the request's params."
    : "Write the path from the top of the message, as in params.id.";
  return [
    createFinding("unknown-field", location, `${message}.`, {
      fix,
      nearest: prefixedPath ?? findClosestName(path.join("."), candidates),
    }),
  ];
}

function checkCondition(
  program: Program,
  selector: Selector,
  { at, values }: Selector["where"][number],
): UnresolvedFinding[] {
  const location = getChildLocation(selector.source, "where", at.join("."));
  const pathFindings = checkPath(program, selector, at, getKeyLocation(location));
  const references = getPathTypes(program, selector, at);
  const types = references.flatMap(getAlternatives).map(({ type }) => type);
  if (types.length === 0) return pathFindings;
  const enumValues = [...new Set(types.flatMap((type) => (type.kind === "enum" ? type.values.map(String) : [])))];
  const otherKinds = new Set(types.flatMap(({ kind }) => (kind === "enum" ? [] : `a value of its type (${kind})`)));
  const valueFindings = values.flatMap((value, index) => {
    if (canHaveValue(references, value)) return [];
    const needsQuotes = typeof value !== "string" && canHaveValue(references, String(value));
    const options = needsQuotes
      ? { fix: "Put it in quotes." }
      : {
          fix: `Write ${formatList([...enumValues, ...otherKinds])}.`,
          nearest: findClosestName(String(value), enumValues),
        };
    const message = `${at.join(".")} is never ${JSON.stringify(value)}.`;
    return createFinding("invalid-value", getChildLocation(location, index), message, options);
  });
  return [...pathFindings, ...valueFindings];
}

function checkText(program: Program, selector: Selector): UnresolvedFinding[] {
  const { text } = selector;
  if (!text) return [];
  const location = getChildLocation(selector.source, "text");
  const alternatives = getPathTypes(program, selector, text).flatMap(getAlternatives);
  const canBeString = alternatives.some(({ type }) => type.kind === "any" || getJsonTypes(type).includes("string"));
  if (canBeString || alternatives.length === 0) return checkPath(program, selector, text, location);
  const message = `${text.join(".")} is not a string, so it cannot be joined.`;
  return [createFinding("invalid-value", location, message, { fix: "Name the field that holds the text." })];
}

import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { messageGroups } from "../../ir/program.js";
import { formatPointer, getValueAt } from "../../json-schema/json.js";
import type { ForeignType, ImportedMessage } from "../imported-protocol.js";
import { parsePointerReference } from "../references/schema-file.js";
import { createReferenceTo } from "./foreign-schemas.js";
import { guessResults } from "./guess-results.js";

/**
 * Sets the output of each request, for a format that does not declare it. The params `XParams` have the result
 * `XResponse`. Other results are guessed from the names, and each guess is added to `findings`.
 */
export function linkResults(
  messages: readonly ImportedMessage[],
  types: readonly ForeignType[],
  findings: UnresolvedFinding[],
): ImportedMessage[] {
  const responseTypes = types.filter(({ name }) => name.endsWith("Response"));
  const responsesByPointer = new Map(responseTypes.map((type) => [formatPointer(type.path), type]));
  const results = new Map<ImportedMessage, ForeignType>();
  const unlinkedRequests = [];
  for (const message of messages.filter(({ group }) => messageGroups[group].isRequest)) {
    const paramsPath = findParamsTypePath(message.input?.schema);
    const response = paramsPath && responsesByPointer.get(formatPointer(paramsPath).replace(/Params$/, "Response"));
    if (response) results.set(message, response);
    else unlinkedRequests.push({ message, method: message.name, paramsTypeName: paramsPath?.at(-1) });
  }

  const linkedTypes = new Set(results.values());
  const unlinkedTypes = [...responsesByPointer.values()].filter((type) => !linkedTypes.has(type));
  for (const [{ message }, type] of guessResults(unlinkedRequests, unlinkedTypes)) {
    results.set(message, type);
    const text = `Guessed from the names that ${type.name} is the result of ${message.name}.`;
    findings.push(createFinding("import-guess", message.path, text));
  }
  return messages.map((message) => {
    const result = results.get(message);
    return result ? { ...message, output: createReferenceTo(result.path) } : message;
  });
}

/** Returns the path of the only type that the params `schema` refers to. The params may be nullable. */
function findParamsTypePath(schema: unknown): string[] | undefined {
  const members = [schema, getValueAt(schema, ["anyOf"]), getValueAt(schema, ["allOf"])].flat();
  const [reference, ...others] = members.flatMap((member) => getValueAt(member, ["$ref"]) ?? []);
  return typeof reference === "string" && others.length === 0 ? parsePointerReference(reference) : undefined;
}

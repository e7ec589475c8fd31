import type { SourceLocation } from "../../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { findClosestName } from "../../diagnostics/format-text.js";
import { findField, getSimilarPaths } from "../../ir/fields.js";
import { getMessageType, type Message, type Program } from "../../ir/program.js";

/** Creates the finding for a `name` that is none of `candidates`. `kind` describes those, as in "server message". */
export function createUnknownMessageFinding(
  name: string,
  location: SourceLocation,
  kind: string,
  candidates: readonly Message[],
): UnresolvedFinding {
  const nearest = findClosestName(
    name,
    candidates.map((message) => message.name),
  );
  return createFinding("unknown-message", location, `There is no ${kind} "${name}".`, {
    fix: "Declare it, or correct the name.",
    nearest,
  });
}

/** Returns the path in `message` that the unknown `path` is most likely a misspelling of. */
export function findClosestPath(program: Program, message: Message, path: readonly string[]): string | undefined {
  const type = getMessageType(program, message);
  const inputPath = [program.binding.layout.input, ...path];
  if (findField(type, inputPath)) return inputPath.join(".");
  const candidates = getSimilarPaths(type, path).filter((candidate) => findField(type, candidate.split(".")));
  return findClosestName(path.join("."), candidates);
}

/** Reports the dotted `path` if `message` has no field there. */
export function checkFieldPath(
  program: Program,
  message: Message,
  path: string,
  location: SourceLocation,
): UnresolvedFinding[] {
  const segments = path.split(".");
  if (findField(getMessageType(program, message), segments)) return [];
  const fix = "Write the path from the top of the message, as in params.id.";
  const nearest = findClosestPath(program, message, segments);
  return [createFinding("unknown-field", location, `"${message.name}" has no field ${path}.`, { fix, nearest })];
}

import type { Code } from "./codes.js";
import type { FindingOptions } from "./finding.js";
import type { NodePath, SourceLocation } from "./source-location.js";

export type { NodePath };

/** A location in the file that a pass is reading: a node's value, its key, or one word inside its value. */
export type NodeLocation = NodePath | { keyOf: NodePath } | { word: string; in: NodePath } | SourceLocation;

/** A finding that has no line yet. Lines cost a second parse, which a file without findings never needs. */
export interface UnresolvedFinding {
  code: Code;
  location: SourceLocation;
  message: string;
  options: FindingOptions;
}

/** Returns `location` in the one form that findings store. */
export function toSourceLocation(location: NodeLocation): SourceLocation {
  if ("path" in location) return location;
  if ("keyOf" in location) return { file: undefined, path: location.keyOf, isKey: true };
  if ("in" in location) return { file: undefined, path: location.in, word: location.word };
  return { file: undefined, path: location };
}

/** Creates a finding with the default severity of `code`, unless `options` has another. */
export function createFinding(
  code: Code,
  location: NodeLocation,
  message: string,
  options: FindingOptions = {},
): UnresolvedFinding {
  return { code, location: toSourceLocation(location), message, options };
}

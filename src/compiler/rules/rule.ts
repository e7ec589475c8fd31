import type { SourceLocation } from "../../diagnostics/source-location.js";
import type { NodePath, UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import type { Program } from "../../ir/program.js";

/** One check of a program. Every rule runs even when another reports errors, so none may rely on another. */
export type Rule = (program: Program) => UnresolvedFinding[];

/** Returns the location of a top-level setting of the definition, such as `wire.optIn`. */
export const getSettingLocation = ({ graph }: Program, ...path: NodePath): SourceLocation =>
  graph.sourceMap.getLocation(path);

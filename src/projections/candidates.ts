import { getDeclaredFields } from "../ir/declared-type.js";
import { isEmptyType } from "../ir/emptiness.js";
import { findField, getFieldNames } from "../ir/fields.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Field } from "../ir/types.js";
import { isValidValue } from "../validation/is-valid-value.js";
import { findByName } from "./pairing.js";
import type { ConversionSite, Planner } from "./planner.js";
import type { Read } from "./steps.js";

/** A value in the event or the context. `root` and `path` are those of the step that reads it. */
export interface SourceValue extends Pick<Read, "root" | "path"> {
  type: TypeReference;
  /** The absolute path, starting with `payload`, `context` or `event`. */
  sourcePath: string[];
  optional?: boolean;
  field?: Field | undefined;
}

/** A source field that can fill a wire field with the same name. */
export interface SourceCandidate extends SourceValue {
  name: string;
}

/** Returns the fields of `parent` that `drop` does not list. It records all but `tag`, so that unused ones are reported. */
export function collectCandidates(planner: Planner, parent: SourceValue, tag?: string): SourceCandidate[] {
  const declaredFields = getDeclaredFields(planner.graph, parent.type.target);
  return getFieldNames(parent.type).flatMap((name) => {
    const match = findField(parent.type, [name])!;
    if (isEmptyType(match.type)) return [];
    const sourcePath = [...parent.sourcePath, name];
    const field = declaredFields.get(name);
    if (name !== tag) planner.usages.push({ kind: "available", path: sourcePath, field });
    if (planner.isDropped(sourcePath) || match.partial) return [];
    const optional = match.optional || parent.optional === true;
    return { name, type: match.type, sourcePath, field, root: parent.root, path: [...parent.path, name], optional };
  });
}

/** Returns the fields of the context. */
export const collectContextCandidates = (planner: Planner): SourceCandidate[] =>
  collectCandidates(planner, { type: planner.program.contextType, sourcePath: ["context"], root: "context", path: [] });

/** Returns the candidates for the wire field `name`, from the first of `scopes` that has any. */
export function findCandidates(name: string, scopes: readonly SourceCandidate[][]): SourceCandidate[] {
  for (const scope of scopes) {
    // These are searched separately, so that an exact name in one does not hide a match in the other.
    const payloadFields = scope.filter(({ root }) => root !== "context");
    const contextFields = scope.filter(({ root }) => root === "context");
    const matches = [...findByName(name, payloadFields), ...findByName(name, contextFields)];
    if (matches.length > 0) return matches;
  }
  return [];
}

/** Plans the step that reads `source` and converts it for `wireField`. */
export function planRead(
  planner: Planner,
  source: SourceValue,
  wireField: Pick<Field, "type" | "required">,
  parentSite: ConversionSite,
): Read {
  const { root, path, type, sourcePath, optional = false } = source;
  const site = { ...parentSite, sourcePath };
  planner.usages.push({ kind: "read", path: sourcePath, field: source.field });
  const skipsNull = !wireField.required && isValidValue(type, null) && !isValidValue(wireField.type, null);
  const fallback = optional ? type.getAnnotation("default") : undefined;
  const hasFallback = fallback !== undefined && !(skipsNull && fallback === null) && isValidValue(type, fallback);
  if (optional && wireField.required && !hasFallback) {
    planner.reportMismatch(site, "the source may be absent, and the wire field is required", {
      fix: "Make the source required, give it a valid default, or make the wire field optional.",
    });
  }
  const step = planner.recursion.planConversion(planner, type, wireField.type, site, skipsNull);
  return {
    kind: "read",
    root,
    path,
    optional,
    skipsNull,
    step,
    ...(hasFallback && { fallback, target: wireField.type }),
  };
}

import { getChildLocation, getKeyLocation, type SourceLocation } from "../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import { findClosestName } from "../diagnostics/format-text.js";
import { getAlternatives } from "../ir/alternatives.js";
import { getSimilarPaths } from "../ir/fields.js";
import type { Message } from "../ir/program.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Field, LeafType } from "../ir/types.js";
import { hasPrefix } from "./pairing.js";
import type { FieldUsage, Planner } from "./planner.js";

function isSameField(a: FieldUsage, b: FieldUsage): boolean {
  const isSamePath = a.path.length === b.path.length && hasPrefix(a.path, b.path);
  return isSamePath && (!a.field || !b.field || a.field === b.field);
}

/** Reports each payload field that no planner reads and `drop` does not list, since omitting one must be explicit. */
export function checkUnusedFields(
  planners: readonly Planner[],
  event: Message,
  location: SourceLocation,
): UnresolvedFinding[] {
  const isDropped = ({ path }: FieldUsage) => planners[0]!.isDropped(path);
  const usages = planners.flatMap((planner) => planner.usages).filter(({ path }) => path[0] === "payload");
  const available = usages.filter(({ kind }) => kind === "available");
  const reads = usages.filter(({ kind }) => kind !== "available");
  // In a recursive type, one entry of `drop` covers the same field at every depth.
  const droppedFields = new Set(available.filter(isDropped).map(({ field }) => field));
  const unused = available
    .filter((usage) => !isDropped(usage) && !(usage.field && droppedFields.has(usage.field)))
    .filter((usage) => !reads.some((read) => isSameField(usage, read)));
  const names = new Set(unused.map(({ path }) => path.slice(1).join(".")));
  names.delete("type");
  return [...names].map((name) => {
    const isTopLevel = unused.some(({ path }) => path.length === 2 && path[1] === name);
    const message = `The payload field "${name}" of ${event.name} is not sent in any wire field.`;
    return createFinding("projection-dropped", location, message, {
      severity: isTopLevel ? "error" : "warning",
      fix: `Add a wire field for it, or omit it explicitly with drop: [${name}].`,
    });
  });
}

/** Reports each entry of `drop` that is not a path in `payload`. */
export function checkDropEntries(
  payload: TypeReference,
  drop: readonly string[],
  location: SourceLocation,
): UnresolvedFinding[] {
  return drop.flatMap((entry, index) => {
    let references = [payload];
    const path = entry.split(".");
    for (const [depth, name] of path.entries()) {
      const fields = getNestedFields(references);
      references = fields.filter((field) => field.name === name).map((field) => field.type);
      if (references.length > 0) continue;
      const similarPaths = fields.map((field) => path.with(depth, field.name).join("."));
      const message = `The payload has no field "${entry}".`;
      return createFinding("unknown-field", getChildLocation(location, "drop", index), message, {
        fix: "Correct the name, or remove it from drop.",
        nearest: findClosestName(entry, similarPaths),
      });
    }
    return [];
  });
}

function getElementTypes(type: LeafType): TypeReference[] {
  if (type.kind === "array") return [...type.prefix, type.items];
  if (type.kind !== "object") return [];
  return [...(type.rest ? [type.rest] : []), ...type.patterns.map((entry) => entry.type)];
}

/** Returns the fields that the next segment of a path in `drop` can name. Unions, arrays and maps add no segment. */
function getNestedFields(references: readonly TypeReference[]): Field[] {
  const types = new Set(references.flatMap(getAlternatives).map(({ type }) => type));
  for (const type of types) {
    for (const element of getElementTypes(type).flatMap(getAlternatives)) types.add(element.type);
  }
  return [...types].flatMap((type) => (type.kind === "object" ? [...type.fields.values()] : []));
}

/** Reports each key of `set` that no planner applied to a wire field. */
export function checkSetKeys(planners: readonly Planner[], location: SourceLocation): UnresolvedFinding[] {
  const { graph, projection } = planners[0]!;
  const appliedKeys = planners.flatMap((planner) => planner.appliedSetKeys);
  const unappliedKeys = Object.keys(projection.set).filter((key) => !appliedKeys.includes(key));
  return unappliedKeys.map((key) => {
    const keyLocation = getKeyLocation(location, "set", key);
    const ancestorKey = appliedKeys.find((appliedKey) => key.startsWith(`${appliedKey}.`));
    if (ancestorKey !== undefined) {
      const message = `"${key}" is part of "${ancestorKey}", which is also in set.`;
      return createFinding("projection-ambiguous", keyLocation, message, { fix: "Remove one of the two keys." });
    }
    const similarPaths = planners
      .flatMap(({ target }) => getSimilarPaths(target.input ?? graph.never, key.split(".")))
      .filter((path) => path !== key);
    const message = `The params of ${projection.to.join(" and ")} have no field "${key}" to set.`;
    return createFinding("unknown-field", keyLocation, message, {
      fix: "Name a wire field. A path may lead through objects, but not through arrays.",
      nearest: findClosestName(key, similarPaths),
    });
  });
}

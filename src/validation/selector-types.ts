import { getAlternatives } from "../ir/alternatives.js";
import { getPossibleFields } from "../ir/declared-type.js";
import { findOperation, type Operation, type Program } from "../ir/program.js";
import type { FieldPath, Selector } from "../ir/promises.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { LeafType } from "../ir/types.js";
import { isSameJson, type Json } from "../json-schema/json.js";
import { isValidValue } from "./is-valid-value.js";

/** Returns the operations that one `name` in `selector` stands for. Each side can have one with that name. */
export function getOperationsNamed(program: Program, selector: Selector, name: string): Operation[] {
  const operations = (["server", "client"] as const).flatMap((sender) => findOperation(program, sender, name) ?? []);
  return operations.filter(({ kind }) => !selector.isResponse || kind === "request");
}

/** Returns all operations that `selector` names. */
export const getSelectedOperations = (program: Program, selector: Selector): Operation[] =>
  selector.methods.flatMap((name) => getOperationsNamed(program, selector, name));

/** Returns the type that the paths of `selector` lead into: the frame of `operation`, or its response. */
export const getSelectedType = ({ binding }: Program, selector: Selector, operation: Operation): TypeReference =>
  selector.isResponse ? binding.getResponseType(operation) : binding.getFrameType(operation);

function getPropertyTypes(graph: TypeGraph, type: LeafType, name: string): TypeReference[] {
  if (type.kind !== "object") return type.kind === "any" ? [graph.any] : [];
  const field = getPossibleFields(graph, type).find((candidate) => candidate.name === name);
  if (field) return [field.type];
  const matches = type.patterns.filter(({ pattern }) => new RegExp(pattern, "u").test(name));
  if (matches.length > 0) return matches.map((match) => match.type);
  return type.rest && !type.rest.isForbidden ? [type.rest] : [];
}

/**
 * Returns the types that the value at `path` can have, which is none for an unknown path. `where` excludes members of
 * the unions on the path, unless it would exclude all of them: that is an error in `where`, not in `path`.
 */
export function getTypesAtPath(root: TypeReference, path: FieldPath, where: Selector["where"] = []): TypeReference[] {
  const { graph } = root;
  let references = [root];
  for (const [depth, name] of path.entries()) {
    let types = references.flatMap(getAlternatives).map(({ type }) => type);
    for (const { at, values } of where) {
      if (at.length !== depth + 1 || !isSameJson(at.slice(0, depth), path.slice(0, depth))) continue;
      const matches = types.filter((type) =>
        values.some((value) => canHaveValue(getPropertyTypes(graph, type, at[depth]!), value)),
      );
      if (matches.length > 0) types = matches;
    }
    references = [...new Set(types.flatMap((type) => getPropertyTypes(graph, type, name)))];
  }
  return references.filter(({ isForbidden }) => !isForbidden);
}

/** Whether a writer of one of `references` can send `value`. An open enum counts as closed, since only readers tolerate more. */
export const canHaveValue = (references: readonly TypeReference[], value: Json): boolean =>
  references
    .flatMap(getAlternatives)
    .some(({ reference, type }) =>
      type.kind === "enum" ? type.values.some((listed) => isSameJson(listed, value)) : isValidValue(reference, value),
    );

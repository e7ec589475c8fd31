import { areTypesEqual } from "../../ir/equality.js";
import { getMessages, pairings, type Program } from "../../ir/program.js";
import type { TypeGraph } from "../../ir/type-graph.js";
import { createReferenceSchema } from "../../json-schema/schema.js";
import type { Change } from "../change.js";
import { createSyntheticPart, type MessagePart } from "../message-parts.js";
import { classifyTypeChanges } from "../types/classify-changes.js";
import { compareParts } from "../types/compare-parts.js";
import { createChange } from "../verdict.js";
import { mapSides, type VersionPair } from "../version-pair.js";

/** Whether `program` declares no message, as a plain JSON Schema does. */
export const hasOnlyTypes = (program: Program): boolean => getMessages(program).length === 0;

/** Compares the named types of a program that has no messages. Either side may write any of them. */
export function findNamedTypeChanges(programs: VersionPair<Program>): Change[] {
  if (!hasOnlyTypes(programs.old)) return [];
  const typeChanges = compareParts(createNamedTypeParts(programs)).map((change) => {
    // A change at the root of a synthetic part belongs to the type itself.
    const part = change.uses.find((use) => use.part.path === change.path)?.part;
    if (!part || change.sourcePath.length !== part.sourcePath.length) return change;
    return { ...change, path: part.message, sourcePath: ["types", part.message] };
  });
  const changes = classifyTypeChanges(typeChanges);
  for (const { witness } of changes) if (witness) witness.part = "value";
  return [...changes, ...findTypePresenceChanges(programs)];
}

/** Returns two parts for each type that both versions have: one that the server sends, and one that the client sends. */
export function createNamedTypeParts(programs: VersionPair<Program>): MessagePart[] {
  const newNames = matchTypeNames(mapSides((side) => programs[side].graph));
  return (["server", "client"] as const).flatMap((sender) =>
    [...newNames].map(([oldName, newName]) => {
      const names = { old: oldName, new: newName };
      return createSyntheticPart({
        message: newName,
        group: `${sender}Notifications`,
        sender,
        types: mapSides((side) => programs[side].graph.getReference(createReferenceSchema(names[side]))),
        path: `${newName}.params`,
        sourcePath: ["types", newName, "params"],
      });
    }),
  );
}

/** Returns the types that no other type refers to. The root of a JSON Schema is usually one of them. */
function findRootTypes(graph: TypeGraph): Set<string> {
  const roots = new Set(graph.declarationNames);
  for (const name of graph.declarationNames) {
    for (const dependency of graph.getDependencies(name)) if (dependency !== name) roots.delete(dependency);
  }
  return roots;
}

/** Maps the name of each old type to its name in the new version. A removed type has no entry. */
function matchTypeNames(graphs: VersionPair<TypeGraph>): Map<string, string> {
  const names = mapSides((side) => new Set(graphs[side].declarationNames));
  const newNames = new Map([...names.old.intersection(names.new)].map((name) => [name, name]));
  const removed = names.old.difference(names.new);
  const added = names.new.difference(names.old);
  for (const oldName of removed) {
    const oldType = graphs.old.getDeclaration(oldName);
    const newName = added.values().find((name) => areTypesEqual(oldType, graphs.new.getDeclaration(name)));
    if (newName === undefined) continue;
    newNames.set(oldName, newName);
    removed.delete(oldName);
    added.delete(newName);
  }
  // A root is named after its `title` or `$id`, either of which may contain a version number.
  const removedRoots = [...findRootTypes(graphs.old).intersection(removed)];
  const addedRoots = [...findRootTypes(graphs.new).intersection(added)];
  if (removedRoots.length === 1 && addedRoots.length === 1) newNames.set(removedRoots[0]!, addedRoots[0]!);
  return newNames;
}

function findTypePresenceChanges(programs: VersionPair<Program>): Change[] {
  const graphs = mapSides((side) => programs[side].graph);
  const newNames = matchTypeNames(graphs);
  function describeChange(code: string, name: string, text: string) {
    const sourcePath = graphs.new.schemas.has(name) ? ["types", name] : ["types"];
    return { code, path: name, text, sourcePath, messages: [name], experimental: false };
  }

  // The values of a removed type are still compared wherever a remaining type contained them.
  const comparedNames = graphs.old.getReachableNames(newNames.keys().map((name) => graphs.old.getDeclaration(name)));
  const changes: Change[] = [];
  for (const oldName of graphs.old.declarationNames) {
    const newName = newNames.get(oldName);
    if (newName === undefined) {
      const targets = comparedNames.has(oldName) ? [] : pairings;
      changes.push(createChange(describeChange("type-removed", oldName, "The type was removed."), targets));
    } else if (newName !== oldName) {
      changes.push(createChange(describeChange("type-renamed", newName, `Renamed from ${oldName}.`)));
    }
  }
  if (!hasOnlyTypes(programs.new)) return changes;
  const addedNames = new Set(graphs.new.declarationNames).difference(new Set(newNames.values()));
  for (const name of addedNames) changes.push(createChange(describeChange("type-added", name, "New type.")));
  return changes;
}

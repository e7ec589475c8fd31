import { createKeywordSearch } from "../../ir/keyword-search.js";
import { getMessages, getPartTypes, pairings, type Program } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { Change } from "../change.js";
import { isInBothVersions, pairMessages } from "../message-pairs.js";
import { getMessageParts, type MessagePart } from "../message-parts.js";
import { classifyTypeChanges } from "../types/classify-changes.js";
import type { Rejection } from "../types/compare-parts.js";
import { createChange } from "../verdict.js";
import { mapSides, type VersionPair, versionSides } from "../version-pair.js";
import { danglingKeyword, type Version } from "../version.js";
import { createNamedTypeParts, hasOnlyTypes } from "./named-types.js";

const undecidedRejection: Rejection = { findWitness: () => undefined };

/** Returns an undecided break for each unresolved reference in use, since its target may have changed in any way. */
export function findDanglingReferenceChanges(versions: VersionPair<Version>): Change[] {
  const references = new Set(versionSides.flatMap((side) => versions[side].danglingReferences ?? []));
  if (references.size === 0) return [];
  const programs = mapSides((side) => versions[side].program);
  const pairs = pairMessages(programs).filter(isInBothVersions);
  const parts = hasOnlyTypes(programs.old)
    ? createNamedTypeParts(programs)
    : pairs.flatMap((pair) => getMessageParts(programs, pair));
  return [...references].flatMap((reference) => findReferenceChanges(versions, parts, reference));
}

function findReferenceChanges(
  versions: VersionPair<Version>,
  parts: readonly MessagePart[],
  reference: string,
): Change[] {
  const sides = versionSides.filter((side) => versions[side].danglingReferences?.includes(reference));
  const text = sides.length > 1 ? "Leads nowhere in either version." : `Leads nowhere in the ${sides[0]} version.`;
  const description = { code: "dangling-reference", path: reference, text, sourcePath: [] };

  const affectedParts = new Set<MessagePart>();
  for (const side of sides) {
    const { program } = versions[side];
    const reachesReference = createKeywordSearch(program.graph, (keywords) => keywords[danglingKeyword] === reference);
    // If the import did not record where the reference was, it may affect any message.
    if (!getRootTypes(program).some(reachesReference)) {
      return [{ ...createChange({ ...description, messages: [], experimental: false }, pairings), undecided: true }];
    }
    for (const part of parts) {
      const type = part.types[side];
      if (type && reachesReference(type)) affectedParts.add(part);
    }
  }

  if (affectedParts.size === 0) return [];
  const uses = parts
    .filter((part) => affectedParts.has(part))
    .map((part) => ({ part, isExperimental: part.isExperimental }));
  const rejections = { old: undecidedRejection, new: undecidedRejection };
  return classifyTypeChanges([{ ...description, uses, rejections, semanticBreaks: [] }]);
}

function getRootTypes(program: Program): TypeReference[] {
  const declarations = program.graph.declarationNames.map((name) => program.graph.getDeclaration(name));
  return [...declarations, ...getMessages(program).flatMap(getPartTypes)];
}

import { canonicalizeSchema } from "../../json-schema/canonicalize.js";
import { createReferenceSchema, isAnnotation } from "../../json-schema/schema.js";
import type { ImportedType, PendingReference } from "./type-registry.js";

/** A type of the definition, with its final name. */
export interface NamedType {
  name: string;
  /** The equal declarations that are merged into it. The first one is written. */
  declarations: ImportedType[];
}

/** Removes each type that only refers to another type of the same name, and redirects the references to it. */
export function removeReexports(
  types: readonly ImportedType[],
  references: readonly PendingReference[],
): ImportedType[] {
  const originals = new Map<ImportedType, ImportedType>();
  const getOriginal = (type: ImportedType): ImportedType =>
    originals.has(type) ? getOriginal(originals.get(type)!) : type;
  for (const type of types) {
    const [reference] = type.references;
    if (reference?.from !== type.normalized || reference.to.name !== type.name || type.group) continue;
    const original = getOriginal(reference.to);
    const addsConstraints = Object.keys(reference.from).some((keyword) => keyword !== "$ref" && !isAnnotation(keyword));
    if (original === type || addsConstraints) continue;
    originals.set(type, original);
    original.rank = Math.min(original.rank, type.rank);
  }
  for (const reference of [...references, ...types.flatMap((type) => type.references)]) {
    reference.to = getOriginal(reference.to);
  }
  return types.filter((type) => !originals.has(type));
}

/**
 * Merges the equal types that have the same name, and gives each result a unique name. The names depend on the rank and
 * qualifier of each type, and not on the order of the files.
 */
export function assignTypeNames(types: readonly ImportedType[]): NamedType[] {
  // The union of a message group keeps its name, so a type that copies it needs another.
  const usedNames = new Set(types.filter(({ group }) => group).map(({ name }) => name));
  const declaredNames = new Set(types.map(({ name }) => name));
  return groupEqualTypes(types.toSorted(comparePrecedence)).map((declarations) => {
    const { name: declaredName, qualifier } = declarations[0]!;
    let name = declaredName;
    for (let attempt = 1; usedNames.has(name) || (name !== declaredName && declaredNames.has(name)); attempt++) {
      name = `${qualifier}${declaredName}${attempt > 1 ? attempt : ""}`;
    }
    usedNames.add(name);
    return { name, declarations };
  });
}

/** Sets the `$ref` of `references`, and of each reference in `namedTypes`, to the final name of its target. */
export function writeReferences(namedTypes: readonly NamedType[], references: readonly PendingReference[]): void {
  const pointers = new Map<ImportedType, string>();
  for (const { name, declarations } of namedTypes) {
    for (const type of declarations) pointers.set(type, createReferenceSchema(name).$ref!);
  }
  const typeReferences = pointers.keys().flatMap((type) => type.references);
  for (const { from, to } of [...references, ...typeReferences]) from.$ref = pointers.get(to)!;
}

function comparePrecedence(first: ImportedType, second: ImportedType): number {
  if (first.rank !== second.rank) return first.rank - second.rank;
  return Number(first.qualifier > second.qualifier) - Number(first.qualifier < second.qualifier);
}

/** Partition refinement: starts with one group for each name and splits until stable, which handles recursive types. */
function groupEqualTypes(types: readonly ImportedType[]): ImportedType[][] {
  let groups = [...Map.groupBy(types, ({ name }) => name).values()];
  let previousCount = 0;
  while (previousCount < groups.length) {
    previousCount = groups.length;
    const groupIndexes = new Map(groups.flatMap((group, index) => group.map((type) => [type, index])));
    const getSignature = ({ normalized, references }: ImportedType) => {
      for (const { from, to } of references) from.$ref = String(groupIndexes.get(to));
      return canonicalizeSchema(normalized);
    };
    groups = groups.flatMap((group) => (group.length === 1 ? [group] : [...Map.groupBy(group, getSignature).values()]));
  }
  return groups;
}

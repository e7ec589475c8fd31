// Users store digests of this form. Any change to its output needs a new version prefix in digest.ts, beside the old one.

import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Bound, LeafType, Type } from "../ir/types.js";
import { type Json, mapValues, toCanonicalJson } from "../json-schema/json.js";
import { applicators, type Schema, type SchemaObject } from "../json-schema/schema.js";

/** The equivalence classes of a set of types. */
export interface CanonicalForm {
  /** The class number of each root. */
  numbers: number[];
  /** The description of each class, in terms of the numbers of the classes that it contains. */
  descriptions: string[];
}

type GetClassNumber = (reference: TypeReference) => number;

/** The flags that a variant inherits from the unions around it. */
interface InheritedFlags {
  isOpen: boolean;
  isExperimental: boolean;
}

/**
 * Numbers the types that `roots` reach by partition refinement: all start in one class, which is split by description
 * until no class splits, so a recursive type equals any unrolling of it. A class number is the rank of its description,
 * and so is independent of type names and of traversal order.
 */
export function computeCanonicalForm(roots: readonly TypeReference[]): CanonicalForm {
  const references = new Map<Type, TypeReference>();
  let classNumbers = new Map<Type, number>();
  const getClassNumber: GetClassNumber = (reference) => {
    references.getOrInsert(reference.target, reference);
    return classNumbers.get(reference.target) ?? 0;
  };
  roots.forEach(getClassNumber);

  let classCount = 0;
  while (true) {
    const descriptionsByType = new Map<Type, string>();
    for (const [type, reference] of references) {
      const variants = describeVariants(reference, getClassNumber, { isOpen: false, isExperimental: false });
      descriptionsByType.set(type, `${classNumbers.get(type) ?? 0} ${[...new Set(variants)].sort().join()}`);
    }
    const descriptions = [...new Set(descriptionsByType.values())].sort();
    if (descriptions.length === classCount) return { numbers: roots.map(getClassNumber), descriptions };
    classCount = descriptions.length;
    const ranks = new Map(descriptions.map((description, rank) => [description, rank]));
    classNumbers = new Map([...descriptionsByType].map(([type, description]) => [type, ranks.get(description)!]));
  }
}

const toSortedSet = (items: readonly unknown[]): string[] => [...new Set(items.map(toCanonicalJson))].sort();

const isExperimental = (reference: TypeReference): boolean => reference.getAnnotation("experimental") === true;

/** Describes each variant of a type, independently of how its unions and enums are nested. */
function describeVariants(reference: TypeReference, getClassNumber: GetClassNumber, flags: InheritedFlags): string[] {
  const { graph, target: type } = reference;
  const constraints = type.extraConstraints ?? [];
  const describe = (constraint: SchemaObject) => describeConstraint(graph, constraint, getClassNumber);
  const members = type.kind === "union" || type.kind === "enum" ? type.members : undefined;
  if (!members) {
    const isOpen = flags.isOpen || reference.isOpen;
    const constraintSet = toSortedSet(constraints.map(describe));
    return describeLeaf(graph, type as LeafType, getClassNumber).map((form) => {
      const isExtensible = type.kind === "object" || (type.kind === "enum" && form[1] !== null);
      const isKindInferred = type.isKindInferred === true;
      return JSON.stringify([form, isOpen && isExtensible, flags.isExperimental, isKindInferred, constraintSet]);
    });
  }

  const isEnum = type.kind === "enum";
  const opensAllMembers = isEnum || reference.isDeclaredOpen || !members.some((member) => member.isOpen);
  const isOpen = flags.isOpen || (reference.isOpen && opensAllMembers);
  const variants = members
    // An unconstrained string among the members of an enum is another notation for `open`.
    .filter((member) => !isEnum || member.target.kind !== "string" || isExperimental(member))
    .flatMap((member) => {
      const memberFlags = { isOpen, isExperimental: flags.isExperimental || isExperimental(member) };
      return describeVariants(member, getClassNumber, memberFlags);
    });
  const exclusions = constraints.filter(({ oneOf }) => oneOf).map((oneOf) => toCanonicalJson(describe(oneOf)));
  return [...variants, ...exclusions];
}

const describeValue = (value: Json) => ["value", value === null ? null : toCanonicalJson(value)];

function describeLeaf(graph: TypeGraph, type: LeafType, getClassNumber: GetClassNumber): unknown[][] {
  const describeChild = (child: TypeReference) => [getClassNumber(child), isExperimental(child)];
  switch (type.kind) {
    case "never":
      return [];
    case "any":
      return [["any"]];
    case "null":
      return [describeValue(null)];
    case "boolean":
      return [true, false].map(describeValue);
    case "enum":
      return type.values.map(describeValue);
    case "string":
      return [["string", type.minLength, type.maxLength, toSortedSet(type.patterns), type.format]];
    case "number": {
      const { integer, lower, upper, multiples, format } = type;
      const bounds = [describeBound(lower, 1, integer), describeBound(upper, -1, integer)];
      return [["number", integer, ...bounds, toSortedSet(multiples), format]];
    }
    case "array": {
      const { prefix, items, minItems, maxItems, unique } = type;
      return [["array", prefix.map(describeChild), describeChild(items), minItems, maxItems, unique]];
    }
    case "object": {
      const fields = [...type.fields.values()]
        .sort((left, right) => (left.name < right.name ? -1 : 1))
        .map((field) => {
          const defaultValue = toCanonicalJson(field.type.getAnnotation("default"));
          return [field.name, field.required, describeChild(field.type), defaultValue];
        });
      const patterns = toSortedSet(type.patterns.map((entry) => [entry.pattern, describeChild(entry.type)]));
      return [["object", fields, patterns, describeChild(type.rest ?? graph.any)]];
    }
  }
}

/** Makes the bound of an integer inclusive. `sign` is 1 for a lower bound and -1 for an upper bound. */
function describeBound({ value, exclusive }: Bound, sign: 1 | -1, isInteger: boolean): [number, boolean] {
  if (!isInteger) return [value, exclusive];
  const limit = exclusive ? Math.floor(sign * value) + 1 : Math.ceil(sign * value);
  return [sign * limit, false];
}

/** Replaces each schema in an extra constraint with its class number, and sorts each list whose order has no meaning. */
function describeConstraint(graph: TypeGraph, constraint: SchemaObject, getClassNumber: GetClassNumber): unknown {
  const describeSchema = (schema: Schema) => getClassNumber(graph.getReference(schema));
  return mapValues(constraint, (value, keyword) => {
    const applicator = applicators.get(keyword);
    if (applicator === "one") return describeSchema(value as Schema);
    if (applicator === "map") return mapValues(value as Record<string, Schema>, describeSchema);
    if (applicator === "list") {
      const numbers = (value as Schema[]).map(describeSchema);
      return keyword === "prefixItems" ? numbers : numbers.sort((left, right) => left - right);
    }
    if (keyword === "dependentRequired") return mapValues(value as Record<string, string[]>, toSortedSet);
    return keyword === "required" ? toSortedSet(value as string[]) : value;
  });
}

import { getAlternatives } from "../ir/alternatives.js";
import { getTagValues, getVariants, isCatchAll } from "../ir/classify-unions.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { ObjectType, Type, UnionVariant } from "../ir/types.js";
import { isSameJson, type Json } from "../json-schema/json.js";
import { parseReferenceName, type Schema, type SchemaObject } from "../json-schema/schema.js";
import { isValidValue } from "../validation/is-valid-value.js";

const anyString: Schema = { type: "string" };

/** Returns a copy of `schema` with `experimental: true`. The schema `false` cannot have keywords, and is unchanged. */
export function addExperimentalMark(schema: Schema): Schema {
  if (schema === false) return false;
  return schema === true ? { experimental: true } : { ...schema, experimental: true };
}

/** Walks the schemas of the full protocol in parallel with the stable types, and marks each part that those lack. */
export class ExperimentalMarker {
  /** The stable types that each schema has been compared with. */
  readonly #visited = new Map<SchemaObject, Set<Type>>();
  /** Deferred until the walk ends, because `fullGraph` caches the types of the schemas that they change. */
  readonly #edits: (() => void)[] = [];

  constructor(private readonly fullGraph: TypeGraph) {}

  hasVisited(schema: Schema): boolean {
    return typeof schema === "object" && this.#visited.has(schema);
  }

  /** Adds the marks to the compared schemas, in place. */
  applyMarks(): void {
    for (const edit of this.#edits.splice(0)) edit();
  }

  /** Finds the parts of `schema` that `stable` lacks. `conjuncts` are the other schemas that apply to the same value. */
  compare(schema: Schema | undefined, stable: TypeReference | undefined, conjuncts: readonly Schema[] = []): void {
    if (typeof schema !== "object" || stable === undefined) return;
    const { target } = stable;
    if (target.kind === "any" || this.#visited.get(schema)?.has(target)) return;
    this.#visited.getOrInsertComputed(schema, () => new Set()).add(target);

    const { $ref, allOf = [], anyOf, oneOf, ...ownKeywords } = schema;
    const bases = $ref === undefined ? allOf : [this.fullGraph.getSchema(parseReferenceName($ref)), ...allOf];
    for (const base of bases) {
      this.compare(base, stable, [...conjuncts, ownKeywords, ...bases.filter((other) => other !== base)]);
    }
    for (const members of [anyOf, oneOf]) {
      if (members) this.#compareMembers(members, stable, [...conjuncts, ownKeywords, ...bases]);
    }
    if (schema.properties) this.#compareFields(schema.properties, stable);
    if (schema.enum) this.#compareEnumValues(schema, stable);
    this.#compareElements(schema, stable);
  }

  /** Compares the elements of an array and the values of a map. */
  #compareElements(schema: SchemaObject, stable: TypeReference): void {
    const stableTypes = getAlternatives(stable).map(({ type }) => type);
    const itemTypes = stableTypes.flatMap((type) => (type.kind === "array" ? [type.items] : []));
    if (itemTypes.length > 0) this.compare(schema.items, joinTypes(itemTypes));
    for (const type of stableTypes) {
      if (type.kind === "array") schema.prefixItems?.forEach((item, index) => this.compare(item, type.prefix[index]));
      if (type.kind !== "object") continue;
      this.compare(schema.additionalProperties, type.rest);
      for (const entry of type.patterns) this.compare(schema.patternProperties?.[entry.pattern], entry.type);
    }
  }

  #compareFields(properties: Record<string, Schema>, stable: TypeReference): void {
    const stableObjects = getAlternatives(stable).flatMap(({ type }) => (type.kind === "object" ? type : []));
    if (stableObjects.length === 0) return;
    for (const [name, field] of Object.entries(properties)) {
      const fieldTypes = stableObjects.flatMap(({ fields }) => fields.get(name)?.type ?? []);
      if (fieldTypes.length > 0) this.compare(field, joinTypes(fieldTypes));
      else this.#edits.push(() => (properties[name] = addExperimentalMark(field)));
    }
  }

  #compareMembers(members: Schema[], stable: TypeReference, conjuncts: readonly Schema[]): void {
    const stableVariants = getVariants(stable);
    const getAcceptedTypes = (variant: UnionVariant) =>
      isOpenEnumValue(variant) ? [variant.reference, stable.graph.getReference(anyString)] : [variant.reference];
    for (const [index, member] of members.entries()) {
      // The string member that makes an enum open is not a variant.
      if (stableVariants.some(isOpenEnumValue) && this.fullGraph.getReference(member).target.kind === "string")
        continue;
      const variants = getVariants(this.fullGraph.intersectSchemas([...conjuncts, member]));
      const matches = variants.flatMap((variant) => findMatchingVariants(variant, stableVariants));
      if (matches.length > 0) this.compare(member, joinTypes(matches.flatMap(getAcceptedTypes)), conjuncts);
      else if (variants.length > 0) this.#edits.push(() => (members[index] = addExperimentalMark(member)));
    }
  }

  /** An enum value cannot have keywords, so the added values move to a union member of their own. */
  #compareEnumValues(schema: SchemaObject, stable: TypeReference): void {
    const stableVariants = getVariants(stable);
    const addedValues = schema.enum!.filter((value) => !stableVariants.some((variant) => hasValue(variant, value)));
    if (addedValues.length === 0) return;
    this.#edits.push(() => {
      const stableValues = schema.enum?.filter((value) => !addedValues.includes(value));
      if (!stableValues?.length || schema.oneOf) return;
      const typeKeyword = schema.type !== undefined && { type: schema.type };
      schema.oneOf = [
        { ...typeKeyword, enum: stableValues },
        addExperimentalMark({ ...typeKeyword, enum: addedValues }),
      ];
      delete schema.enum;
      delete schema.type;
    });
  }
}

const isOpenEnumValue = ({ type }: UnionVariant): boolean => type.kind === "enum" && type.isOpen;

/** Returns the union of `references`, or their only element. */
function joinTypes(references: readonly TypeReference[]): TypeReference {
  const first = references[0]!;
  return references.every((reference) => reference === first) ? first : first.graph.createUnion(references);
}

function hasValue({ discriminator, reference }: UnionVariant, value: Json): boolean {
  return discriminator.kind === "literal" ? isSameJson(discriminator.value, value) : isValidValue(reference, value);
}

/** Returns the stable variants that `variant` can correspond to. Among objects, those with most shared fields match. */
function findMatchingVariants(variant: UnionVariant, stableVariants: readonly UnionVariant[]): UnionVariant[] {
  const { discriminator, type } = variant;
  if (discriminator.kind === "literal") return stableVariants.filter((other) => hasValue(other, discriminator.value));
  if (type.kind !== "object") {
    const acceptsNull = (other: UnionVariant) => type.kind === "null" && hasValue(other, null);
    return stableVariants.filter((other) => other.type.kind === type.kind || acceptsNull(other));
  }
  const candidates = stableVariants.flatMap((other) => {
    if (other.type.kind !== "object" || !canExtend(type, other.type)) return [];
    return { other, sharedCount: [...other.type.fields.keys()].filter((name) => type.fields.has(name)).length };
  });
  const maxSharedCount = Math.max(...candidates.map(({ sharedCount }) => sharedCount));
  return candidates.filter(({ sharedCount }) => sharedCount === maxSharedCount).map(({ other }) => other);
}

/** Whether `type` has every required field of `stableType`, and no conflicting tag value. */
function canExtend(type: ObjectType, stableType: ObjectType): boolean {
  if (isCatchAll(type) !== isCatchAll(stableType)) return false;
  return stableType.fields.values().every(({ name, required }) => {
    if (required && !type.fields.has(name)) return false;
    const values = getTagValues(type, name);
    const stableValues = getTagValues(stableType, name);
    return !values || !stableValues || values.some((value) => stableValues.includes(value));
  });
}

import { getAlternatives, getOnlyAllowedField, getRequiredKeys } from "../../ir/alternatives.js";
import { findDispatch, getVariants } from "../../ir/classify-unions.js";
import { getDeclaredFields } from "../../ir/declared-type.js";
import { findUsableName } from "../../ir/type-names.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { Alternative, Type, UnionType } from "../../ir/types.js";
import { getUnknownVariants } from "../../ir/unknown-variants.js";
import type { Json } from "../../json-schema/json.js";
import type { Declaration, DeclarationBase, UntaggedUnionDeclaration, UntaggedVariant } from "./declarations.js";

/** Returns `T`, if `union` is `T | null`. */
export function findNonNullMember({ members, isOpen, tag }: UnionType): TypeReference | undefined {
  const [member, ...others] = members.filter(({ target }) => target.kind !== "null");
  const isNullable = !tag && members.length > 1 && others.length === 0;
  return isNullable && member?.isOpen === isOpen ? member : undefined;
}

interface EnumValue {
  value: Json;
  reference: TypeReference;
}

/** Returns the values of an enum. A reference that lists several is replaced, since its annotations describe no single one. */
function getEnumValues(reference: TypeReference): EnumValue[] {
  const variants = getVariants(reference);
  return variants.flatMap((variant) => {
    if (variant.discriminator.kind !== "literal") return [];
    const { target } = variant.reference;
    const isOnlyValue = variants.length === 1 || (target.kind === "enum" && target.values.length === 1);
    return { value: variant.discriminator.value, reference: isOnlyValue ? variant.reference : reference.graph.any };
  });
}

function createLiteralVariant({ value, reference }: EnumValue): UntaggedVariant {
  const nameHint = typeof value === "string" ? value : JSON.stringify(value);
  return { nameHint, reference, discriminator: { kind: "literal", value } };
}

/** Returns the declaration for an enum. */
export function createEnum(base: DeclarationBase): Declaration {
  // The enum's own annotations are not repeated on its only value.
  const values = getEnumValues(base.reference).map(({ value, reference }) => ({
    value,
    reference: reference === base.reference ? reference.graph.any : reference,
  }));
  if (values.every((item): item is EnumValue & { value: string } => typeof item.value === "string")) {
    return { ...base, kind: "stringEnum", variants: values };
  }
  return createUnionDeclaration(base, values.map(createLiteralVariant), false);
}

/** Returns the declaration for a union without a tag. A member that is a declared type stays one variant. */
export function createUntaggedUnion(base: DeclarationBase, type: UnionType): UntaggedUnionDeclaration {
  const objects = getAlternatives(base.reference).filter((alternative) => alternative.type.kind === "object");
  const objectsByHint = Map.groupBy(
    objects.map((alternative) => alternative.type),
    getNameHint,
  );

  function getMemberVariants(reference: TypeReference): UntaggedVariant[] {
    const name = findUsableName(reference);
    if (name !== undefined) return [{ nameHint: name, reference, discriminator: { kind: "structural" } }];
    const { target } = reference;
    if (target.kind === "union" && !target.tag) return target.members.flatMap(getMemberVariants);
    if (target.kind === "null") return [createLiteralVariant({ value: null, reference })];
    if (target.kind === "enum") return getEnumValues(reference).map(createLiteralVariant);
    const field = getOnlyAllowedField(target);
    if (field) {
      const discriminator = { kind: "externalTag", key: field.name, body: field.type } as const;
      return [{ nameHint: field.name, reference, discriminator }];
    }
    const nameHint = reference.getAnnotation("title") ?? getDistinctNameHint(target, objectsByHint);
    return [{ nameHint, reference, discriminator: { kind: "structural" } }];
  }

  const variants = type.members.flatMap(getMemberVariants);
  const distinctVariants = new Map(variants.map((variant) => [getVariantIdentity(variant), variant]));
  const isExclusive = type.extraConstraints?.some((constraint) => constraint.oneOf) ?? false;
  return createUnionDeclaration(base, [...distinctVariants.values()], !isExclusive && canOverlap(objects));
}

function createUnionDeclaration(
  base: DeclarationBase,
  variants: UntaggedVariant[],
  hasOverlap: boolean,
): UntaggedUnionDeclaration {
  const unknownVariants = base.reference.isOpen ? getUnknownVariants(base.reference) : [];
  return { ...base, kind: "untaggedUnion", variants, unknownVariants, hasOverlap };
}

/** Returns a key that is equal for two variants that would be written the same. */
function getVariantIdentity(variant: UntaggedVariant): unknown {
  const { discriminator, reference } = variant;
  if (discriminator.kind === "literal") return JSON.stringify(discriminator.value);
  if (discriminator.kind === "externalTag") return variant;
  const name = findUsableName(reference);
  return name === undefined ? reference.target : `type ${name}`;
}

/** Whether one value can match several of `objects` that declare different fields. */
function canOverlap(objects: readonly Alternative[]): boolean {
  const fieldLists = objects.map(({ reference, type }) => [...getDeclaredFields(reference.graph, type).keys()]);
  const distinctFieldLists = new Set(fieldLists.map((names) => JSON.stringify(names)));
  return distinctFieldLists.size > 1 && !findDispatch(objects.map(({ reference }) => reference));
}

/** An object is named after a string constant in it, or else after its first required field. */
function getNameHint(type: Type): string {
  if (type.kind === "number" && type.integer) return "integer";
  if (type.kind === "union") return "object";
  if (type.kind !== "object") return type.kind;
  const requiredFields = [...type.fields.values()].filter(({ required }) => required);
  for (const field of requiredFields) {
    const { target } = field.type;
    const value = target.kind === "enum" && target.values.length === 1 ? target.values[0] : undefined;
    if (typeof value === "string") return value;
  }
  return requiredFields[0]?.name ?? "object";
}

/** Objects that share a hint each add a required field that another of them lacks. */
function getDistinctNameHint(type: Type, objectsByHint: ReadonlyMap<string, Type[]>): string {
  const hint = getNameHint(type);
  const similarObjects = objectsByHint.get(hint) ?? [];
  const distinctKey = getRequiredKeys(type).find((key) =>
    similarObjects.some((other) => !getRequiredKeys(other).includes(key)),
  );
  return distinctKey === undefined ? hint : `${hint} ${distinctKey}`;
}

import type { TypeReference } from "../../ir/type-reference.js";
import type { ArrayType, Discriminator, Field, NumberType, SimpleType, StringType } from "../../ir/types.js";
import type { UnknownVariant } from "../../ir/unknown-variants.js";

/** What Rust and Python write for a `TypeReference`: the type itself, or the name of a declaration. */
export type ResolvedType = InlineType | Declaration;

/** A type that needs no name. An `ArrayType` here has no `prefix`. */
export type InlineType =
  | SimpleType
  | StringType
  | NumberType
  | ArrayType
  | { kind: "tuple"; items: TypeReference[] }
  | { kind: "map"; values: TypeReference }
  | { kind: "nullable"; inner: TypeReference };

/** A type that has a name in the generated code. */
export type Declaration =
  AliasDeclaration | StructDeclaration | StringEnumDeclaration | TaggedUnionDeclaration | UntaggedUnionDeclaration;

/** The members that every declaration has. */
export interface DeclarationBase {
  /** The name of the declared type or message that contains it, then the path from there. */
  path: string[];
  /** The definition declares it under `types`, so `path` has only its name. */
  isNamed: boolean;
  /** The type, with the annotations of the declaration. */
  reference: TypeReference;
}

/** Another name for what `reference` resolves to. */
export interface AliasDeclaration extends DeclarationBase {
  kind: "alias";
}

/** A field of a struct, and the strings that a `not` constraint excludes from it. */
export interface StructField extends Field {
  excludedStrings: string[];
}

/** An object type with declared fields. */
export interface StructDeclaration extends DeclarationBase {
  kind: "struct";
  fields: StructField[];
  /** The type of undeclared keys, if they are data. */
  rest: TypeReference | undefined;
  /** Undeclared keys are rejected. */
  isClosed: boolean;
}

/** An enum whose values are all strings. Each variant's `reference` has the annotations of that value alone. */
export interface StringEnumDeclaration extends DeclarationBase {
  kind: "stringEnum";
  variants: { value: string; reference: TypeReference }[];
}

/** The variant of a tagged union that `tagValue` selects. */
export interface TaggedVariant {
  tagValue: string;
  reference: TypeReference;
  body: Declaration;
  /** `body` declares the tag among its own fields. */
  bodyHasTag: boolean;
}

/** A union in which each value of `tagProperty` selects one object type. */
export interface TaggedUnionDeclaration extends DeclarationBase {
  kind: "taggedUnion";
  tagProperty: string;
  variants: TaggedVariant[];
}

/** A member of an untagged union. `nameHint` can be the same for several variants. */
export interface UntaggedVariant {
  nameHint: string;
  reference: TypeReference;
  discriminator: Exclude<Discriminator, { kind: "internalTag" }>;
}

/** Any other union, or an enum that has a value other than a string. */
export interface UntaggedUnionDeclaration extends DeclarationBase {
  kind: "untaggedUnion";
  variants: UntaggedVariant[];
  /** Empty if the union is closed. */
  unknownVariants: UnknownVariant[];
  /** An object can match several variants, and have fields of each. */
  hasOverlap: boolean;
}

/** Whether `type` is written as a name. */
export const isDeclaration = (type: ResolvedType): type is Declaration => "path" in type;

/** Returns the type of the data that `variant` carries. A literal has none. */
export function getVariantData({ discriminator, reference }: UntaggedVariant): TypeReference | undefined {
  if (discriminator.kind === "literal") return undefined;
  return discriminator.kind === "externalTag" ? discriminator.body : reference;
}

/** Returns the references directly inside `type`. The bodies of tagged variants are declarations, not references. */
export function getChildReferences(type: ResolvedType): TypeReference[] {
  switch (type.kind) {
    case "array":
      return [type.items];
    case "tuple":
      return type.items;
    case "map":
      return [type.values];
    case "nullable":
      return [type.inner];
    case "alias":
      return [type.reference];
    case "struct":
      return [...type.fields.map((field) => field.type), ...(type.rest ? [type.rest] : [])];
    case "untaggedUnion":
      return type.variants.flatMap((variant) => getVariantData(variant) ?? []);
    default:
      return [];
  }
}

import type { SourceLocation } from "../diagnostics/source-location.js";
import type { Json } from "../json-schema/json.js";
import type { SchemaObject } from "../json-schema/schema.js";
import type { TypeReference } from "./type-reference.js";

/** The meaning of a schema, with `$ref` followed and `allOf` merged. Children are references, so types can be recursive. */
export type Type = LeafType | UnionType;

/** Any type but a union. */
export type LeafType = SimpleType | StringType | NumberType | EnumType | ArrayType | ObjectType;

interface TypeBase {
  source: SourceLocation;
  /** Keywords that no member of the type expresses, such as `not`. They can reject values that the type allows. */
  extraConstraints?: SchemaObject[];
  /** The schema has no `type`, so it also accepts values of other JSON types. `kind` comes from its other keywords. */
  isKindInferred?: boolean;
}

/** A type that has no parameters. */
export interface SimpleType extends TypeBase {
  kind: "any" | "never" | "null" | "boolean";
}

/** A string, with its length in code points. */
export interface StringType extends TypeBase {
  kind: "string";
  minLength: number;
  maxLength: number;
  patterns: string[];
  format: string | undefined;
}

/** A lower or upper limit of a number. `value` is infinite when there is none. */
export interface Bound {
  value: number;
  exclusive: boolean;
}

/** A number or an integer. */
export interface NumberType extends TypeBase {
  kind: "number";
  integer: boolean;
  /** TypeScript holds the integer as a `bigint`. */
  isBigInt: boolean;
  /** The declared bounds. `getEffectiveBounds` adds the range of `format`. */
  lower: Bound;
  upper: Bound;
  multiples: number[];
  format: string | undefined;
}

/** A list of values, from `enum` or `const`. */
export interface EnumType extends TypeBase {
  kind: "enum";
  values: Json[];
  /** Readers accept any other value of the same JSON type. */
  isOpen: boolean;
  /** Set when the enum is written as a union, whose members have their own annotations. */
  members?: TypeReference[];
}

/** A list or a tuple. */
export interface ArrayType extends TypeBase {
  kind: "array";
  prefix: TypeReference[];
  /** The type of each element after the prefix. */
  items: TypeReference;
  minItems: number;
  maxItems: number;
  unique: boolean;
}

/** A declared property of an object. */
export interface Field {
  name: string;
  type: TypeReference;
  required: boolean;
  source: SourceLocation;
}

/** A record, a map, or both. */
export interface ObjectType extends TypeBase {
  kind: "object";
  fields: ReadonlyMap<string, Field>;
  patterns: { pattern: string; type: TypeReference }[];
  /** The type of undeclared keys. Absent when they are tolerated but carry no data. */
  rest: TypeReference | undefined;
}

/** A union that is neither an enum nor `any`. `classifyUnion` builds it. */
export interface UnionType extends TypeBase {
  kind: "union";
  /** The union as it is written: a member may be a named type, another union, or have several tag values. */
  members: TypeReference[];
  /** Readers accept unknown variants of this union or of one of its members. */
  isOpen: boolean;
  /** The keywords beside the union, which an unknown variant satisfies too. */
  base: TypeReference;
  /** Set when each value of one property selects exactly one object type. */
  tag?: { property: string; alternatives: TaggedAlternative[] };
}

/** One leaf of a union, after nested unions are flattened. */
export interface Alternative {
  reference: TypeReference;
  type: LeafType;
  /** Set when the innermost union around the leaf is tagged by this property. */
  tagProperty?: string;
}

/** The object type that one value of a union's tag selects. It includes the tag. */
export interface TaggedAlternative extends Alternative {
  type: ObjectType;
  tagProperty: string;
  tagValue: string;
}

/** How a reader recognises one variant of an enum or union. */
export type Discriminator =
  | { kind: "literal"; value: Json }
  | { kind: "internalTag"; property: string; value: string }
  /** The variant is an object with the one property `key`, whose value is `body`. */
  | { kind: "externalTag"; key: string; body: TypeReference }
  /** Only its JSON type or its structure identifies the variant. */
  | { kind: "structural" };

/** A variant of an enum or union. Several variants share a discriminator when one tag value has several forms. */
export interface UnionVariant {
  /** The string literal, tag value or key, if the variant has one. */
  name: string | undefined;
  /** The whole variant, with its tag. */
  reference: TypeReference;
  type: LeafType;
  discriminator: Discriminator;
}

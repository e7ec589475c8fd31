import type { NodePath } from "../../diagnostics/source-location.js";
import { areTypesEqual, isStructuralKeyword } from "../../ir/equality.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { Json } from "../../json-schema/json.js";
import type { MessagePart } from "../message-parts.js";
import { type VersionPair, type VersionSide, versionSides } from "../version-pair.js";
import type { WitnessCandidates } from "../witnesses/candidates.js";

/** The old and the new type at one position. */
export type TypePair = VersionPair<TypeReference>;

/** The position of a type: its `path` as approvals quote it, and its node in the new definition. */
export interface TypeLocation {
  path: string;
  sourcePath: NodePath;
  /** The node that declares the fields, if the type is an object. */
  fieldsPath: NodePath;
}

/** Values that the reading version accepts, but ignores or interprets differently than the writing version. */
export interface SemanticBreak {
  writer: VersionSide;
  /** A sentence that states the effect, since no witness can show it. */
  explanation: string;
  /** Limits the break to some message parts. By default it applies to all. */
  appliesTo?: (part: MessagePart) => boolean;
}

/** One difference between two types, as it is passed to `TypeComparison.report`. */
export interface DifferenceReport {
  code: string;
  text: string;
  /** The default is the location of the compared types. */
  location?: TypeLocation;
  /** Returns `undefined` if the other version accepts every value that `writer` writes, which is the default. */
  findCandidates?: (writer: VersionSide) => WitnessCandidates | undefined;
  semanticBreaks?: SemanticBreak[];
  isExperimental?: boolean;
}

/** Puts the `value` of a child into a minimal value of its parent, as the `writer` version declares it. */
export type WrapValue = (writer: VersionSide, value: Json) => Json | undefined;

/** The context in which one pair of types is compared. */
export interface TypeComparison {
  types: TypePair;
  location: TypeLocation;
  report(difference: DifferenceReport): void;
  /** Compares a child in both directions. Without `wrap`, a value of the child is a value of its parent. */
  compareChild(types: TypePair, location: TypeLocation, options?: { wrap?: WrapValue; isExperimental?: boolean }): void;
  /** Returns values of `writerType` that `readerType` may reject, and reports no difference between the two. */
  findRejectedValues(
    writer: VersionSide,
    writerType: TypeReference,
    readerType: TypeReference,
  ): WitnessCandidates | undefined;
}

/** Whether two types have the same structure, whatever their formats and annotations. */
export const haveSameStructure = (types: TypePair): boolean => areTypesEqual(types.old, types.new, isStructuralKeyword);

/** Whether two types are equal in everything that a peer could detect. */
export const areIdentical = (types: TypePair): boolean => areTypesEqual(types.old, types.new);

/** Returns a semantic break for each of the two versions as the writer. */
export const createMutualBreaks = (explanation: string): SemanticBreak[] =>
  versionSides.map((writer) => ({ writer, explanation }));

/** Returns the location of a child, which adds `suffix` to the path and `keys` to the source path of `parent`. */
export const extendLocation = (parent: TypeLocation, suffix: string, ...keys: NodePath): TypeLocation => ({
  path: parent.path + suffix,
  sourcePath: [...parent.sourcePath, ...keys],
  fieldsPath: [...parent.sourcePath, ...keys, "fields"],
});

/** Returns the location of the declared type `name`. */
export const getDeclarationLocation = (name: string): TypeLocation => ({
  path: name,
  sourcePath: ["types", name],
  fieldsPath: ["types", name, "fields"],
});

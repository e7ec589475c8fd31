import type { TypeGraph } from "../../ir/type-graph.js";
import { findUsableName, getBaseNames } from "../../ir/type-names.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { ArrayType, TaggedAlternative, Type } from "../../ir/types.js";
import {
  type Declaration,
  type DeclarationBase,
  getVariantData,
  type InlineType,
  type ResolvedType,
  type StructDeclaration,
  type TaggedVariant,
} from "./declarations.js";
import { createStruct, findMapValueType, isVariantWithoutTag } from "./structs.js";
import { createEnum, createUntaggedUnion, findNonNullMember } from "./unions.js";

/** Rust implements its traits for tuples up to this length. */
const maxTupleLength = 12;

/** Walks a type graph, and declares each anonymous object, enum and union under the first path that reaches it. */
export class Hoister {
  /** The declared types come first. */
  readonly declarations: Declaration[] = [];
  readonly namedDeclarations = new Map<string, Declaration>();
  readonly resolvedTypes = new Map<TypeReference, ResolvedType>();
  readonly #graph: TypeGraph;
  readonly #anonymousTypes = new Map<Type, ResolvedType>();
  /** The inline types that enclose the current one. */
  readonly #enclosingTypes = new Set<Type>();
  /** The declarations whose children are not visited yet. With a queue, a long chain of types needs no deep recursion. */
  readonly #queue = new Set<Declaration>();

  constructor(graph: TypeGraph) {
    this.#graph = graph;
    this.visit(graph.any, []);
    for (const name of graph.declarationNames) {
      const reference = graph.getDeclaration(name);
      const base = { path: [name], isNamed: true, reference };
      const declaration = findUsableName(reference) === undefined ? createDeclaration(base) : undefined;
      this.namedDeclarations.set(name, this.declare(declaration ?? { ...base, kind: "alias" }));
    }
    this.visitQueue();
  }

  /** Adds `declaration` to the result, and queues its children. */
  declare<Declared extends Declaration>(declaration: Declared): Declared {
    this.declarations.push(declaration);
    this.#queue.add(declaration);
    return declaration;
  }

  /** Resolves `reference`. If it needs a declaration and has none yet, it gets one at `path`. */
  visit(reference: TypeReference, path: string[]): ResolvedType {
    return this.resolvedTypes.getOrInsertComputed(reference, () => {
      const name = findUsableName(reference);
      if (name !== undefined) return this.namedDeclarations.get(name) ?? this.visit(this.#graph.any, path);
      return this.#anonymousTypes.getOrInsertComputed(reference.target, () => this.#hoist(reference, path));
    });
  }

  /** Visits the children of each queued declaration, until none is left. */
  visitQueue(): void {
    for (const declaration of this.#queue) this.#visitChildren(declaration);
  }

  /** Visits the types of the fields and of the other keys of a struct. */
  visitFields({ fields, rest, path }: StructDeclaration): void {
    for (const field of fields) this.visit(field.type, [...path, field.name]);
    if (rest) this.visit(rest, [...path, "value"]);
  }

  #hoist(reference: TypeReference, path: string[]): ResolvedType {
    const declaration = createDeclaration({ path, isNamed: false, reference });
    if (declaration) return this.declare(declaration);
    this.#enclosingTypes.add(reference.target);
    const inlineType = this.#createInlineType(reference.target, path);
    this.#enclosingTypes.delete(reference.target);
    return inlineType;
  }

  #visitChildren(declaration: Declaration): void {
    if (!this.#queue.delete(declaration)) return;
    const { path, reference, isNamed } = declaration;
    // Bases go first, so that the types inside one are named after it, and not after a type that extends it.
    for (const name of isNamed ? getBaseNames(reference) : []) {
      const base = this.namedDeclarations.get(name);
      if (base) this.#visitChildren(base);
    }
    if (declaration.kind === "alias") this.visit(reference, path);
    else if (declaration.kind === "struct") this.visitFields(declaration);
    else if (declaration.kind === "untaggedUnion") {
      for (const variant of declaration.variants) {
        const data = getVariantData(variant);
        if (data) this.visit(data, [...path, variant.nameHint]);
      }
    } else if (declaration.kind === "taggedUnion" && reference.target.kind === "union") {
      const { alternatives } = reference.target.tag!;
      declaration.variants = alternatives.map((alternative) => this.#createTaggedVariant(alternative, path));
    }
  }

  #createTaggedVariant({ reference, type, tagProperty, tagValue }: TaggedAlternative, path: string[]): TaggedVariant {
    const name = findUsableName(reference);
    if (name !== undefined) return { tagValue, reference, body: this.namedDeclarations.get(name)!, bodyHasTag: true };
    const baseName = getBaseNames(reference).find((candidate) =>
      isVariantWithoutTag(this.#graph.getDeclaration(candidate), type, tagProperty),
    );
    const base = { path: [...path, tagValue], isNamed: false, reference: this.#graph.any };
    const body =
      baseName === undefined
        ? this.declare(createStruct(base, type, tagProperty))
        : this.namedDeclarations.get(baseName)!;
    return { tagValue, reference, body, bodyHasTag: false };
  }

  #createInlineType(type: Type, path: string[]): InlineType {
    switch (type.kind) {
      case "array":
        return this.#createSequenceType(type, path);
      case "object":
        return { kind: "map", values: this.#visitElement(findMapValueType(this.#graph, type)!, [...path, "value"]) };
      case "union": {
        // The path of a declared type is taken by its alias.
        const innerPath = path.length === 1 ? [...path, "value"] : path;
        return { kind: "nullable", inner: this.#visitElement(findNonNullMember(type)!, innerPath) };
      }
      default:
        return type as InlineType;
    }
  }

  #createSequenceType(type: ArrayType, path: string[]): InlineType {
    const { prefix, items, minItems, maxItems } = type;
    if (prefix.length === 0) return { ...type, items: this.#visitElement(items, [...path, "item"]) };
    const maxLength = items.isForbidden ? Math.min(maxItems, prefix.length) : maxItems;
    const isTuple = minItems === prefix.length && maxLength === minItems && maxLength <= maxTupleLength;
    if (!isTuple) return { ...type, prefix: [], items: this.#graph.any };
    return { kind: "tuple", items: prefix.map((item, index) => this.#visitElement(item, [...path, String(index)])) };
  }

  /** Visits and returns a child of an inline type. A cycle without a declaration on it cannot be written, so it ends in `any`. */
  #visitElement(reference: TypeReference, path: string[]): TypeReference {
    if (this.#enclosingTypes.has(reference.target) && findUsableName(reference) === undefined) return this.#graph.any;
    this.visit(reference, path);
    return reference;
  }
}

/** Returns `undefined` if the type can be written inline. A tagged union gets its variants when it is visited. */
function createDeclaration(base: DeclarationBase): Declaration | undefined {
  const { graph, target } = base.reference;
  switch (target.kind) {
    case "object":
      return findMapValueType(graph, target) ? undefined : createStruct(base, target);
    case "enum":
      return createEnum(base);
    case "union":
      if (target.tag) return { ...base, kind: "taggedUnion", tagProperty: target.tag.property, variants: [] };
      return findNonNullMember(target) ? undefined : createUntaggedUnion(base, target);
    default:
      return undefined;
  }
}

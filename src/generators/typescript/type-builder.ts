import { getDeclaredType } from "../../ir/declared-type.js";
import { isEmptyType } from "../../ir/emptiness.js";
import { getFieldNames } from "../../ir/fields.js";
import type { TypeGraph } from "../../ir/type-graph.js";
import { findUsableName, getBaseNames } from "../../ir/type-names.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { ArrayType, EnumType, Field, ObjectType, UnionType } from "../../ir/types.js";
import { getUnknownVariants, type UnknownVariant } from "../../ir/unknown-variants.js";
import { getJsonType, isInheritedKey, type JsonType } from "../../json-schema/json.js";
import { getDocumentation } from "../documented.js";
import { getTypeIdentifier } from "./names.js";
import type { TypeNode } from "./printer.js";
import {
  countPrintedNodes,
  createArrayNode,
  createIntersectionNode,
  createLiteralNode,
  createObjectNode,
  createOpenPrimitiveNode,
  createRawNode,
  createTupleNode,
  createUnionNode,
  getNodeCode,
  type PropertyNode,
} from "./type-nodes.js";

/** No literal is assignable to this type, so a `case` narrows to a known variant and only `default` gets the others. */
const unknownTagType = "`${string} (unknown)`";
const maxTupleLength = 8;

// Tuples, index signatures and derived types repeat their children, so their size is exponential in the nesting depth.
// Above these limits, a wider type is emitted.
const maxNodeCount = 1000;
const maxDerivedTypeCount = 100;

/** The type of any value of each JSON type. The nodes are shared, so that `createUnionNode` removes duplicates. */
const openNodes: Record<JsonType, TypeNode> = {
  string: createOpenPrimitiveNode("string"),
  number: createOpenPrimitiveNode("number"),
  boolean: createRawNode("boolean"),
  null: createRawNode("null"),
  array: createArrayNode(createRawNode("unknown")),
  object: createObjectNode([], createRawNode("unknown")),
};

/** Converts types of the IR to TypeScript type nodes. */
export class TypeNodeBuilder {
  /** The declared types that the nodes refer to. */
  readonly referencedNames = new Set<string>();
  readonly #graph: TypeGraph;
  readonly #qualifier: string;
  /** The anonymous types that are being expanded. */
  readonly #ancestors = new Set<TypeReference>();
  #derivedTypeCount = 0;

  /** `qualifier` is written before the identifier of each declared type. */
  constructor(graph: TypeGraph, qualifier = "") {
    this.#graph = graph;
    this.#qualifier = qualifier;
  }

  /** Returns the name of `reference` if it has one, and otherwise its structure. */
  build(reference: TypeReference): TypeNode {
    const name = findUsableName(reference);
    if (name !== undefined) return this.#buildName(name);
    if (isEmptyType(reference)) return createRawNode("never");

    if (this.#ancestors.size === 0) this.#derivedTypeCount = 0;
    const isDerived = getBaseNames(reference).length > 0;
    const exceedsLimit = isDerived && this.#derivedTypeCount > maxDerivedTypeCount;
    if (exceedsLimit || this.#ancestors.has(reference)) return this.#buildApproximation(reference);

    if (isDerived) this.#derivedTypeCount++;
    this.#ancestors.add(reference);
    const node = this.#buildStructure(reference);
    this.#ancestors.delete(reference);
    return node;
  }

  /** Returns the property for a field of an object. */
  buildProperty({ name, type: reference, required }: Field): PropertyNode {
    const members = [this.build(reference)];
    // To TypeScript, an object without its own `constructor` has the inherited one.
    if (!required && isInheritedKey(name) && !name.startsWith("__")) members.push(createRawNode("globalThis.Function"));
    return { name, required, type: createUnionNode(members), documentation: getDocumentation(reference) };
  }

  /** Returns the node of an object. `tag` becomes its first property, and replaces a field of the same name. */
  buildObject(type: ObjectType, tag?: PropertyNode): TypeNode {
    const { fields, patterns, rest } = getDeclaredType(this.#graph, type);
    const properties = [...fields.values()]
      .filter(({ name }) => name !== tag?.name)
      .map((field) => this.buildProperty(field));
    const entryTypes = patterns.map((pattern) => pattern.type);
    if (rest && !rest.isForbidden) entryTypes.push(rest);
    const indexType = entryTypes.length > 0 ? this.#buildIndexType(entryTypes, properties) : undefined;
    return createObjectNode(tag ? [tag, ...properties] : properties, indexType);
  }

  /** An index signature also covers `properties`. If one of its types is `unknown`, the others must not be imported. */
  #buildIndexType(entryTypes: readonly TypeReference[], properties: readonly PropertyNode[]): TypeNode {
    const isUnknown =
      entryTypes.some((reference) => !findUsableName(reference) && reference.target.kind === "any") ||
      properties.some(({ type }) => getNodeCode(type) === "unknown" || countPrintedNodes(type) > maxNodeCount);
    return isUnknown ? createRawNode("unknown") : createUnionNode(entryTypes.map((reference) => this.build(reference)));
  }

  #buildName(name: string): TypeNode {
    this.referencedNames.add(name);
    return createRawNode(this.#qualifier + getTypeIdentifier(name));
  }

  /** An anonymous derived type cannot refer to itself, so it is approximated by its base and the keys that it adds. */
  #buildApproximation(reference: TypeReference): TypeNode {
    const [baseName] = getBaseNames(reference);
    if (baseName === undefined) return createRawNode("unknown");
    const base = this.#buildName(baseName);
    const inheritedNames = getFieldNames(this.#graph.getDeclaration(baseName));
    const addedProperties = getFieldNames(reference)
      .filter((name) => !inheritedNames.includes(name))
      .map((name) => ({ name, required: false, type: createRawNode("unknown") }));
    return addedProperties.length > 0 ? createIntersectionNode([base, createObjectNode(addedProperties)]) : base;
  }

  #buildStructure(reference: TypeReference): TypeNode {
    const type = reference.target;
    switch (type.kind) {
      case "any":
        return createRawNode("unknown");
      case "number":
        return createRawNode(type.isBigInt ? "bigint" : "number");
      case "enum":
        return buildEnum(type);
      case "array":
        return this.#buildArray(type);
      case "object":
        return this.buildObject(type);
      case "union":
        return this.#buildUnion(reference, type);
      default:
        return createRawNode(type.kind);
    }
  }

  #buildArray({ prefix, items, minItems, maxItems }: ArrayType): TypeNode {
    const hasShortFixedLength = minItems === maxItems && maxItems > 0 && maxItems <= maxTupleLength;
    if (prefix.length === 0 && !hasShortFixedLength) return createArrayNode(this.build(items));

    const isBounded = maxItems <= Math.max(prefix.length, maxTupleLength);
    const nodes = new Map<TypeReference, TypeNode>();
    const buildOnce = (reference: TypeReference) => nodes.getOrInsertComputed(reference, () => this.build(reference));
    const length = isBounded ? maxItems : prefix.length;
    const elements = Array.from({ length }, (_, index) => buildOnce(prefix[index] ?? items));
    const fullTuple = createTupleNode(elements, isBounded ? undefined : buildOnce(items));
    // The printer can emit one tuple for each length itself, but it omits the parentheses around their union.
    const shorterTuples = elements.map((_, count) => createTupleNode(elements.slice(0, count))).slice(minItems);
    const tuples = createUnionNode([...shorterTuples, fullTuple]);
    return countPrintedNodes(tuples) > maxNodeCount ? createArrayNode(createUnionNode([...nodes.values()])) : tuples;
  }

  #buildUnion(reference: TypeReference, { members, tag, isOpen, base }: UnionType): TypeNode {
    const nodes = members.map((member) => (tag ? this.#buildTaggedMember(member, tag.property) : this.build(member)));
    // The type of an open member includes its unknown variants already.
    if (isOpen && (reference.isDeclaredOpen || !members.some((member) => member.isOpen))) {
      nodes.push(...getUnknownVariants(reference).map((variant) => this.#buildUnknownVariant(variant, base)));
    }
    return createUnionNode(nodes);
  }

  /** A member of a union cannot have a documentation comment, so that of an anonymous object is put on its tag. */
  #buildTaggedMember(member: TypeReference, tagProperty: string): TypeNode {
    const { target } = member;
    const isAnonymous = findUsableName(member) === undefined;
    if (target.kind !== "object" || !isAnonymous || isEmptyType(member) || this.#ancestors.has(member)) {
      return this.build(member);
    }
    const type = this.build(target.fields.get(tagProperty)!.type);
    return this.buildObject(target, {
      name: tagProperty,
      required: true,
      type,
      documentation: getDocumentation(member),
    });
  }

  #buildUnknownVariant(variant: UnknownVariant, { target: base }: TypeReference): TypeNode {
    if (variant.kind === "literal" && variant.jsonType !== "object") {
      return openNodes[variant.jsonType === "integer" ? "number" : variant.jsonType];
    }
    const tag = {
      name: variant.kind === "internalTag" ? variant.property : "(unknown)",
      required: true,
      type: createRawNode(unknownTagType),
      documentation: { description: "A variant that this version does not declare." },
    };
    return base.kind === "object" && base.fields.size > 0 ? this.buildObject(base, tag) : createObjectNode([tag]);
  }
}

function buildEnum({ values, isOpen }: EnumType): TypeNode {
  const unknownValues = isOpen ? values.map((value) => openNodes[getJsonType(value)]) : [];
  return createUnionNode([...values.map(createLiteralNode), ...unknownValues]);
}

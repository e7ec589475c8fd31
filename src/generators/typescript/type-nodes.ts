// Constructors for the syntax tree that printer.ts prints.

import { isRecord, type Json } from "../../json-schema/json.js";
import type { Documented } from "../documented.js";
import { encodeKey, getChildNodes, isPrintableAscii, type TypeNode } from "./printer.js";
import { formatDocumentation, quote } from "./syntax.js";

/** A property of an object type. */
export interface PropertyNode {
  name: string;
  type: TypeNode;
  required: boolean;
  documentation?: Documented;
}

/** Creates a type that is printed as `code`. */
export const createRawNode = (code: string): TypeNode => ({ type: "CUSTOM_TYPE", params: code });

/** Returns the code of a raw or literal node. */
export function getNodeCode(node: TypeNode): string | undefined {
  if (node.type === "CUSTOM_TYPE") return node.params;
  return node.type === "LITERAL" ? JSON.stringify(node.params) : undefined;
}

/** Creates the type whose only value is `value`. */
export function createLiteralNode(value: Json): TypeNode {
  if (Array.isArray(value)) return createTupleNode(value.map(createLiteralNode));
  if (isRecord(value)) {
    const entries = Object.entries(value);
    return createObjectNode(entries.map(([name, item]) => ({ name, required: true, type: createLiteralNode(item) })));
  }
  // The printer puts a raw negative number in parentheses, without which Babel cannot parse `-1[]`.
  if (value === null || (typeof value === "number" && value < 0)) return createRawNode(String(value));
  if (typeof value === "string" && !isPrintableAscii(value)) return createRawNode(quote(value));
  return { type: "LITERAL", params: value };
}

/** Creates `string & {}` or `number & {}`. In a union it accepts any value, and an editor still completes the literals. */
export const createOpenPrimitiveNode = (primitive: "string" | "number"): TypeNode =>
  createIntersectionNode([createRawNode(primitive), { type: "INTERFACE", params: [], superTypes: [] }]);

/** Creates a union, with nested unions flattened and duplicates removed. */
export function createUnionNode(members: readonly TypeNode[]): TypeNode {
  const flattened = members.flatMap((member) => (member.type === "UNION" ? member.params : [member]));
  const distinct = [...new Map(flattened.map((member) => [getNodeCode(member) ?? member, member])).values()];
  return distinct.length > 1 ? { type: "UNION", params: distinct } : (distinct[0] ?? createRawNode("never"));
}

/** Creates `A & B`. */
export const createIntersectionNode = (members: TypeNode[]): TypeNode => ({ type: "INTERSECTION", params: members });

/** Creates `T[]`. */
export const createArrayNode = (items: TypeNode): TypeNode => ({ type: "ARRAY", params: items });

/** Creates `[A, B]`, or `[A, B, ...Rest[]]` if `rest` is given. */
export function createTupleNode(items: TypeNode[], rest?: TypeNode): TypeNode {
  if (items.length === 0) return createRawNode("[]");
  return { type: "TUPLE", params: items, minItems: items.length, ...(rest && { spreadParam: rest }) };
}

/** Creates an object type. With `indexType`, it has an index signature. */
export function createObjectNode(properties: readonly PropertyNode[], indexType?: TypeNode): TypeNode {
  const flags = { isIndexSignature: false, isPatternProperty: false, isUnreachableDefinition: false };
  const params = properties.map(({ name, type, required, documentation }) => {
    const comment = documentation && formatDocumentation(documentation);
    return { ...flags, keyName: encodeKey(name), ast: comment ? { ...type, comment } : type, isRequired: required };
  });
  // `{}` would also accept primitives and objects with any keys.
  const ast = indexType ?? (properties.length === 0 ? createRawNode("never") : undefined);
  if (ast) params.push({ ...flags, keyName: "", ast, isRequired: true, isIndexSignature: true });
  return { type: "INTERFACE", params, superTypes: [] };
}

const printedNodeCounts = new WeakMap<TypeNode, number>();

/** Returns the number of nodes that are printed for `node`. A shared child counts once for each use. */
export function countPrintedNodes(node: TypeNode): number {
  return printedNodeCounts.getOrInsertComputed(node, () => {
    const childCount = getChildNodes(node).reduce((sum, child) => sum + countPrintedNodes(child), 0);
    const signature = node.type === "INTERFACE" ? node.params.find((param) => param.isIndexSignature) : undefined;
    if (!signature || getNodeCode(signature.ast) === "unknown") return 1 + childCount;
    // An index signature repeats the types of the properties.
    return 1 + 2 * childCount - countPrintedNodes(signature.ast);
  });
}

import { findUsableName } from "../../ir/type-names.js";
import type { Type } from "../../ir/types.js";
import type { Json } from "../../json-schema/json.js";
import { isSample } from "../../samples/is-sample.js";
import type { ChangeDescription } from "../change.js";
import { createPair, getOtherSide, mapSides, type VersionPair, type VersionSide } from "../version-pair.js";
import { mergeCandidates, mapCandidates, type WitnessCandidates } from "../witnesses/candidates.js";
import { compareAnnotations, compareExperimentalFlags } from "./annotations.js";
import {
  areIdentical,
  getDeclarationLocation,
  type SemanticBreak,
  type TypeComparison,
  type TypeLocation,
  type TypePair,
  type WrapValue,
} from "./type-comparison.js";
import { compareTypes } from "./unions.js";

/** One difference at a node of the graph. */
export interface Difference extends ChangeDescription {
  /** The values of the node that may be rejected, by the version that writes them. */
  candidates: VersionPair<WitnessCandidates | undefined>;
  semanticBreaks: SemanticBreak[];
  isExperimental: boolean;
}

/** A pair of types, with its own differences and an edge to each child that differs. */
export interface ComparisonNode {
  types: TypePair;
  differences: Difference[];
  edges: ComparisonEdge[];
}

interface ComparisonEdge {
  child: ComparisonNode;
  wrap: WrapValue;
  isExperimental: boolean;
}

const keepValue: WrapValue = (_writer, value) => value;

const isConstantType = ({ kind }: Type) => kind === "any" || kind === "never";

/** Compares types of two versions. Each pair of types has one node, which ends recursion and avoids duplicate changes. */
export class ComparisonGraph {
  readonly #nodes = new Map<Type, Map<Type, ComparisonNode>>();

  /** Compares a whole message part, including its own annotations. Returns `undefined` if the types are identical. */
  compareRoot(types: TypePair, location: TypeLocation, isOptional: boolean): ComparisonNode | undefined {
    if (areIdentical(types)) return undefined;
    const root: ComparisonNode = { types, differences: [], edges: [] };
    const comparison = this.#createComparison(root, location);
    compareExperimentalFlags(comparison, types, location);
    compareAnnotations(comparison, types, location, { isOptional });
    comparison.compareChild(types, location);
    return root;
  }

  #getNode(types: TypePair, location: TypeLocation): ComparisonNode | undefined {
    if (areIdentical(types)) return undefined;
    const nodesByNewType = this.#nodes.getOrInsertComputed(types.old.target, () => new Map());
    const existingNode = nodesByNewType.get(types.new.target);
    if (existingNode) return existingNode;

    const node: ComparisonNode = { types, differences: [], edges: [] };
    // Unrelated positions share the types `unknown` and `never`, so each of them needs its own node.
    if (!isConstantType(types.old.target) || !isConstantType(types.new.target)) {
      nodesByNewType.set(types.new.target, node);
    }
    compareTypes(this.#createComparison(node, findDeclarationLocation(types) ?? location));
    return node;
  }

  #createComparison(node: ComparisonNode, nodeLocation: TypeLocation): TypeComparison {
    return {
      types: node.types,
      location: nodeLocation,
      report({ code, text, location = nodeLocation, findCandidates, semanticBreaks = [], isExperimental = false }) {
        const { path, sourcePath } = location;
        const candidates = mapSides((writer) => findCandidates?.(writer));
        node.differences.push({ code, path, text, sourcePath, candidates, semanticBreaks, isExperimental });
      },
      compareChild: (types, location, { wrap = keepValue, isExperimental = false } = {}) => {
        const child = this.#getNode(types, location);
        if (child) node.edges.push({ child, wrap, isExperimental });
      },
      findRejectedValues: (writer, writerType, readerType) => {
        const root = this.#getNode(createPair(writer, writerType, readerType), nodeLocation);
        if (!root) return undefined;
        const candidates = [...findReachableNodes(root)].flatMap(([descendant, wrap]) =>
          descendant.differences.map((difference) => getRootCandidates(descendant, difference, wrap, writer)),
        );
        return mergeCandidates(candidates);
      },
    };
  }
}

/** Returns the location of the declaration that `types` are two versions of, if there is one. */
function findDeclarationLocation(types: TypePair): TypeLocation | undefined {
  const names = mapSides((side) => findUsableName(types[side]));
  if (names.old === undefined || names.new === undefined) return undefined;
  const { graph, target } = types.new;
  // A position that now refers to another type is a change of that position, not of either type.
  if (names.old !== names.new && graph.schemas.has(names.old)) return undefined;
  return target === graph.getDeclaration(names.new).target ? getDeclarationLocation(names.new) : undefined;
}

/** Returns each node that `root` reaches, with a function that wraps its values along the shortest path from `root`. */
export function findReachableNodes(
  root: ComparisonNode,
  { isStableOnly = false } = {},
): Map<ComparisonNode, WrapValue> {
  const wrappers = new Map<ComparisonNode, WrapValue>([[root, keepValue]]);
  for (const [node, wrapInRoot] of wrappers) {
    for (const { child, wrap, isExperimental } of node.edges) {
      if (wrappers.has(child) || (isStableOnly && isExperimental)) continue;
      wrappers.set(child, (writer, value) => {
        const parentValue = wrap(writer, value);
        return parentValue === undefined ? undefined : wrapInRoot(writer, parentValue);
      });
    }
  }
  return wrappers;
}

/** Returns the candidates of `difference` as values of the root, except those that the reader accepts at `node`. */
export function getRootCandidates(
  node: ComparisonNode,
  difference: Difference,
  wrapInRoot: WrapValue,
  writer: VersionSide,
): WitnessCandidates | undefined {
  const readerType = node.types[getOtherSide(writer)];
  const wrapIfRejected = (value: Json) => (isSample(readerType, value) ? undefined : wrapInRoot(writer, value));
  return mapCandidates(difference.candidates[writer], wrapIfRejected);
}

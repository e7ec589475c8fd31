import type { Json } from "../../json-schema/json.js";
import { isValidValue } from "../../validation/is-valid-value.js";
import type { ChangeDescription } from "../change.js";
import type { MessagePart } from "../message-parts.js";
import { getOtherSide, mapSides, type VersionPair, type VersionSide } from "../version-pair.js";
import type { WitnessCandidates } from "../witnesses/candidates.js";
import {
  ComparisonGraph,
  type ComparisonNode,
  type Difference,
  findReachableNodes,
  getRootCandidates,
} from "./comparison-graph.js";
import type { SemanticBreak, TypePair, WrapValue } from "./type-comparison.js";

/** A message part that reaches a change. */
export interface PartUse {
  part: MessagePart;
  /** Every path from the part to the change passes through something experimental. */
  isExperimental: boolean;
}

/** The fact that one version may write values that the other rejects. */
export interface Rejection extends Omit<WitnessCandidates, "generate"> {
  /** Returns such a value of `part`, checked against both versions, if one can be found. */
  findWitness(part: MessagePart): Json | undefined;
}

/** One difference between two types, independent of which side reads or writes them. */
export interface TypeChange extends ChangeDescription {
  uses: PartUse[];
  /** By the version that writes. */
  rejections: VersionPair<Rejection | undefined>;
  semanticBreaks: SemanticBreak[];
}

/** The path by which one message part reaches a difference. */
interface DifferencePath extends PartUse {
  rootTypes: TypePair;
  node: ComparisonNode;
  difference: Difference;
  wrapInRoot: WrapValue;
}

const maxCandidateCount = 200;

/** Returns each difference between the old and new types of `parts` once, however many parts reach it. */
export function compareParts(parts: readonly MessagePart[]): TypeChange[] {
  const graph = new ComparisonGraph();
  const keys = new Map<Difference, string>();
  const paths = parts.flatMap((part) => findDifferencePaths(graph, part));
  const groups = Map.groupBy(paths, ({ difference }) => keys.getOrInsertComputed(difference, getDifferenceKey));
  return [...groups.values()].map(createTypeChange);
}

function getDifferenceKey({ code, path, text, candidates, semanticBreaks }: Difference): string {
  const semanticWriters = semanticBreaks.map(({ writer }) => writer);
  return JSON.stringify([code, path, text, !candidates.old, !candidates.new, semanticWriters]);
}

function findDifferencePaths(graph: ComparisonGraph, part: MessagePart): DifferencePath[] {
  const { types, path, sourcePath } = part;
  if (!types.old || !types.new) return [];
  const rootTypes = { old: types.old, new: types.new };
  const root = graph.compareRoot(rootTypes, { path, sourcePath, fieldsPath: sourcePath }, part.isOptional);
  if (!root) return [];
  const stableNodes = findReachableNodes(root, { isStableOnly: true });
  return [...findReachableNodes(root)].flatMap(([node, wrapInRoot]) =>
    node.differences.map((difference) => ({
      part,
      isExperimental: part.isExperimental || !stableNodes.has(node) || difference.isExperimental,
      rootTypes,
      node,
      difference,
      wrapInRoot: stableNodes.get(node) ?? wrapInRoot,
    })),
  );
}

function createTypeChange(paths: readonly DifferencePath[]): TypeChange {
  const { code, path, text, sourcePath, candidates, semanticBreaks } = paths[0]!.difference;
  // Stable paths come last, so that each replaces an experimental path from the same part.
  const sortedPaths = paths.toSorted((left, right) => Number(right.isExperimental) - Number(left.isExperimental));
  const pathsByPart = new Map(sortedPaths.map((differencePath) => [differencePath.part, differencePath]));
  const rejections = mapSides((writer): Rejection | undefined => {
    if (!candidates[writer]) return undefined;
    const { generate: _generate, ...flags } = candidates[writer];
    return { ...flags, findWitness: (part) => findWitness(pathsByPart.get(part)!, writer) };
  });
  return { code, path, text, sourcePath, uses: [...pathsByPart.values()], rejections, semanticBreaks };
}

function findWitness(differencePath: DifferencePath, writer: VersionSide): Json | undefined {
  const { rootTypes, node, difference, wrapInRoot } = differencePath;
  let candidateCount = 0;
  for (const value of getRootCandidates(node, difference, wrapInRoot, writer)!.generate()) {
    if (value === undefined) continue;
    if (isValidValue(rootTypes[writer], value) && !isValidValue(rootTypes[getOtherSide(writer)], value)) return value;
    if (++candidateCount >= maxCandidateCount) break;
  }
  return undefined;
}

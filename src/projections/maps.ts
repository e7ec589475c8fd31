import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { ObjectType } from "../ir/types.js";
import { planRead, type SourceCandidate } from "./candidates.js";
import { type ConversionSite, isRootSource, type Planner } from "./planner.js";
import type { FieldStep, MapEntries } from "./steps.js";

/**
 * Returns the type of the data that writers put under an object's undeclared keys, or `never` if they put none.
 * `additionalProperties: true` beside declared fields only tolerates other keys.
 */
export function getMapValueType(graph: TypeGraph, { rest, fields }: ObjectType): TypeReference {
  return !rest || (rest.isUnconstrained && fields.size > 0) ? graph.never : rest;
}

/** Plans the undeclared keys of a wire object. They receive the `unmatched` source fields and the source's map entries. */
export function planMapEntries(
  planner: Planner,
  source: ObjectType,
  target: ObjectType,
  unmatched: readonly SourceCandidate[],
  site: ConversionSite,
): { fields: FieldStep[]; maps: MapEntries[] } {
  const { graph } = planner;
  const targetValueType = getMapValueType(graph, target);
  const fields = unmatched.flatMap((candidate) => {
    const { name } = candidate;
    const matches = target.patterns.filter(({ pattern }) => new RegExp(pattern, "u").test(name));
    const type = matches.length > 0 ? graph.createIntersection(matches.map((match) => match.type)) : targetValueType;
    if (type.isForbidden) return [];
    const fieldSite = { ...site, wirePath: [...site.wirePath, name] };
    return { name, step: planRead(planner, candidate, { type, required: false }, fieldSite) };
  });

  const eventTag = isRootSource(site) && site.sourcePath[0] === "payload" ? ["type"] : [];
  const except = [...new Set([...source.fields.keys(), ...target.fields.keys(), ...eventTag])];
  const sourcePatterns = source.patterns.map(({ pattern }) => pattern);
  const hasExtraPattern = target.patterns.some(({ pattern }) => !sourcePatterns.includes(pattern));
  const keyGroups = [
    ...source.patterns.map(({ pattern, type }, index) => ({
      matching: pattern,
      notMatching: sourcePatterns.slice(0, index),
      type,
    })),
    { matching: undefined, notMatching: sourcePatterns, type: getMapValueType(graph, source) },
  ];
  const maps = keyGroups.flatMap(({ matching, notMatching, type }) => {
    if (type.isForbidden) return [];
    const valueType = target.patterns.find(({ pattern }) => pattern === matching)?.type ?? targetValueType;
    if (valueType.isForbidden || hasExtraPattern) {
      planner.reportMismatch(site, "the source is a map, and the wire object does not accept all of its keys");
      return [];
    }
    const each = planner.recursion.planConversion(planner, type, valueType, { ...site, isElement: true });
    return { matching, notMatching, except, each };
  });
  return { fields, maps };
}

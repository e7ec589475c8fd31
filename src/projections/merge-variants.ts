import { getAlternatives } from "../ir/alternatives.js";
import { getDeclaredType } from "../ir/declared-type.js";
import { getPropertyType } from "../ir/fields.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { ArrayType, ObjectType, UnionVariant } from "../ir/types.js";
import { getMapValueType } from "./maps.js";
import type { ConversionSite, Planner } from "./planner.js";
import { copyStep, type Step } from "./steps.js";

/**
 * Converting a union to itself does not require identifying the variant. Object variants that can overlap are rebuilt as
 * one object with all their fields, and array variants likewise. Returns the step for each variant that is merged.
 */
export function mergeVariants(
  planner: Planner,
  variants: readonly UnionVariant[],
  site: ConversionSite,
): Map<UnionVariant, Step> {
  const { graph, projection } = planner;
  const steps = new Map<UnionVariant, Step>();
  // Whether a value is still valid after `set` or `drop` does depend on its variant.
  const hasSet = site.isTopLevel && Object.keys(projection.set).length > 0;
  if (hasSet || planner.hasDropInside(site.sourcePath)) return steps;
  for (const kind of ["object", "array"]) {
    const group = variants.filter(({ type }) => type.kind === kind);
    if (group.length < 2 || !canOverlap(group)) continue;
    const types = group.map(({ type }) => type);
    const reference =
      kind === "object" ? mergeObjects(graph, types as ObjectType[]) : mergeArrays(graph, types as ArrayType[]);
    const merged = getAlternatives(reference)[0]!;
    const step = planner.recursion.planLeaf(planner, merged, merged, { ...site, isTopLevel: false });
    const call: Step =
      step === copyStep ? copyStep : { kind: "call", conversion: { from: undefined, to: undefined, step } };
    for (const variant of group) steps.set(variant, call);
  }
  return steps;
}

function canOverlap(variants: readonly UnionVariant[]): boolean {
  if (new Set(variants.map(({ name }) => name)).size < variants.length) return true;
  // An externally tagged object that tolerates other keys can also have the key of another variant.
  return variants.some(
    ({ discriminator, type }) =>
      discriminator.kind === "structural" ||
      (discriminator.kind === "externalTag" && !(type as ObjectType).rest?.isForbidden),
  );
}

function mergeObjects(graph: TypeGraph, objectTypes: readonly ObjectType[]): TypeReference {
  const types = objectTypes.map((type) => getDeclaredType(graph, type));
  const names = new Set(types.flatMap(({ fields }) => [...fields.keys()]));
  const entries = [...names].map((name) => {
    const fieldTypes = types.map((type) => getPropertyType(graph, type, name) ?? graph.never);
    return [name, graph.createUnion(fieldTypes).schema];
  });
  const valueTypes = types.flatMap((type) => [
    ...type.patterns.map((entry) => entry.type),
    getMapValueType(graph, type),
  ]);
  const additionalProperties = graph.createUnion(valueTypes).schema;
  return graph.getReference({ type: "object", properties: Object.fromEntries(entries), additionalProperties });
}

function mergeArrays(graph: TypeGraph, types: readonly ArrayType[]): TypeReference {
  const elementType = graph.createUnion(types.flatMap(({ prefix, items }) => [...prefix, items]));
  return graph.getReference({ type: "array", items: elementType.schema });
}

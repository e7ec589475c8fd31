import { type Dispatch, findDispatch, getCommonTag } from "../ir/classify-unions.js";
import type { TypeGraph } from "../ir/type-graph.js";
import { getOpenJsonTypes } from "../ir/unknown-variants.js";
import { type JsonType, mapValues } from "../json-schema/json.js";
import {
  formatReferenceSegment,
  isAnnotation,
  mapChildren,
  parseReferenceName,
  type Schema,
  type SchemaObject,
} from "../json-schema/schema.js";
import { applyAjvWorkarounds } from "./ajv-workarounds.js";
import { getEvaluatedParts } from "./evaluated-parts.js";
import { addFormatRange, addJavaScriptLimits } from "./integer-limits.js";
import { expandOpenKeyword } from "./standard-schema.js";

/**
 * Returns `schema` in the dialect that our Ajv instance compiles. A union whose members are disjoint dispatches to the
 * one that applies, which is faster and gives one error. The keywords are in runtime/keywords.ts and corrections.ts.
 */
export function lowerSchema(graph: TypeGraph, schema: Schema): Schema {
  const lower: LowerChild = (child) => addJavaScriptLimits(graph, child, lowerKeywords(graph, child, lower));
  return lower(schema);
}

type LowerChild = (schema: Schema) => Schema;

const compilerKeywords = new Set(["format", "bigint", "open", "tag"]);

/** Lowers the keywords of `schema` itself, without JavaScript's limits on integers. */
export function lowerKeywords(graph: TypeGraph, schema: Schema, lowerChild: LowerChild): Schema {
  if (typeof schema === "boolean") return schema;
  if (schema.enum?.length === 0) return false;
  const dispatch = createDispatchSchema(graph, schema, lowerChild);
  const source = dispatch || !schema.open ? schema : expandOpenKeyword(graph, schema);
  const constraints: SchemaObject = {};
  for (const keyword in source) {
    const isReplaced = dispatch && (keyword === "anyOf" || keyword === "oneOf" || (keyword === "enum" && schema.open));
    if (!isReplaced && !isAnnotation(keyword) && !compilerKeywords.has(keyword)) constraints[keyword] = source[keyword];
  }
  const lowered = mapChildren(constraints, lowerChild);
  addFormatRange(lowered, schema.format);
  if (lowered.$ref !== undefined)
    lowered.$ref = `#/definitions${formatReferenceSegment(parseReferenceName(lowered.$ref))}`;
  if ("unevaluatedProperties" in schema || "unevaluatedItems" in schema) addEvaluatedParts(graph, schema, lowered);
  const corrected = applyAjvWorkarounds(lowered);
  if (!dispatch) return corrected;
  const overlaps = Object.keys(dispatch).some((keyword) => keyword in corrected);
  return overlaps ? { ...corrected, allOf: [...(corrected.allOf ?? []), dispatch] } : { ...corrected, ...dispatch };
}

function createDispatchSchema(
  graph: TypeGraph,
  schema: SchemaObject,
  lowerChild: LowerChild,
): SchemaObject | undefined {
  if (schema.anyOf && schema.oneOf) return undefined;
  const keyword = schema.oneOf ? "oneOf" : "anyOf";
  const branches = schema[keyword];
  if (!branches) {
    if (!schema.open || !schema.enum) return undefined;
    return { type: [...getOpenJsonTypes(schema.enum), ...(schema.enum.includes(null) ? ["null" as const] : [])] };
  }
  const tag = getCommonTag(graph.getReference(schema));
  const dispatches = findDispatch(graph.getBranches(schema, keyword), tag);
  if (!dispatches || dispatches.size === 0) return undefined;
  // Only `byTag` can accept unknown variants.
  const objectDispatch = dispatches.get("object");
  if (schema.open && (objectDispatch?.kind !== "internalTag" || objectDispatch.property !== tag)) return undefined;

  const members = branches.map(lowerChild);
  const byType = new Map<JsonType, Schema>();
  for (const [type, dispatch] of dispatches) byType.set(type, lowerDispatch(dispatch, members, schema.open === true));
  const [type, first] = [...byType][0]!;
  // `type: number` would reject a `bigint`, which `byType` passes on.
  const isSingleType = byType.size === 1 && type !== "number" && typeof first === "object" && first.type === undefined;
  return isSingleType ? { type, ...first } : { byType: Object.fromEntries(byType) };
}

function lowerDispatch(dispatch: Dispatch, members: readonly Schema[], open: boolean): Schema {
  if (dispatch.kind === "jsonType") return members[dispatch.memberIndex]!;
  if (dispatch.kind === "literal") return applyAjvWorkarounds({ enum: dispatch.cases.map(([value]) => value) });
  const cases = mapValues(Object.fromEntries(dispatch.cases), (memberIndex) => members[memberIndex]!);
  return dispatch.kind === "externalTag"
    ? { byKey: cases }
    : { tag: dispatch.property, ...(open && { open }), byTag: cases };
}

function addEvaluatedParts(graph: TypeGraph, schema: SchemaObject, lowered: SchemaObject): void {
  const tests: Schema[] = [];
  if ("unevaluatedProperties" in schema) lowered["coveredKeys"] = getEvaluatedParts(graph, schema, "object", tests);
  if ("unevaluatedItems" in schema) lowered["coveredItems"] = getEvaluatedParts(graph, schema, "array", tests);
  lowered["tests"] = tests.map((test) => lowerSchema(graph, test));
}

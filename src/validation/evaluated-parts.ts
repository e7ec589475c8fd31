import type { EvaluatedPart } from "../runtime/corrections.js";
import { parseReferenceName, type Schema, type SchemaObject } from "../json-schema/schema.js";
import { expandOpenKeyword } from "./standard-schema.js";
import { findDispatch } from "../ir/classify-unions.js";
import type { TypeGraph } from "../ir/type-graph.js";

type Kind = "object" | "array";

/**
 * Returns the keys or items that `unevaluatedProperties` or `unevaluatedItems` skips in `root`: those that its other
 * keywords evaluate, each with the conditions for that. The conditions are appended to `tests`.
 */
export function getEvaluatedParts(graph: TypeGraph, root: SchemaObject, kind: Kind, tests: Schema[]): EvaluatedPart[] {
  const parts: EvaluatedPart[] = [];
  const seen = new Set<string>();
  const getTestIndex = (test: Schema) => (tests.includes(test) ? tests.indexOf(test) : tests.push(test) - 1);
  const ids = new Map<Schema, number>();
  const getId = (test: Schema) => ids.get(test) ?? ids.set(test, ids.size).get(test);

  function visit(input: Schema | undefined, when: readonly Schema[], isRoot = false): void {
    if (typeof input !== "object") return;
    const visitKey = [input, ...when].map(getId).join();
    if (seen.has(visitKey)) return;
    seen.add(visitKey);
    const schema = expandOpenKeyword(graph, input);
    const ownPart = kind === "object" ? getOwnKeys(schema, isRoot) : getOwnItems(schema, isRoot, getTestIndex);
    if (Object.keys(ownPart).length > 0) parts.push({ when: when.map(getTestIndex), ...ownPart });
    if (ownPart.all) return;

    if (schema.$ref !== undefined) visit(graph.getSchema(parseReferenceName(schema.$ref)), when);
    for (const part of schema.allOf ?? []) visit(part, when);
    for (const keyword of ["anyOf", "oneOf"] as const) {
      for (const [member, test] of getMemberTests(graph, schema, keyword, kind)) visit(member, [...when, ...test]);
    }
    const condition = schema["if"] as Schema | undefined;
    if (condition !== undefined) {
      visit(condition, [...when, condition]);
      visit(schema["then"] as Schema | undefined, [...when, condition]);
      visit(schema["else"] as Schema | undefined, [...when, { not: condition }]);
    }
    for (const [key, dependent] of kind === "object" ? Object.entries(schema.dependentSchemas ?? {}) : []) {
      visit(dependent, [...when, { required: [key] }]);
    }
  }
  visit(root, [], true);
  return parts;
}

function getOwnKeys(schema: SchemaObject, isRoot: boolean): Omit<EvaluatedPart, "when"> {
  if ("additionalProperties" in schema || (!isRoot && "unevaluatedProperties" in schema)) return { all: true };
  const { properties, patternProperties } = schema;
  return {
    ...(properties && { keys: Object.keys(properties) }),
    ...(patternProperties && { patterns: Object.keys(patternProperties) }),
  };
}

function getOwnItems(
  schema: SchemaObject,
  isRoot: boolean,
  getTestIndex: (test: Schema) => number,
): Omit<EvaluatedPart, "when"> {
  if ("items" in schema || (!isRoot && "unevaluatedItems" in schema)) return { all: true };
  return {
    ...(schema.prefixItems && { count: schema.prefixItems.length }),
    ...("contains" in schema && { contains: getTestIndex(schema["contains"] as Schema) }),
  };
}

/** Returns each member of a union with the conditions under which it applies. Testing a tag avoids validating twice. */
function getMemberTests(graph: TypeGraph, schema: SchemaObject, keyword: "anyOf" | "oneOf", kind: Kind) {
  const members = schema[keyword];
  const dispatch = members && findDispatch(graph.getBranches(schema, keyword))?.get(kind);
  return (members ?? []).flatMap((member, index): [Schema, Schema[]][] => {
    if (dispatch?.kind === "jsonType") return dispatch.memberIndex === index ? [[member, []]] : [];
    if (dispatch?.kind !== "internalTag") return [[member, [member]]];
    const names = dispatch.cases.flatMap(([name, owner]) => (owner === index ? name : []));
    return [[member, [{ properties: { [dispatch.property]: { enum: names } } }]]];
  });
}

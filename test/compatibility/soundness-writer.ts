import { parseReferenceName, visitChildren } from "../../src/json-schema/schema.js";
import { fieldNames, scalarTypes } from "./soundness-schemas.js";

const numbers = [0, 1, 2, 3, 4, 5, 6, -1, -7, 0.5, 2.5, -1.5, 1000];
const strings = ["", "a", "b", "c", "ab", "abc", "abcab", "az", "12", "none", "added", "a longer text"];
const untypedValues = [null, true, 0, 1.5, "", "a", [], [1, "a"], {}, { a: null }, { a: "a", b: 1 }, { type: "a" }];

/** Returns `target` and every schema that contains or references it. */
function findAncestors(types, target) {
  const parents = new Map();
  function visitSchema(schema) {
    if (schema.$ref) parents.getOrInsert(types[parseReferenceName(schema.$ref)], []).push(schema);
    visitChildren(schema, (child) => {
      if (typeof child !== "object") return;
      parents.getOrInsert(child, []).push(schema);
      visitSchema(child);
    });
  }
  for (const type of Object.values(types)) if (typeof type === "object") visitSchema(type);
  const ancestors = new Set([target]);
  for (const schema of ancestors) for (const parent of parents.get(schema) ?? []) ancestors.add(parent);
  return ancestors;
}

/**
 * Returns a generator of values of `Root`, most of which include the schema `target`. They have only declared fields and
 * variants. It shares no code with the comparison, and some of its values are invalid, so they need validation.
 */
export function createValueGenerator(types, target, { roll, pick }) {
  const ancestors = findAncestors(types, target);

  /** Returns all the schemas that one value must satisfy, with one member chosen from each union. */
  function collectConjuncts(schema, isSeekingTarget) {
    if (typeof schema !== "object") return [];
    const isAboveTarget = isSeekingTarget && schema !== target;
    const chosenMembers = [schema.oneOf, schema.anyOf].filter(Boolean).map((members) => {
      const preferredMembers = members.filter((member) => isAboveTarget && ancestors.has(member));
      return pick(preferredMembers.length > 0 && roll(8) ? preferredMembers : members);
    });
    const parts = [schema.$ref && types[parseReferenceName(schema.$ref)], ...(schema.allOf ?? []), ...chosenMembers];
    return [schema, ...parts.flatMap((part) => collectConjuncts(part, isAboveTarget))];
  }

  /** Optional parts are generated on the path to `target`, and elsewhere while `depthBudget` is positive. */
  function generateValue(schemas, isSeekingTarget, depthBudget) {
    if (depthBudget < -12) return null;
    const conjuncts = schemas.flatMap((schema) => collectConjuncts(schema, isSeekingTarget));
    const getValues = (keyword) => conjuncts.map((schema) => schema[keyword]).filter((value) => value !== undefined);
    const isTarget = isSeekingTarget && conjuncts.includes(target);
    const budget = isTarget ? 3 : depthBudget;
    const reachesTarget = (children) =>
      isSeekingTarget && !isTarget && budget > -8 && children.some((schema) => ancestors.has(schema));
    const generateChild = (children) => generateValue(children, reachesTarget(children), budget - 1);

    const literals = [...getValues("enum").flat(), ...getValues("const")];
    if (literals.length > 0) return pick(literals);
    const type = pick(getValues("type").flat()) ?? (getValues("properties").length > 0 ? "object" : undefined);
    if (type === "array") {
      const prefix = getValues("prefixItems").flat();
      const targetLength = reachesTarget([...prefix, ...getValues("items")]) ? prefix.length || 1 : 0;
      const minLength = Math.max(targetLength, ...getValues("minItems"));
      const extraCount = budget > 0 ? pick([0, 0, 1, 2, isTarget ? 5 : 1]) : 0;
      const length = Math.min(minLength + extraCount, ...getValues("maxItems"));
      return Array.from({ length }, (_, index) =>
        generateChild(conjuncts.map((schema) => schema.prefixItems?.[index] ?? schema.items)),
      );
    }
    if (type === "object") {
      const required = getValues("required").flat();
      const isMap = getValues("additionalProperties").some((rest) => typeof rest === "object");
      const keys = new Set([
        ...getValues("properties").flatMap(Object.keys),
        ...required,
        ...(isMap ? fieldNames : []),
      ]);
      const entries = [...keys].flatMap((key) => {
        const children = conjuncts.map((schema) => schema.properties?.[key] ?? schema.additionalProperties);
        const isChosen = reachesTarget(children) ? roll(6) > 0 : budget > 0 && roll(2) > 0;
        const isIncluded = required.includes(key) || (isChosen && !children.includes(false));
        return isIncluded ? [[key, generateChild(children)]] : [];
      });
      return Object.fromEntries(entries);
    }
    if (type === "null") return null;
    return scalarTypes.includes(type) ? generateScalar(type, getValues) : pick(untypedValues);
  }

  function generateScalar(type, getValues) {
    if (type === "boolean") return roll(2) === 0;
    if (type === "string") {
      const patterns = getValues("pattern").map((pattern) => new RegExp(pattern, "u"));
      return pick(strings.filter((text) => patterns.every((pattern) => pattern.test(text)))) ?? null;
    }
    const minimum = Math.max(...getValues("minimum"));
    return pick(numbers.filter((value) => (type === "number" || Number.isInteger(value)) && value >= minimum)) ?? null;
  }

  return () => generateValue([types.Root], true, 1);
}

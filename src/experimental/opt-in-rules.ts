import { getAlternatives, getRequiredKeys } from "../ir/alternatives.js";
import { getTagValues } from "../ir/classify-unions.js";
import { getPossibleFields } from "../ir/declared-type.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { ArrayType, EnumType, ObjectType, Type } from "../ir/types.js";
import { isSameJson, type Json } from "../json-schema/json.js";
import type { Mark, OptInTable, Rule } from "../runtime/opt-in.js";
import { NamedTable, omitDefaults } from "../validation/named-table.js";
import {
  createExperimentalPartSearch,
  getMembers,
  hasNoStableValue,
  isExperimentalType,
} from "./experimental-types.js";
import { FormTable } from "./opt-in-forms.js";

/**
 * Builds the `rules` of an opt-in table, which locate the experimental parts of values. In each method, `name` is the
 * table key for a type that has no declared name.
 */
export class RuleTable {
  readonly table: Required<Pick<OptInTable, "rules" | "forms">>;
  readonly #rules = new NamedTable<Rule>();
  readonly #forms = new FormTable();
  readonly #hasExperimentalPart: (reference: TypeReference) => boolean;

  constructor(readonly graph: TypeGraph) {
    this.#hasExperimentalPart = createExperimentalPartSearch(graph);
    this.table = { rules: this.#rules.entries, forms: this.#forms.entries };
  }

  /** Returns the mark for the parts of `reference`. It ignores `experimental` on `reference` itself. */
  getContentMark(reference: TypeReference, name: string): Mark {
    if (!this.#hasExperimentalPart(reference)) return false;
    const { target, declarationName } = reference;
    return this.#rules.getName(target, declarationName ?? name, (key) => omitDefaults(this.#createRule(target, key)));
  }

  #getMark(reference: TypeReference, name: string): Mark {
    return hasNoStableValue(reference) || this.getContentMark(reference, name);
  }

  #createRule(type: Type, name: string): Rule {
    if (type.kind === "object") return this.#createObjectRule(type, name);
    if (type.kind === "array") return this.#createArrayRule(type, name);
    if (type.kind === "union" && type.tag) return this.#createTaggedRule(type.members, type.tag.property, name);
    const enumRule = type.kind === "enum" ? createEnumRule(type) : undefined;
    return enumRule ?? this.#createUnionRule(getMembers(type), name);
  }

  #createObjectRule(type: ObjectType, name: string): Rule {
    const rest = this.#getMark(type.rest ?? this.graph.any, `${name}.*`);
    const patterns = type.patterns.map((entry) => ({
      pattern: entry.pattern,
      mark: this.#getMark(entry.type, `${name}.*`),
    }));
    // A stable field is listed only if it has dependencies, or if `rest` or a pattern would otherwise apply to it.
    const listsStableFields = rest !== false || patterns.length > 0;
    const dependencies = getKeyDependencies(this.graph, type);
    const fields = getPossibleFields(this.graph, type)
      .map((field) => ({ ...field, mark: this.#getMark(field.type, `${name}.${field.name}`) }))
      .filter((field) => field.mark !== false || listsStableFields || dependencies.has(field.name));
    const requiredFields = fields.filter((field) => field.required && !isExperimentalType(field.type));
    const minCounts = (type.extraConstraints ?? []).map((constraint) => Number(constraint["minProperties"] ?? 0));
    const min = Math.max(0, ...minCounts);
    return {
      kind: "object",
      fields: Object.fromEntries(fields.map((field) => [field.name, field.mark])),
      required: requiredFields.map((field) => field.name),
      ...(dependencies.size > 0 && { dependencies: Object.fromEntries(dependencies) }),
      patterns,
      ...(rest !== false && { rest }),
      ...(min > 0 && { min }),
    };
  }

  #createArrayRule({ prefix, items, minItems, unique }: ArrayType, name: string): Rule {
    return {
      kind: "array",
      prefix: prefix.map((item, index) => this.#getMark(item, `${name}[${index}]`)),
      items: this.#getMark(items, `${name}[]`),
      ...(minItems > 0 && { min: minItems }),
      ...(unique && { unique }),
    };
  }

  #createTaggedRule(members: readonly TypeReference[], tag: string, name: string): Rule {
    const entries = members.flatMap((member) => {
      const tagValues = getAlternatives(member).flatMap(({ type }) => getTagValues(type, tag) ?? []);
      const mark = this.#getMark(member, `${name}.${tagValues[0]}`);
      return mark === false ? [] : tagValues.map((tagValue) => [tagValue, mark] as const);
    });
    return { kind: "tagged", tag, variants: Object.fromEntries(entries) };
  }

  #createUnionRule(references: readonly TypeReference[], name: string): Rule {
    const forms = this.#forms.getMemberForms(references, name);
    const members = references.map((reference, index) => ({
      forms: forms[index]!,
      mark: this.#getMark(reference, `${name}|${index}`),
    }));
    // The first member wins a tie, so the order is stable, partly experimental, experimental.
    const getRank = (mark: Mark) => (typeof mark === "string" ? 0.5 : Number(mark));
    return { kind: "union", members: members.toSorted((a, b) => getRank(a.mark) - getRank(b.mark)) };
  }
}

/** Returns the keys that each key of an object requires, through `dependentRequired` or `dependentSchemas`. */
function getKeyDependencies(graph: TypeGraph, type: ObjectType): Map<string, string[]> {
  const dependencies = new Map<string, string[]>();
  function addDependencies(key: string, requiredKeys: readonly string[]): void {
    if (requiredKeys.length > 0) dependencies.getOrInsert(key, []).push(...requiredKeys);
  }
  for (const { dependentRequired = {}, dependentSchemas = {} } of type.extraConstraints ?? []) {
    for (const [key, requiredKeys] of Object.entries(dependentRequired)) addDependencies(key, requiredKeys);
    for (const [key, schema] of Object.entries(dependentSchemas)) {
      addDependencies(key, getRequiredKeys(graph.getReference(schema, type.source).target));
    }
  }
  return dependencies;
}

function getStableEnumValues(reference: TypeReference): Json[] {
  if (hasNoStableValue(reference)) return [];
  const { target } = reference;
  return target.kind === "enum" && !target.members ? target.values : getMembers(target).flatMap(getStableEnumValues);
}

/** Returns `undefined` if no listed value is experimental, as in `"a" | string` where only `string` is. */
function createEnumRule(type: EnumType): Rule | undefined {
  const stableValues = getMembers(type).flatMap(getStableEnumValues);
  const experimental = type.values.filter((value) => !stableValues.some((stable) => isSameJson(value, stable)));
  return experimental.length > 0 ? { kind: "enum", experimental } : undefined;
}

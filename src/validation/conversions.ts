import { getAlternatives, getJsonTypes } from "../ir/alternatives.js";
import { getCommonTag, getMergedVariants } from "../ir/classify-unions.js";
import { getDeclaredType } from "../ir/declared-type.js";
import { createKeywordSearch } from "../ir/keyword-search.js";
import type { Program } from "../ir/program.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { ObjectType } from "../ir/types.js";
import { toCanonicalJson } from "../json-schema/json.js";
import type { SchemaObject } from "../json-schema/schema.js";
import type { ConversionRule, ConversionTable, Slot, UnionConversion } from "../runtime/conversions.js";
import { isValidValue } from "./is-valid-value.js";
import { NamedTable, omitDefaults } from "./named-table.js";
import { mapDecoderTables } from "./decoder-tables.js";

/** A `number` is converted when `parseJson` read it as a `bigint`. */
const needsConversion = ({ bigint, lenient, type }: SchemaObject): boolean =>
  bigint === true || Boolean(lenient) || type === "number" || (Array.isArray(type) && type.includes("number"));

/** Derives the rules with which decoders convert `bigint`, `number` and `lenient` values. */
export class ConversionPlanner {
  /** The schemas that the rules validate parts of a value with, by name. */
  readonly parts: Record<string, TypeReference> = Object.create(null);
  hasBigInts = false;
  readonly #rules = new NamedTable<ConversionRule>();
  readonly #partNames = new Map<string, string>();
  readonly #reachesConversion: (reference: TypeReference) => boolean;

  constructor(readonly graph: TypeGraph) {
    this.#reachesConversion = createKeywordSearch(graph, needsConversion);
  }

  get rules(): ConversionTable["rules"] {
    return this.#rules.entries;
  }

  /** Returns the name of the rule for `reference`, if it needs one. `location` names a rule for an anonymous schema. */
  getRuleName(reference: TypeReference, location: string): string | undefined {
    if (!this.#reachesConversion(reference)) return undefined;
    const type = reference.target;
    if (type.kind === "number") {
      if (type.integer && !type.isBigInt) return undefined;
      const kind = type.isBigInt ? "bigint" : "number";
      this.hasBigInts ||= type.isBigInt;
      return this.#rules.getName(scalarKeys[kind], kind, () => ({ kind }));
    }
    if (!["object", "array", "union"].includes(type.kind)) return undefined;
    return this.#rules.getName(type, reference.declarationName ?? location, (name) =>
      this.#createRule(reference, name),
    );
  }

  #createRule(reference: TypeReference, location: string): ConversionRule {
    const type = reference.target;
    if (type.kind === "object") return this.#createObjectRule(getDeclaredType(this.graph, type), location);
    if (type.kind === "array") {
      // Dropping an element of a tuple would shift the others, so only `items` can be lenient.
      const prefix = type.prefix.map((item, index) =>
        omitDefaults({ rule: this.getRuleName(item, `${location}[${index}]`) }),
      );
      const { default: _default, ...items } = this.#createSlot(type.items, `${location}[]`);
      return omitDefaults({ kind: "array", prefix: prefix as Slot[], items });
    }
    const tag = getCommonTag(reference);
    if (tag === undefined) return this.#createUnionRule(reference, location);
    const cases = getMergedVariants(reference);
    // The forms of one variant share its tag.
    if (cases.length === 1 && type.kind === "union" && !type.tag) return this.#createUnionRule(reference, location);
    const variants = cases.flatMap((variant) => {
      const rule = this.getRuleName(variant.reference, `${location}.${variant.name}`);
      return rule === undefined ? [] : [[variant.name!, rule] as const];
    });
    // The keywords beside an open union apply to its unknown variants too.
    const other = type.kind === "union" && type.isOpen ? this.#getBaseRuleName(type.base, `${location}.*`) : undefined;
    return { kind: "tagged", tag, variants: Object.fromEntries(variants), ...(other !== undefined && { other }) };
  }

  /** A base that has only a condition has no kind of its own, but the variants of a tagged union are objects. */
  #getBaseRuleName(base: TypeReference, location: string): string | undefined {
    return this.getRuleName(this.graph.intersectSchemas([base.schema, emptyObject]), location);
  }

  #createObjectRule(type: ObjectType, location: string): ConversionRule {
    const rest = this.#createSlot(type.rest ?? this.graph.any, `${location}.*`);
    const patterns = type.patterns.map(({ pattern, type: reference }) => ({
      pattern,
      ...this.#createSlot(reference, `${location}.*`),
    }));
    const isMap = patterns.length > 0 || !isEmptySlot(rest);
    const fields = [...type.fields.values()].flatMap(({ name, type: reference, required }) => {
      const slot = this.#createSlot(reference, `${location}.${name}`);
      // A required field with no default has no replacement, so its own error is reported.
      if (required && slot.default === undefined) delete slot.check;
      return isMap || !isEmptySlot(slot) ? [[name, slot] as const] : [];
    });
    return omitDefaults({ kind: "object", fields: Object.fromEntries(fields), patterns, ...(isMap && { rest }) });
  }

  #createUnionRule(reference: TypeReference, location: string): ConversionRule {
    const alternatives = getAlternatives(reference);
    const variants = alternatives.flatMap((alternative, index): UnionConversion["variants"] => {
      const variantLocation = `${location}|${index}`;
      const rule = this.getRuleName(alternative.reference, variantLocation);
      const overlaps = alternatives.some(
        ({ type }, otherIndex) =>
          otherIndex !== index &&
          getJsonTypes(type).some((jsonType) => getJsonTypes(alternative.type).includes(jsonType)),
      );
      if (!overlaps) return rule === undefined ? [] : [{ rule }];
      return [{ ...(rule !== undefined && { rule }), check: this.#addPart(alternative.reference, variantLocation) }];
    });
    return { kind: "union", variants };
  }

  #createSlot(reference: TypeReference, location: string): Slot {
    const rule = this.getRuleName(reference, location);
    const slot: Slot = rule === undefined ? {} : { rule };
    const lenient = reference.getAnnotation("lenient");
    if (!lenient) return slot;
    if (lenient === "nullOnly") slot.isNullOnly = true;
    slot.check = this.#addPart(reference, location);
    const defaultValue = reference.getAnnotation("default");
    if (defaultValue !== undefined && isValidValue(reference, defaultValue)) slot.default = defaultValue;
    return slot;
  }

  #addPart(reference: TypeReference, location: string): string {
    const { schema } = reference;
    const { description: _description, ...constraints } = typeof schema === "object" ? schema : { const: schema };
    return this.#partNames.getOrInsertComputed(toCanonicalJson([typeof schema, constraints]), () => {
      let name = location;
      while (name in this.parts) name += "_";
      this.parts[name] = reference;
      return name;
    });
  }
}

const emptyObject: SchemaObject = { type: "object", properties: {} };
const scalarKeys = { bigint: {}, number: {} };

const isEmptySlot = (slot: Slot): boolean => slot.rule === undefined && slot.check === undefined;

/** Returns the conversions of every type, message and result, and the schemas that they validate with. */
export function planConversions(program: Program): { table: ConversionTable; parts: Record<string, TypeReference> } {
  const planner = new ConversionPlanner(program.graph);
  const ruleNames = mapDecoderTables(program, (reference, table, subject) =>
    planner.getRuleName(reference, typeof subject === "string" ? subject : `${table} ${subject.name}`),
  );
  const roots = Object.entries(ruleNames).flatMap(([table, names]) => {
    const entries = Object.entries(names).filter(([, rule]) => rule !== undefined);
    return entries.length > 0 ? [[table, Object.fromEntries(entries)]] : [];
  });
  const { rules, hasBigInts, parts } = planner;
  return { table: { roots: Object.fromEntries(roots), rules, hasBigInts }, parts };
}

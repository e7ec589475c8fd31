import { createLazyChecks } from "../runtime/compile.js";
import { convertValue } from "../runtime/conversions.js";
import { type FindCheck, collectErrors, type ValidationError } from "../runtime/errors.js";
import { ConversionPlanner } from "./conversions.js";
import { compileGuardedPattern } from "../json-schema/patterns.js";
import type { Schema } from "../json-schema/schema.js";
import type { TypeGraph } from "../ir/type-graph.js";
import { loadAjv } from "./load-ajv.cjs";
import { lowerSchema } from "./lower-schema.js";
import type { TypeReference } from "../ir/type-reference.js";

export type { ValidationError };
export type Validate = (value: unknown) => ValidationError[];

const regExp = Object.assign((pattern: string, flags: string) => compileGuardedPattern(pattern, flags), { code: "" });

/** Validates values with the code that generated decoders use, and compiles each schema when it is first needed. */
export class Validators {
  readonly #tables = { definitions: Object.create(null) as Record<string, Schema>, roots: [] as Schema[] };
  readonly #ids = new Map<TypeReference, number>();
  #checkFor: FindCheck | undefined;
  #planner: ConversionPlanner | undefined;

  /** `transform` changes each schema after it is lowered for Ajv. */
  constructor(
    readonly graph: TypeGraph,
    readonly transform = (schema: Schema): Schema => schema,
  ) {}

  /** Returns the validator of `reference`. It is strict about `lenient` values, as a sender must be. */
  getValidator(reference: TypeReference): Validate {
    const check = this.#getCheck(reference);
    return (value) => {
      const errors = collectErrors(check, value);
      if (errors.length === 0) return errors;
      const converted = this.convert(reference, value);
      return converted === value ? errors : collectErrors(check, converted);
    };
  }

  /** Returns `value` with a `bigint` wherever `reference` declares one, and with none where it declares a `number`. */
  convert(reference: TypeReference, value: unknown): unknown {
    const planner = (this.#planner ??= new ConversionPlanner(this.graph));
    const rule = planner.getRuleName(reference, "value");
    const checkFor: FindCheck = (_table, name) => this.#getCheck(planner.parts[name]!);
    try {
      return convertValue({ rules: planner.rules, checkFor, isLenient: false }, rule, value);
    } catch {
      // The value is too deep or too slow to check, which its validator reports.
      return value;
    }
  }

  #getCheck(reference: TypeReference): NonNullable<ReturnType<FindCheck>> {
    const { graph } = this;
    const lower = (inner: Schema) => this.transform(lowerSchema(graph, inner));
    const id = this.#ids.getOrInsertComputed(reference, () => {
      for (const name of graph.getReachableNames([reference]))
        this.#tables.definitions[name] ??= lower(graph.getSchema(name));
      return this.#tables.roots.push(lower(reference.schema)) - 1;
    });
    this.#checkFor ??= createLazyChecks(loadAjv(), () => this.#tables as never, { regExp });
    return this.#checkFor("roots", String(id))!;
  }
}

const validatorsByGraph = new WeakMap<TypeGraph, Validators>();

const getValidators = (graph: TypeGraph): Validators =>
  validatorsByGraph.getOrInsertComputed(graph, () => new Validators(graph));

/** Returns the compiled validator of `reference`, for checking many values or for the paths of errors. */
export const getValidator = (reference: TypeReference): Validate =>
  getValidators(reference.graph).getValidator(reference);

/** Returns `value` as the generated TypeScript holds it, with a `bigint` wherever `reference` declares one. */
export const toTypedValue = (reference: TypeReference, value: unknown): unknown =>
  getValidators(reference.graph).convert(reference, value);

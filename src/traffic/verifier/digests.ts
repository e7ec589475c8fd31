// `record` runs the checks that masking would prevent on the unmasked message, and stores each result under one of
// these digests. `verify` uses a result only if its own definition gives the same digest. Traces outlive releases, so
// a digest depends only on what the definition declares, and its computation must not change.
import { hash } from "node:crypto";
import type { Operation, Program } from "../../ir/program.js";
import type { Selector, Witness } from "../../ir/promises.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { canonicalizeSchema } from "../../json-schema/canonicalize.js";
import { toCanonicalJson } from "../../json-schema/json.js";

const computeDigest = (value: unknown): string => hash("sha256", toCanonicalJson(value)).slice(0, 16);

/** Returns the canonical schemas of `references`, and of every declared type that they reach. */
function canonicalizeTypes({ graph }: Program, references: readonly TypeReference[]): unknown {
  const names = [...graph.getReachableNames(references)].toSorted();
  const declarations = names.map((name) => [name, canonicalizeSchema(graph.getSchema(name))]);
  return [references.map(({ schema }) => canonicalizeSchema(schema)), declarations];
}

const callDigests = new WeakMap<Operation, string>();
const outputDigests = new WeakMap<TypeReference, string>();

/** Returns a digest of the declarations that decide whether a call of `operation` is valid. */
export function getCallDigest(program: Program, operation: Operation): string {
  return callDigests.getOrInsertComputed(operation, ({ kind, name, input, isInputRequired }) => {
    const { envelope, layout } = program.binding;
    const types = canonicalizeTypes(program, [envelope, input ?? program.graph.any]);
    return computeDigest([kind, name, layout.constants, isInputRequired, types]);
  });
}

/** Returns a digest of the declarations that decide whether a value of the type `output` is valid. */
export function getOutputDigest(program: Program, output: TypeReference): string {
  return outputDigests.getOrInsertComputed(output, () => computeDigest(canonicalizeTypes(program, [output])));
}

/** Returns a digest of the selectors of a `reconcile` witness. */
export function getReconcileDigest({ delta, final }: Extract<Witness, { kind: "reconcile" }>): string {
  const serializeSelector = ({ methods, isResponse, where, key, text }: Selector) => {
    const conditions = where.map(({ at, values }) => [at, values]);
    return [methods, isResponse, conditions, key, text ?? null];
  };
  return computeDigest([delta.map(serializeSelector), final.map(serializeSelector)]);
}

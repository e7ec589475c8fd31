import type { TypeGraph } from "../../ir/type-graph.js";
import type { TypeReference } from "../../ir/type-reference.js";
import { formatPointer, type Json, mapValues } from "../../json-schema/json.js";
import { mapChildren, type Schema } from "../../json-schema/schema.js";
import { getValidator, type Validate, type ValidationError, Validators } from "../../validation/validators.js";
import { containsMask, plainMask } from "../masking/masks.js";
import { findMaskedValues, insertPlaceholders } from "./masked-values.js";

/** The result of validating a value that may have masks in it. */
export interface MaskedValidation {
  error?: ValidationError | undefined;
  /** The pointer of a masked value whose constraints could not be checked. */
  uncheckedPath?: string;
  /** That value has a mask of version 0.1.0, which has no type or digest. */
  isPlainMask?: boolean;
}

/** Returns undefined for a valid `value`, which is searched for masks unless `mayHaveMasks` is false. */
export type ValidateMasked = (value: Json, mayHaveMasks?: boolean) => MaskedValidation | undefined;

const tolerantValidators = new WeakMap<TypeGraph, Validators>();

/** Creates a validator for `type`, which is compiled on first use. */
export function createMaskedValidator(type: TypeReference): ValidateMasked {
  let validate: Validate | undefined;
  return (value, mayHaveMasks = true) => {
    validate ??= getValidator(type);
    if (!mayHaveMasks || !containsMask(value)) {
      const error = validate(value)[0];
      return error && { error };
    }
    const maskedValues = findMaskedValues(type, value);
    const constrained = maskedValues.filter(({ isConstrained }) => isConstrained);
    let unchecked = constrained.find(({ text }) => !text.includes(plainMask)) ?? constrained[0];
    if (!unchecked) {
      const error = validate(insertPlaceholders(value))[0];
      unchecked = maskedValues.find(({ text }) => text === plainMask);
      if (!error || !unchecked) return error && { error };
    }
    const validators = tolerantValidators.getOrInsertComputed(type.graph, (graph) => new Validators(graph, allowMasks));
    const error = validators.getValidator(type)(value)[0];
    if (error) return { error };
    return { uncheckedPath: formatPointer(unchecked.path), isPlainMask: unchecked.text.includes(plainMask) };
  };
}

/** Makes a lowered `schema` accept a mask at any depth, so that it reports only errors outside masked values. */
function allowMasks(schema: Schema): Schema {
  if (typeof schema === "boolean") return schema;
  const { oneOf, ...tolerant } = mapChildren(schema, allowMasks);
  // These keywords are conditions, whose result a mask must not change.
  for (const keyword of ["not", "if"]) if (keyword in schema) tolerant[keyword] = schema[keyword];
  for (const keyword of ["byType", "byTag", "byKey"]) {
    if (keyword in schema) tolerant[keyword] = mapValues(schema[keyword] as Record<string, Schema>, allowMasks);
  }
  if ("tests" in schema) tolerant["tests"] = (schema["tests"] as Schema[]).map(allowMasks);
  // A mask may hide the value that distinguishes two members.
  if (oneOf) tolerant.allOf = [...(tolerant.allOf ?? []), { anyOf: oneOf }];
  return { if: { type: "string", pattern: "\\[masked[:\\]]" }, else: tolerant };
}

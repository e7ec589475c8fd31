import { getMessages, getPartTypes, type Operation, type Program, type Side } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { JsonObject } from "../../json-schema/json.js";
import { containsType, hasSecretMark } from "../../projections/value-schemas.js";
import { defaultBinding } from "../../wire/default-binding.js";
import { createMaskFactory } from "./masks.js";
import { OperationFinder } from "./operation-finder.js";
import { StreamTable } from "./streams.js";
import { getCallValueType, getResponseValueType, unknownType } from "./value-type.js";
import { maskValue } from "./values.js";

/** The result of masking one message. */
export interface MaskedMessage {
  /** The input object itself, if there was nothing to mask. The input is never changed. */
  message: JsonObject;
  /** The operation of the message, or of the request that it responds to, if exactly one applies. */
  operation: Operation | undefined;
}

/** Masks the next message of a connection. */
export type Masker = (from: Side, message: JsonObject) => MaskedMessage;

/** Whether `predicate` holds for a type that the messages, envelope or context of `program` use. */
export function hasUsedType(program: Program, predicate: (reference: TypeReference) => boolean): boolean {
  const partTypes = getMessages(program).flatMap(getPartTypes);
  return containsType([program.binding.envelope, program.contextType, ...partTypes], predicate);
}

/** Creates a masker for `secret` fields and credentials. It tracks requests and deltas, so it serves one connection. */
export function createMasker(program?: Program): Masker {
  const binding = program?.binding ?? defaultBinding;
  const createMask = createMaskFactory();
  const finder = program && new OperationFinder(program);
  const hasMarks = program !== undefined && hasUsedType(program, hasSecretMark);
  const streamTable = new StreamTable(program, binding);
  return (from, message) => {
    const frame = binding.decodeFrame(message);
    const { name } = frame;
    const operations = finder?.findOperations(from, frame) ?? [];
    const operation = operations.length === 1 ? operations[0] : undefined;
    const isCall = typeof name === "string";
    const streams = isCall ? streamTable.findStreams(from, operation?.name ?? name, message, frame.input) : undefined;
    const getValueType = isCall ? getCallValueType : getResponseValueType;
    const type = hasMarks ? getValueType(program, operations) : unknownType;
    return { message: maskValue({ program, createMask, streams }, message, type) as JsonObject, operation };
  };
}

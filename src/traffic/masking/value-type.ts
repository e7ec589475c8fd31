import { getMessageType, type Message, type Operation, type Program } from "../../ir/program.js";
import type { TypeReference } from "../../ir/type-reference.js";
import type { Json } from "../../json-schema/json.js";
import {
  getFieldOrigins,
  getItemOrigins,
  getMessageOrigins,
  resolveOrigins,
  type ValueOrigin,
} from "../../projections/secrets.js";
import {
  expandTypes,
  getFieldTypes,
  getItemTypes,
  isDeclaredField,
  isMarkedPublic,
  isMarkedSecret,
} from "../../projections/value-schemas.js";

/** What a program declares about one value in a message: its types, and the projections that produce it. */
export interface ValueType {
  types: readonly TypeReference[];
  origins: readonly ValueOrigin[];
}

/** A `ValueType` resolved for the value that it describes. */
export interface ResolvedType {
  /** True if the value is secret, false if it has `secret: false`, and otherwise undefined. */
  secret: boolean | undefined;
  isDeclaredField(key: string): boolean;
  getFieldType(key: string): ValueType;
  getItemType(index: number): ValueType;
}

/** The type of a value about which the program declares nothing. */
export const unknownType: ValueType = { types: [], origins: [] };

const resolvedUnknownType: ResolvedType = {
  secret: undefined,
  isDeclaredField: () => false,
  getFieldType: () => unknownType,
  getItemType: () => unknownType,
};

/** Returns the type of a frame that calls one of `messages`, or of a stored event. */
export function getCallValueType(program: Program, messages: readonly Message[]): ValueType {
  const messageTypes = messages.map((message) => getMessageType(program, message));
  const origins = messages.flatMap((message) => getMessageOrigins(program, message));
  return { types: [program.binding.envelope, ...messageTypes], origins };
}

/** Returns the type of a response to one of `requests`. */
export function getResponseValueType({ binding }: Program, requests: readonly Operation[]): ValueType {
  return { types: [binding.envelope, ...requests.map((request) => binding.getResponseType(request))], origins: [] };
}

/** Resolves `type` for `value`, whose tag selects the variant of a union. */
export function resolveType(program: Program | undefined, type: ValueType, value: Json): ResolvedType {
  if (!program || type.types.length + type.origins.length === 0) return resolvedUnknownType;
  const types = expandTypes(type.types, value);
  const origins = resolveOrigins(program, type.origins, value);
  const isPublicType = (reference: TypeReference) =>
    reference.isUnconstrained || expandTypes([reference], value).some(isMarkedPublic);

  let secret: boolean | undefined;
  if (types.some(isMarkedSecret) || origins.some(({ isSecret }) => isSecret)) secret = true;
  // If several variants may apply, each one that declares the field must opt out.
  else if (types.some(isMarkedPublic) && type.types.every(isPublicType)) secret = false;
  return {
    secret,
    isDeclaredField: (key) => isDeclaredField(types, key),
    getFieldType: (key) => ({ types: getFieldTypes(types, key), origins: getFieldOrigins(origins, key) }),
    getItemType: (index) => ({ types: getItemTypes(types, index), origins: getItemOrigins(origins, index) }),
  };
}

import { isRecord } from "../../json-schema/json.js";
import { getStringAt } from "./foreign-schemas.js";

/** One parameter of an OpenRPC method. */
export interface Param {
  /** `undefined` if the reference to the parameter is dangling. */
  name: string | undefined;
  required: boolean;
  schema: unknown;
}

/** The values of `paramStructure`. */
export const paramStructures = ["by-name", "by-position", "either"];

/** Creates the schema of `params`: an object, an array, or a union of both, as `structure` says. */
export function createParamsSchema(params: readonly Param[], structure: string): unknown {
  if (structure === "by-name") return createObjectSchema(params);
  if (structure === "by-position") return createArraySchema(params.map(addNameToDescription));
  return { anyOf: [createArraySchema(params), createObjectSchema(params)] };
}

function createObjectSchema(params: readonly Param[]): unknown {
  const namedParams = params.filter(({ name }) => name !== undefined);
  if (namedParams.length === 0) return { type: "object" };
  const properties = Object.fromEntries(namedParams.map(({ name, schema }) => [name, schema]));
  const required = namedParams.filter((param) => param.required).map(({ name }) => name);
  return { type: "object", properties, required };
}

function createArraySchema(params: readonly Param[]): unknown {
  const prefixItems = params.map(({ schema }) => schema);
  // An array can omit a parameter only if it omits all later ones.
  const minItems = params.findLastIndex(({ required }) => required) + 1;
  return { type: "array", ...(params.length > 0 && { prefixItems }), ...(minItems > 0 && { minItems }) };
}

/** An array element has no key, so the description is the only record of the parameter's name. */
function addNameToDescription(param: Param): Param {
  const { name, schema } = param;
  if (name === undefined || (schema !== true && !isRecord(schema))) return param;
  const ownDescription = getStringAt(schema, "description");
  const description = ownDescription ? `${name}: ${ownDescription}` : `The param ${name}.`;
  return { ...param, schema: { ...Object(schema), description } };
}

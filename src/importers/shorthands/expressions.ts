import { isExpressionName } from "../../compiler/expression.js";
import { parseReferenceName, type Schema, type SchemaObject } from "../../json-schema/schema.js";
import { simplifySchema } from "./simplify-schema.js";

interface SplitSchema {
  expression: string | undefined;
  /** The keywords that `expression` does not express. */
  rest: SchemaObject;
}

/** Splits `schema` into a type expression that expresses as much of it as possible, and the remaining keywords. */
export function splitExpression(schema: SchemaObject): SplitSchema {
  if (schema.type !== undefined) return splitTypeKeyword(schema);
  if (schema.$ref !== undefined) {
    const { $ref, ...rest } = schema;
    const name = parseReferenceName($ref);
    if (isExpressionName(name)) return { expression: name, rest };
  } else if (schema.anyOf) {
    const { anyOf, ...rest } = schema;
    const members = anyOf.map(findExpression);
    if (!members.includes(undefined)) return { expression: members.join(" | "), rest };
  }
  return { expression: undefined, rest: schema };
}

function splitTypeKeyword({ type, ...rest }: SchemaObject): SplitSchema {
  if (typeof type === "string" && type !== "array") return { expression: type, rest };
  const { items = true, ...restWithoutItems } = rest;
  const types = typeof type === "string" ? [type] : [...new Set(type)];
  const element = types.includes("array") && !rest.prefixItems ? findExpression(items) : undefined;
  if (element === undefined) return { expression: types.join(" | "), rest };
  const array = element.includes("|") ? `(${element})[]` : `${element}[]`;
  return { expression: types.map((name) => (name === "array" ? array : name)).join(" | "), rest: restWithoutItems };
}

/** Returns the type expression that is equivalent to `schema`, if there is one. */
function findExpression(schema: Schema): string | undefined {
  if (typeof schema === "boolean") return schema ? "unknown" : undefined;
  const { expression = "unknown", rest } = splitExpression(simplifySchema(schema));
  return Object.keys(rest).length === 0 ? expression : undefined;
}

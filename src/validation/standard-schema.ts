import { getIntegerRange } from "../ir/integer-formats.js";
import type { TypeGraph } from "../ir/type-graph.js";
import { getUnknownVariants, type UnknownVariant } from "../ir/unknown-variants.js";
import type { Json } from "../json-schema/json.js";
import {
  formatReferenceSegment,
  mapChildren,
  parseReferenceName,
  type Schema,
  type SchemaObject,
} from "../json-schema/schema.js";

const excludeValues = (values: Json[]): SchemaObject => (values.length > 0 ? { not: { enum: values } } : {});

/** Returns the schema of the values that `variant` stands for. */
function getUnknownVariantSchema(variant: UnknownVariant): SchemaObject {
  const exclusion = excludeValues(variant.known);
  switch (variant.kind) {
    case "literal":
      return { type: variant.jsonType, ...exclusion };
    case "internalTag":
      return {
        type: "object",
        properties: { [variant.property]: { type: "string", ...exclusion } },
        required: [variant.property],
      };
    case "externalTag":
      return { type: "object", minProperties: 1, maxProperties: 1, propertyNames: exclusion };
  }
}

/** Returns `schema` with its own `open` and `tag` replaced by standard keywords. */
export function expandOpenKeyword(graph: TypeGraph, schema: SchemaObject): SchemaObject {
  const { open, tag: _tag, ...rest } = schema;
  if (!open) return rest;
  const unknownSchemas = getUnknownVariants(graph.getReference(schema)).map(getUnknownVariantSchema);
  if (rest.oneOf) return { ...rest, oneOf: [...rest.oneOf, ...unknownSchemas] };
  if (rest.anyOf) return { ...rest, anyOf: [...rest.anyOf, ...unknownSchemas] };
  const { enum: values = [], ...others } = rest;
  return { ...others, anyOf: [{ enum: values }, ...unknownSchemas] };
}

/** Other tools ignore `format`, so each limit of an integer format that a `number` holds exactly is stated too. */
function addExactFormatRange(schema: SchemaObject): void {
  const range = getIntegerRange(schema.format);
  if (!range) return;
  const [min, max] = [Number(range.min), Number(range.max)];
  if (Number.isSafeInteger(min)) schema.minimum = Math.max(min, schema.minimum ?? min);
  if (Number.isSafeInteger(max)) schema.maximum = Math.min(max, schema.maximum ?? max);
}

/** Returns `schema` as any JSON Schema 2020-12 tool reads it, with references into `$defs`. */
export function toStandardSchema(graph: TypeGraph, schema: Schema, rename = (name: string) => name): Schema {
  if (typeof schema === "boolean") return schema;
  const expanded = schema.open || schema.tag !== undefined ? expandOpenKeyword(graph, schema) : schema;
  const standard = mapChildren(expanded, (child) => toStandardSchema(graph, child, rename));
  if (standard.$ref !== undefined)
    standard.$ref = `#/$defs${formatReferenceSegment(rename(parseReferenceName(standard.$ref)))}`;
  delete standard.requestId;
  addExactFormatRange(standard);
  if (typeof standard.deprecated === "string") standard.deprecated = true;
  for (const keyword of ["experimental", "secret", "bigint", "lenient"]) {
    if (!(keyword in standard)) continue;
    standard[`x-${keyword}`] = standard[keyword];
    delete standard[keyword];
  }
  return standard;
}

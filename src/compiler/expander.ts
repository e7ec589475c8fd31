import { SourceMap } from "../ir/source-map.js";
import type { Code } from "../diagnostics/codes.js";
import {
  /** Expands the declared type `name`. This is on demand, because adding a tag to a variant needs its type's schema. */
  type NodePath,
  type NodeLocation,
  type UnresolvedFinding,
  createFinding,
} from "../diagnostics/unresolved-finding.js";
import { isRecord, mapValues, setOwn } from "../json-schema/json.js";
import { applicators, type Schema, type SchemaObject } from "../json-schema/schema.js";
import { hasVariantMark, isSchemaBody, isVariantMark } from "./body.js";
import { getNodePath } from "./cascades.js";
import { createUnionSchema } from "./expression.js";
import { checkKeywords, checkUnionKeywords } from "./check-keywords.js";
import { ReferenceResolver } from "./references.js";
import { restoreEnumText, type GetSourceText } from "./source-text.js";
import { describeValue } from "./check-structure.js";
import { addTag } from "./tagging.js";

type SchemaNode = Record<string, unknown>;

/** One entry of `variants`: its `body` as declared, and its `schema` with the tag added. */
export interface ExpandedVariant {
  path: NodePath;
  tag: string;
  name: string;
  /** Expands a type expression, a map of fields, or a schema. */
  body: Schema;
  /** Expands a type expression or a schema. */
  schema: Schema;
}

/** The pass that expands shorthands into plain JSON Schema. An invalid keyword is reported and left out. */
export class Expander {
  /** Every expanded variant, to be checked once all types are known. */
  readonly variants: ExpandedVariant[] = [];
  readonly #types = new Map<string, Schema | undefined>();
  readonly #references: ReferenceResolver;

  constructor(
    private readonly node: SchemaNode,
    private readonly findings: UnresolvedFinding[],
    private readonly getSourceText: GetSourceText,
    private readonly sourceMap = new SourceMap(),
  ) {
    this.#references = new ReferenceResolver(new Set(Object.keys(node)), findings);
  }

  /** Expanded on demand, because a variant needs to see inside the type that it adds a tag to. */
  readonly type = (name: string): Schema | undefined => {
    if (!this.#types.has(name) && Object.hasOwn(this.node, name)) {
      this.#types.set(name, undefined);
      this.#types.set(name, this.schema(this.node[name], ["types", name]));
    }
    return this.#types.get(name);
  };

  schema(value: unknown, path: NodePath): Schema {
    // YAML also reads `id:` and `{ id:string }` as null, where the type null is not intended.
    if (value === null && this.getSourceText(path) === "") {
      const fix = "Write a colon, a space and a type after it. An object with no fields is {}.";
      this.#reportError("invalid-value", path, `"${path.at(-1)}" has no type.`, fix);
      return true;
    }
    if (typeof value === "string" || value === null) return this.#references.resolveExpression(value ?? "null", path);
    if (typeof value === "boolean") return value;
    if (isRecord(value)) return this.#expandChecked(value, path);
    const fix = Array.isArray(value)
      ? 'Write "T[]" for an array, or enum for a list of values.'
      : "Write a type, or const.";
    this.#reportError("invalid-value", path, `A schema cannot be ${describeValue(value)}.`, fix);
    return true;
  }

  /** A type expression, a map of fields, or a schema. */
  body(value: unknown, path: NodePath): Schema {
    if (!isRecord(value) || isSchemaBody(value)) return this.schema(value, path);
    return this.#addFields({ type: "object" }, value, path);
  }

  #expandChecked(node: SchemaNode, path: NodePath): Schema {
    const findings = checkKeywords(node, path);
    if (findings.length > 0) {
      for (const finding of findings) this.findings.push(finding);
      const invalid = new Set(findings.map(({ location }) => getNodePath(location)[path.length]));
      return this.#expandKeywords(Object.fromEntries(Object.entries(node).filter(([key]) => !invalid.has(key))), path);
    }
    const schema = this.#expandKeywords(node, path);
    if (!node["variants"]) this.findings.push(...checkUnionKeywords(schema, path));
    return schema;
  }

  #expandKeywords(node: SchemaNode, path: NodePath): SchemaObject {
    const { type, fields, variants, $ref, ...plain } = node;
    let schema = plain as SchemaObject;
    for (const keyword in plain) {
      const valueKind = applicators.get(keyword);
      if (!valueKind) continue;
      const value = plain[keyword];
      const child = (inner: unknown, key: string | number) => this.schema(inner, [...path, keyword, key]);
      if (valueKind === "one") schema[keyword] = this.schema(value, [...path, keyword]);
      else schema[keyword] = valueKind === "list" ? (value as []).map(child) : mapValues(value as SchemaNode, child);
    }
    const reference =
      $ref === undefined ? undefined : this.#references.resolveReference($ref as string, [...path, "$ref"]);
    if (reference !== undefined) schema.$ref = reference;
    if (variants) schema = mergeSchemas(this.#expandVariants(variants as SchemaNode, schema.tag, path), schema);
    if (type !== undefined) schema = mergeSchemas(this.#expandTypeKeyword(type, [...path, "type"]), schema);
    if (fields) {
      if (type === undefined || (schema.$ref !== undefined && !schema.type)) schema = { type: "object", ...schema };
      schema = this.#addFields(schema, fields as SchemaNode, [...path, "fields"]);
    }
    restoreEnumText(schema, path, this.getSourceText);
    this.sourceMap.addSchema(schema, path);
    return schema;
  }

  #expandTypeKeyword(type: unknown, path: NodePath): Schema {
    if (!Array.isArray(type)) return this.schema(type, path);
    return createUnionSchema(type.map((member, index) => this.schema(member, [...path, index])));
  }

  /** Adds `fields` to `schema` in place. */
  #addFields(schema: SchemaObject, fields: SchemaNode, path: NodePath): SchemaObject {
    const properties = { ...schema.properties };
    const required = new Set(schema.required);
    const fieldPaths = new Map<string, NodePath>();
    for (const key in fields) {
      const name = key.endsWith("?") ? key.slice(0, -1) : key;
      fieldPaths.set(name, [...path, key]);
      if (Object.hasOwn(properties, name)) {
        this.#reportError(
          "name-clash",
          { keyOf: [...path, key] },
          `The field "${name}" is declared twice.`,
          "Keep one.",
        );
      }
      setOwn(properties, name, this.schema(fields[key], [...path, key]));
      if (name === key) required.add(name);
    }
    schema.properties = properties;
    this.sourceMap.addSchema(schema, path);
    this.sourceMap.addFields(properties, fieldPaths);
    if (required.size > 0) schema.required = [...required];
    return schema;
  }

  #expandVariants(variants: SchemaNode, tag: string | undefined, path: NodePath): Schema {
    if (tag === undefined) {
      const fix = "Add tag: the name of the field that tells the variants apart.";
      this.#reportError("missing-key", { keyOf: [...path, "tag"] }, 'A union with variants has no "tag".', fix);
      return true;
    }
    const oneOf = Object.entries(variants).map(([name, value]) => {
      const at = [...path, "variants", name];
      const body = this.#expandVariant(value ?? {}, tag, at);
      const schema = addTag(body, tag, name, this.type);
      if (schema !== body) this.sourceMap.addSchema(schema, at);
      this.variants.push({ path: at, tag, name, body, schema });
      return schema;
    });
    return { oneOf };
  }

  #expandVariant(value: unknown, tag: string, path: NodePath): Schema {
    if (!isRecord(value) || isSchemaBody(value, tag)) return this.schema(value, path);
    if (!hasVariantMark(value)) return this.#addFields({ type: "object" }, value, path);
    const entries = Object.entries(value);
    const marks = Object.fromEntries(entries.filter((entry) => isVariantMark(...entry)));
    const fields = Object.fromEntries(entries.filter((entry) => !isVariantMark(...entry)));
    return this.#addFields({ type: "object", ...marks }, fields, path);
  }

  #reportError(code: Code, location: NodeLocation, message: string, fix: string): void {
    this.findings.push(createFinding(code, location, message, { fix }));
  }
}

/** Returns one schema with the keywords of both. */
function mergeSchemas(shorthand: Schema, schema: SchemaObject): SchemaObject {
  if (typeof shorthand === "boolean") return schema;
  const overlaps = Object.keys(shorthand).some((keyword) => keyword in schema);
  return overlaps ? { ...schema, allOf: [shorthand, ...(schema.allOf ?? [])] } : { ...shorthand, ...schema };
}

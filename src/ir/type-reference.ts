import type { SourceLocation } from "../diagnostics/source-location.js";
import { type Annotations, getReferencedName, parseReferenceName, type Schema } from "../json-schema/schema.js";
import type { TypeGraph } from "./type-graph.js";
import type { Type } from "./types.js";

const maxAnnotationDepth = 20;

/**
 * One use of a type, with the annotations written at that use. A graph has one reference for each schema, so references
 * can be compared by identity and used as map keys.
 */
export class TypeReference {
  /** The name of the declared type that this refers to, if it adds only annotations to it. */
  readonly declarationName: string | undefined;
  #target: Type | undefined;
  #bases: readonly TypeReference[] | undefined;

  /** Use `TypeGraph.getReference` instead. `schema` is for validation, the schema target and stored digests only. */
  constructor(
    readonly graph: TypeGraph,
    readonly schema: Schema,
    readonly source: SourceLocation,
  ) {
    this.declarationName = getReferencedName(schema);
  }

  /** The type, which is built on first use. References to one declaration share it. */
  get target(): Type {
    if (!this.#target) {
      // Only a `type-cycle`, or a tag that refers to its own union, reads the target while it is being built.
      this.#target = this.graph.any.target;
      this.#target = this.graph.buildType(this);
    }
    return this.#target;
  }

  /** The references that this one extends: its `$ref`, then the members of its `allOf`. */
  get bases(): readonly TypeReference[] {
    if (this.#bases) return this.#bases;
    const { schema, graph, source } = this;
    const { $ref, allOf = [] } = typeof schema === "object" ? schema : {};
    const named = $ref === undefined ? [] : [graph.getDeclaration(parseReferenceName($ref))];
    return (this.#bases = [...named, ...allOf.map((part) => graph.getReference(part, source))]);
  }

  /** Whether the schema is `true`, as for an undeclared key that nothing constrains. */
  get isUnconstrained(): boolean {
    return this.schema === true;
  }

  /** Whether the schema is `false`, as in `additionalProperties: false`. */
  get isForbidden(): boolean {
    return this.schema === false;
  }

  /** Whether readers accept unknown variants of this type or of one of its members. */
  get isOpen(): boolean {
    const { target } = this;
    return (target.kind === "enum" || target.kind === "union") && target.isOpen;
  }

  /** Whether this type or one of its bases has `open: true`. An open member does not count. */
  get isDeclaredOpen(): boolean {
    if (typeof this.schema === "boolean") return false;
    return this.schema.open === true || this.bases.some((base) => base.isDeclaredOpen);
  }

  /** Returns an annotation of this reference or of its bases. A declaration's description and title are not inherited. */
  getAnnotation<Key extends keyof Annotations>(key: Key): Annotations[Key] | undefined {
    return this.#findAnnotation(key, 0);
  }

  #findAnnotation<Key extends keyof Annotations>(key: Key, depth: number): Annotations[Key] | undefined {
    const { schema } = this;
    if (typeof schema === "boolean" || depth > maxAnnotationDepth) return undefined;
    if (schema[key] !== undefined) return schema[key];
    const { bases } = this;
    const skipsDeclaration = schema.$ref !== undefined && (key === "description" || key === "title");
    // A later base overrides an earlier one.
    for (let index = bases.length - 1; index >= (skipsDeclaration ? 1 : 0); index--) {
      const value = bases[index]!.#findAnnotation(key, depth + 1);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** A reference is serialized as its schema, which is what cache keys are computed from. */
  toJSON(): Schema {
    return this.schema;
  }

  /** Creates the reference for the schema `true` or `false`, whose target needs no graph. */
  static createConstant(graph: TypeGraph, schema: boolean, source: SourceLocation): TypeReference {
    const reference = new TypeReference(graph, schema, source);
    reference.#target = { kind: schema ? "any" : "never", source };
    return reference;
  }
}

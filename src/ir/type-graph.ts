import type { SourceLocation } from "../diagnostics/source-location.js";
import { collectReferencedNames, type Schema, type SchemaObject } from "../json-schema/schema.js";
import { TypeBuilder } from "./build-types.js";
import { SourceMap } from "./source-map.js";
import { TypeReference } from "./type-reference.js";
import type { Type } from "./types.js";

/** The declared types of a program, and every type that is derived from them. */
export class TypeGraph {
  /** The reference for the schema `true`. */
  readonly any: TypeReference;
  /** The reference for the schema `false`. */
  readonly never: TypeReference;
  readonly #builder = new TypeBuilder(this);
  readonly #references = new Map<Schema, TypeReference>();
  readonly #schemaIds = new Map<SchemaObject, number>();
  readonly #intersections = new Map<string, SchemaObject>();
  readonly #unions = new Map<string, SchemaObject>();
  readonly #dependencies = new Map<string, Set<string>>();

  /** `schemas` holds the expanded schema of each declared type, by name. */
  constructor(
    readonly schemas: ReadonlyMap<string, Schema>,
    readonly sourceMap = new SourceMap(),
  ) {
    this.any = TypeReference.createConstant(this, true, sourceMap.getLocation([]));
    this.never = TypeReference.createConstant(this, false, sourceMap.getLocation([]));
    this.#references.set(true, this.any).set(false, this.never);
  }

  /** The names of the declared types, in the order of the definition. */
  get declarationNames(): string[] {
    return [...this.schemas.keys()];
  }

  /** An unknown `name` is already reported, and accepts anything so that it causes no further findings. */
  getSchema(name: string): Schema {
    return this.schemas.get(name) ?? true;
  }

  /** Returns the type that is declared as `name`. */
  getDeclaration(name: string): TypeReference {
    const schema = this.getSchema(name);
    return this.#references.get(schema) ?? this.getReference(schema, this.sourceMap.getLocation(["types", name]));
  }

  /** Returns the reference for `schema`. A schema that the compiler derived gets the location `parentSource`. */
  getReference(schema: Schema, parentSource = this.any.source): TypeReference {
    let reference = this.#references.get(schema);
    if (!reference) {
      reference = new TypeReference(this, schema, this.sourceMap.findSchema(schema) ?? parentSource);
      this.#references.set(schema, reference);
    }
    return reference;
  }

  /** Builds the target of `reference`. Use `reference.target`, which calls this once. */
  buildType(reference: TypeReference): Type {
    return this.#builder.build(reference);
  }

  /** Returns the type of the values that all of `references` accept. */
  createIntersection(references: readonly TypeReference[]): TypeReference {
    const schemas = references.map(({ schema }) => schema);
    return this.intersectSchemas(schemas, references[0]?.source);
  }

  /** The same for schemas. Equal arguments give the same reference, which ends the recursion of recursive types. */
  intersectSchemas(schemas: readonly Schema[], source?: SourceLocation): TypeReference {
    if (schemas.length === 1) return this.getReference(schemas[0]!, source);
    if (schemas.includes(false)) return this.never;
    const objects = schemas.filter((schema) => typeof schema === "object");
    const flattened = objects.flatMap((part) => (part.allOf && Object.keys(part).length === 1 ? part.allOf : [part]));
    const allOf = [...new Set(flattened)];
    if (allOf.length < 2) return this.getReference(allOf[0] ?? true, source);
    const intersection = this.#intersections.getOrInsertComputed(this.#getKey(allOf), () => ({ allOf }));
    return this.getReference(intersection, source);
  }

  /** Returns the type of the values that any of `references` accepts, without their annotations. */
  createUnion(references: readonly TypeReference[]): TypeReference {
    const anyOf = [...new Set(references)].filter(({ isForbidden }) => !isForbidden).map(({ schema }) => schema);
    if (anyOf.length === 0) return this.never;
    const union = this.#unions.getOrInsertComputed(this.#getKey(anyOf), () => ({ anyOf }));
    return this.getReference(union, references[0]!.source);
  }

  /** Returns the branches under `keyword` of a schema, each intersected with the keywords beside the union. */
  getBranches(schema: SchemaObject, keyword: "anyOf" | "oneOf"): TypeReference[] {
    return this.#builder.getBranches(schema, keyword);
  }

  /** Returns the names of the declared types that the type `name` refers to directly. */
  getDependencies(name: string): ReadonlySet<string> {
    return this.#dependencies.getOrInsertComputed(name, () => collectReferencedNames(this.getSchema(name)));
  }

  /** Returns the names of all declared types that `references` reach. */
  getReachableNames(references: Iterable<TypeReference>): Set<string> {
    const names = new Set<string>();
    for (const { schema } of references) collectReferencedNames(schema, names);
    for (const name of names) for (const dependency of this.getDependencies(name)) names.add(dependency);
    return names;
  }

  /** Returns `names`, and the names of all declared types that reach one of them. */
  getDependentNames(names: readonly string[]): Set<string> {
    const dependents = new Set(names);
    if (dependents.size === 0) return dependents;
    const users = new Map(this.declarationNames.map((name) => [name, [] as string[]]));
    for (const name of users.keys()) {
      for (const dependency of this.getDependencies(name)) users.get(dependency)?.push(name);
    }
    for (const name of dependents) for (const user of users.get(name)!) dependents.add(user);
    return dependents;
  }

  #getKey(schemas: readonly Schema[]): string {
    const ids = this.#schemaIds;
    return schemas.map((part) => (typeof part === "object" ? ids.getOrInsert(part, ids.size) : part)).join();
  }
}

import type { NodePath, SourceLocation } from "../diagnostics/source-location.js";
import type { Schema } from "../json-schema/schema.js";

/** Records the path in the definition from which each schema and field was expanded. */
export class SourceMap {
  readonly #schemaPaths = new WeakMap<object, NodePath>();
  readonly #fieldPaths = new WeakMap<object, ReadonlyMap<string, NodePath>>();

  constructor(readonly file?: string) {}

  /** Returns the location of `path` in this map's file. */
  getLocation(path: NodePath): SourceLocation {
    return { file: this.file, path };
  }

  addSchema(schema: Schema, path: NodePath): void {
    if (typeof schema === "object") this.#schemaPaths.set(schema, path);
  }

  /** `properties` is the value of a schema's keyword of that name. */
  addFields(properties: object, paths: ReadonlyMap<string, NodePath>): void {
    this.#fieldPaths.set(properties, paths);
  }

  findSchema(schema: Schema): SourceLocation | undefined {
    const path = typeof schema === "object" ? this.#schemaPaths.get(schema) : undefined;
    return path && this.getLocation(path);
  }

  findField(properties: object, name: string): SourceLocation | undefined {
    const path = this.#fieldPaths.get(properties)?.get(name);
    return path && this.getLocation(path);
  }
}

import { pascalCase } from "change-case";
import type { NodePath } from "../../diagnostics/unresolved-finding.js";
import { findClosestName } from "../../diagnostics/format-text.js";
import { formatPointer, isRecord } from "../../json-schema/json.js";
import type { Schema, SchemaObject } from "../../json-schema/schema.js";
import { getFileStem, getRootName, getSchemaTitle } from "../formats/json-schema.js";
import type { ForeignType, ImportedProtocol } from "../imported-protocol.js";
import type { ReferenceTarget } from "./resolve-reference.js";
import type { SchemaFile } from "./schema-file.js";

/** A `$ref` whose value is written after every type has its final name. */
export interface PendingReference {
  from: SchemaObject;
  to: ImportedType;
}

/** A foreign type with its normalized schema and the references in that schema. */
export interface ImportedType extends ForeignType {
  file: SchemaFile;
  normalized: Schema;
  references: PendingReference[];
}

const definitionKeywords = new Set<unknown>(["definitions", "$defs", "schemas"]);

/** In a name conflict, a type of an input file precedes one of a referenced file, which precedes a nested schema. */
const ranks = { referencedFile: 1e6, nestedSchema: 2e6 };

/** The types that the input files declare, and the other schemas that become types because they are referenced. */
export class TypeRegistry {
  readonly types: ImportedType[] = [];
  /** The types of each file, by JSON Pointer. */
  readonly #typesByFile = new Map<SchemaFile, Map<string, ImportedType>>();

  constructor(private readonly protocols: ReadonlyMap<SchemaFile, ImportedProtocol>) {
    for (const [file, { types }] of protocols) {
      for (const type of types) {
        const isUntitledRoot = type.path.length === 0 && type.name === getRootName();
        this.#registerType(
          file,
          isUntitledRoot && protocols.size > 1 ? { ...type, name: getFileTypeName(file) } : type,
        );
      }
    }
  }

  /** Returns the type at `path` in `file`, and registers it on first use. */
  getType({ file, path }: ReferenceTarget): ImportedType {
    const registered = this.#typesByFile.get(file)?.get(formatPointer(path));
    if (registered) return registered;
    const isInputFile = this.protocols.has(file);
    const declaredName = isInputFile ? undefined : findDeclaredName(file, path);
    return this.#registerType(file, {
      name: declaredName ?? createNestedName(path),
      qualifier: isInputFile ? "Inner" : getFileTypeName(file),
      rank: declaredName === undefined ? ranks.nestedSchema : ranks.referencedFile,
      schema: file.getNode(path),
      path,
    });
  }

  /** Returns the type that `reference` points to, if it is a plain pointer to a registered type, as most are. */
  findByPointer(file: SchemaFile, reference: string): ImportedType | undefined {
    const isPlainPointer = reference.startsWith("#") && !reference.includes("%");
    const type = isPlainPointer ? this.#typesByFile.get(file)?.get(reference.slice(1)) : undefined;
    return isRecord(type?.schema) ? type : undefined;
  }

  /** Returns a reference to the type in `file` whose name is closest to `name`. */
  findClosestReference(file: SchemaFile, name: string): string | undefined {
    const references = new Map<string, string>();
    for (const [pointer, type] of this.#typesByFile.get(file) ?? []) references.set(type.name, `#${pointer}`);
    const closestName = findClosestName(name, references.keys());
    return closestName && references.get(closestName);
  }

  #registerType(file: SchemaFile, foreignType: ForeignType): ImportedType {
    const type = { file, normalized: true, references: [], ...foreignType };
    this.#typesByFile.getOrInsertComputed(file, () => new Map()).set(formatPointer(type.path), type);
    this.types.push(type);
    return type;
  }
}

function getFileTypeName({ root, document }: SchemaFile): string {
  const title = isRecord(root) ? getSchemaTitle(root) : undefined;
  return getRootName(title ?? getFileStem(document.file));
}

function findDeclaredName(file: SchemaFile, path: NodePath): string | undefined {
  if (path.length === 0) return getFileTypeName(file);
  return path.length === 1 || definitionKeywords.has(path.at(-2)) ? String(path.at(-1)) : undefined;
}

function createNestedName(path: NodePath): string {
  const segments = path.filter((segment) => !definitionKeywords.has(segment) && segment !== "properties");
  return pascalCase(segments.join(" ")) || getRootName();
}

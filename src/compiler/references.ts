import {
  type NodePath,
  type NodeLocation,
  type UnresolvedFinding,
  createFinding,
} from "../diagnostics/unresolved-finding.js";
import { findClosestName } from "../diagnostics/format-text.js";
import { parseReferenceName, createReferenceSchema, type Schema } from "../json-schema/schema.js";
import { builtInNames, parseExpression } from "./expression.js";

/** Maps the type names of other languages to our built-in types, for suggestions. */
const foreignTypeNames = new Map(
  Object.entries({
    integer: ["int", "long", "i32", "i64", "u32", "u64"],
    number: ["float", "double", "f32", "f64"],
    boolean: ["bool"],
    string: ["str", "text"],
    unknown: ["any"],
  }).flatMap(([builtInName, foreignNames]) => foreignNames.map((name) => [name, builtInName] as const)),
);

/** Turns type expressions and `$ref` values into schemas. An invalid one is reported, and accepts anything. */
export class ReferenceResolver {
  readonly #schemasByText = new Map<string, Schema>();
  readonly #closestNames = new Map<string, string | undefined>();

  constructor(
    private readonly names: ReadonlySet<string>,
    private readonly findings: UnresolvedFinding[],
  ) {}

  resolveExpression(text: string, path: NodePath): Schema {
    const cached = this.#schemasByText.get(text);
    if (cached !== undefined) return cached;
    const parsed = parseExpression(text);
    if ("error" in parsed) {
      const fix = text.endsWith("?")
        ? "Put the ? after the field's name, or write | null."
        : "Write a type's name, T[] or A | B. Fixed values go under enum or const, and a map under additionalProperties.";
      this.findings.push(createFinding("invalid-expression", path, `This is not a type: ${parsed.error}.`, { fix }));
      return true;
    }
    const unknown = parsed.names.filter((name) => !this.names.has(name));
    for (const name of unknown) this.#reportUnknown(name, { word: name, in: path });
    if (unknown.length === 0) this.#schemasByText.set(text, parsed.schema);
    return parsed.schema;
  }

  /** Returns the canonical form of a `$ref`. */
  resolveReference(text: string, path: NodePath): string | undefined {
    const name = /^#\/types\/[^/]*$/.test(text) ? tryParseReferenceName(text) : undefined;
    if (name === undefined) {
      const fix = "Put the schema under types and write #/types/Name, or just its name.";
      this.findings.push(
        createFinding("invalid-value", path, `"${text}" is not a reference to a named type.`, { fix }),
      );
      return undefined;
    }
    if (!this.names.has(name)) this.#reportUnknown(name, { word: name, in: path });
    return createReferenceSchema(name).$ref;
  }

  #reportUnknown(name: string, location: NodeLocation): void {
    // Each search compares every name, so only the first 100 unknown names get a suggestion.
    if (!this.#closestNames.has(name) && this.#closestNames.size < 100) {
      this.#closestNames.set(
        name,
        foreignTypeNames.get(name) ?? findClosestName(name, [...this.names, ...builtInNames]),
      );
    }
    const options = { fix: "Declare it under types, or correct the name.", nearest: this.#closestNames.get(name) };
    this.findings.push(createFinding("unknown-type", location, `There is no type "${name}".`, options));
  }
}

function tryParseReferenceName(reference: string): string | undefined {
  try {
    return parseReferenceName(reference);
  } catch {
    return undefined;
  }
}

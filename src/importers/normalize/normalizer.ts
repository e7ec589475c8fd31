import { createFinding, type NodePath } from "../../diagnostics/unresolved-finding.js";
import { formatList } from "../../diagnostics/format-text.js";
import { isRecord, mapValues } from "../../json-schema/json.js";
import { applicators, isAnnotation, type Schema, type SchemaObject } from "../../json-schema/schema.js";
import type { ForeignSchema, ImportedProtocol } from "../imported-protocol.js";
import { createDanglingFinding } from "../references/dangling.js";
import { type ReferenceTarget, resolveDynamicReference, resolveReference } from "../references/resolve-reference.js";
import { hasId, parsePointerReference, type SchemaFile, type Scope } from "../references/schema-file.js";
import type { SchemaLoader } from "../references/schema-loader.js";
import { type ImportedType, type PendingReference, TypeRegistry } from "../references/type-registry.js";
import { applyDeserializeMarks } from "./deserialize-marks.js";
import { type Discriminator, readDiscriminator } from "./discriminator.js";
import { isRefExclusive } from "./drafts.js";
import { dynamicKeywords, normalizeKeywords } from "./keywords.js";

interface NormalizeContext {
  file: SchemaFile;
  scope: Scope;
  /** Receives the references that are found. */
  references: PendingReference[];
}

/** The number of findings in a file that get a spelling suggestion, each of which compares all type names. */
const maxSuggestionCount = 100;

/** Converts foreign schemas to JSON Schema 2020-12, and collects the types that they refer to. */
export class Normalizer {
  /** The references in the schemas that are not types: inputs, outputs and envelopes. */
  readonly references: PendingReference[] = [];
  /** The unions that have a `discriminator`, innermost first. */
  readonly discriminators = new Map<SchemaObject, Discriminator>();
  readonly #registry: TypeRegistry;
  /** The schemas that replace a dangling reference, or include one through `allOf`. */
  readonly #danglingSchemas = new Set<unknown>();
  readonly #hasMessages: boolean;

  constructor(
    private readonly loader: SchemaLoader,
    protocols: ReadonlyMap<SchemaFile, ImportedProtocol>,
    private readonly danglingMark: string | undefined,
  ) {
    this.#registry = new TypeRegistry(protocols);
    this.#hasMessages = protocols.values().some(({ messages }) => messages.length > 0);
  }

  /** Normalizes an input, an output or an envelope. */
  normalizeSchema(file: SchemaFile, { schema, path }: ForeignSchema): Schema {
    return this.#normalize(schema, path, { file, scope: file.getScope(path), references: this.references });
  }

  /** Normalizes and returns every type but unreferenced framing. Call it last, since any reference can add a type. */
  normalizeTypes(): ImportedType[] {
    const { types } = this.#registry;
    const usedTypes = new Set([...types.filter(({ isFraming }) => !isFraming), ...this.references.map(({ to }) => to)]);
    for (const type of usedTypes) {
      const { schema, path, file, references } = type;
      type.normalized = this.#normalize(schema, path, { file, scope: file.getScope(path), references });
      for (const { to } of references) usedTypes.add(to);
    }
    return types.filter((type) => usedTypes.has(type));
  }

  #normalize(schema: unknown, path: NodePath, parentContext: NormalizeContext): Schema {
    const { file, references } = parentContext;
    if (typeof schema === "boolean") return schema;
    if (!isRecord(schema)) {
      file.findings.push(createFinding("invalid-value", path, "A schema must be an object, true or false."));
      return true;
    }
    const context = hasId(schema) ? { file, references, scope: file.getScope(path) } : parentContext;
    const { normalized, originalNames } = normalizeKeywords(schema, path, file.findings);
    const { $ref } = normalized;
    if ($ref !== undefined && isRefExclusive(context.scope.draft)) this.#handleRefSiblings(normalized, { file, path });
    for (const keyword in normalized) {
      const kind = applicators.get(keyword);
      if (!kind) continue;
      const value = normalized[keyword];
      const keywordPath = [...path, originalNames.get(keyword) ?? keyword];
      const normalizeChild = (child: unknown, key: string | number) =>
        this.#normalize(child, [...keywordPath, key], context);
      if (kind === "one") normalized[keyword] = this.#normalize(value, keywordPath, context);
      else if (kind === "list") normalized[keyword] = (value as unknown[]).map(normalizeChild);
      else normalized[keyword] = mapValues(value as SchemaObject, normalizeChild);
    }
    if (this.#danglingSchemas.size > 0) this.#relaxDanglingParent(normalized);
    if (normalized.properties) applyDeserializeMarks(normalized);
    const discriminator = "discriminator" in schema && readDiscriminator(schema);
    if (discriminator) this.discriminators.set(normalized, discriminator);

    if ($ref !== undefined) this.#addReference(normalized, $ref, this.#findType($ref, path, context), references);
    for (const keyword of dynamicKeywords) {
      const reference = schema[keyword];
      if (typeof reference !== "string") continue;
      const from = normalized.$ref === undefined ? normalized : {};
      if (from !== normalized) normalized.allOf = [...(normalized.allOf ?? []), from];
      this.#addReference(from, reference, this.#findDynamicType(reference, keyword, { file, path }), references);
    }
    return normalized;
  }

  /** Makes `from` refer to `to`. Without `to`, `reference` is dangling and `from` accepts any value in its place. */
  #addReference(
    from: SchemaObject,
    reference: string,
    to: ImportedType | undefined,
    references: PendingReference[],
  ): void {
    if (to) {
      from.$ref ??= "";
      references.push({ from, to });
      return;
    }
    delete from.$ref;
    this.#danglingSchemas.add(from);
    if (this.danglingMark !== undefined) from[this.danglingMark] = reference;
  }

  /** A dangling reference accepts any value, which under `not` or `oneOf` would make `schema` reject valid ones. */
  #relaxDanglingParent(schema: SchemaObject): void {
    const isDangling = (child: unknown) => this.#danglingSchemas.has(child);
    if (isDangling(schema["not"])) delete schema["not"];
    if (schema.oneOf?.some(isDangling)) {
      if (schema.anyOf) schema.allOf = [...(schema.allOf ?? []), { anyOf: schema.oneOf }];
      else schema.anyOf = schema.oneOf;
      delete schema.oneOf;
    }
    if (schema.allOf?.some(isDangling)) this.#danglingSchemas.add(schema);
  }

  /**
   * Drafts before 2019 ignore the keywords beside a `$ref`. They are kept in the schema of a protocol, because it is
   * generated from types that enforce them.
   */
  #handleRefSiblings(schema: SchemaObject, { file, path }: ReferenceTarget): void {
    const siblings = Object.keys(schema).filter((keyword) => keyword !== "$ref" && !isAnnotation(keyword));
    if (siblings.length === 0) return;
    const location = { keyOf: [...path, "$ref"] };
    const subject = `${formatList(siblings, "and")} beside this $ref`;
    if (this.#hasMessages) {
      const message = `Kept ${subject}, although the file's draft ignores it.`;
      file.findings.push(createFinding("import-guess", location, message));
      return;
    }
    for (const keyword of siblings) delete schema[keyword];
    // A `type` beside a reference almost always repeats the type of its target.
    const severity = siblings.some((keyword) => keyword !== "type") ? "warning" : "note";
    const message = `Omitted ${subject}, because the file's draft ignores it.`;
    const fix = "To check both, put the $ref inside an allOf.";
    file.findings.push(createFinding("import-guess", location, message, { fix, severity }));
  }

  #findType(reference: string, path: NodePath, { file, scope }: NormalizeContext): ImportedType | undefined {
    const type = scope.resourcePath.length === 0 ? this.#registry.findByPointer(file, reference) : undefined;
    if (type) return type;
    const target = this.#resolveOrReport(reference, "$ref", { file, path });
    return target && this.#registry.getType(target);
  }

  #findDynamicType(reference: string, keyword: string, source: ReferenceTarget): ImportedType | undefined {
    const staticTarget = this.#resolveOrReport(reference, keyword, source);
    if (!staticTarget) return undefined;
    const target = resolveDynamicReference(reference, staticTarget, this.loader);
    if (target) return this.#registry.getType(target);
    const message = `"${keyword}" is not supported here: the target of "${reference}" depends on the evaluation path.`;
    const fix = "Give each use a schema of its own, with a $ref.";
    source.file.findings.push(
      createFinding("unsupported-keyword", { keyOf: [...source.path, keyword] }, message, { fix }),
    );
    return undefined;
  }

  #resolveOrReport(reference: string, keyword: string, { file, path }: ReferenceTarget): ReferenceTarget | undefined {
    const targetOrReason = resolveReference(reference, file, file.getScope(path), this.loader);
    if (typeof targetOrReason !== "string") return targetOrReason;
    const keywordPath = [...path, keyword];
    const targetPath = parsePointerReference(reference);
    // Many schemas use a nested `$id` only as a label, and keep their pointers relative to the root.
    const rootTarget = targetPath && resolveReference(reference, file, file.rootScope, this.loader);
    if (typeof rootTarget === "object") {
      const message = `Resolved "${reference}" from the root of the file, because it has no target under the nearest $id.`;
      file.findings.push(createFinding("import-guess", keywordPath, message));
      return rootTarget;
    }
    const action = targetOrReason.includes("URL") ? "Save that schema beside this file" : "Correct the reference";
    const fix = `${action}, or pass --allow-dangling to accept any value in its place.`;
    const name = file.findings.length < maxSuggestionCount ? targetPath?.at(-1) : undefined;
    const nearest = name && this.#registry.findClosestReference(file, name);
    file.findings.push(createDanglingFinding(keywordPath, reference, targetOrReason, { fix, nearest }));
    return undefined;
  }
}

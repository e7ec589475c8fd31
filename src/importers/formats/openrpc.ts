import { kebabCase, pascalCase } from "change-case";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { formatList } from "../../diagnostics/format-text.js";
import { formatPointer, getValueAt, isRecord, isSameJson } from "../../json-schema/json.js";
import { applicators } from "../../json-schema/schema.js";
import type { ForeignSchema, ForeignType, ImportedMessage, ImportFormat } from "../imported-protocol.js";
import { joinParagraphs } from "../paragraphs.js";
import { createReferenceTo, getStringAt } from "./foreign-schemas.js";
import { type Entry, EntryReader } from "./openrpc-entries.js";
import { createParamsSchema, type Param, paramStructures } from "./openrpc-params.js";

/** The keys of a method that have no equivalent in a definition. */
const unsupportedKeys = ["examples", "links", "tags", "servers", "externalDocs"];

/** OpenRPC. The client sends every method, and a method without a result is a notification. */
export const openRpcFormat: ImportFormat = {
  title: "an OpenRPC document",
  read(root, resolveExternal) {
    if (!["string", "number"].includes(typeof root["openrpc"])) return undefined;
    const entryReader = new EntryReader(root, resolveExternal);
    const methodReader = new MethodReader(entryReader);
    const rootEntry = { value: root, path: [], isExternal: false };
    const methods = entryReader.readList(rootEntry, "methods").filter((method) => method !== undefined);
    const messages = methods.flatMap((method) => methodReader.readMethod(method) ?? []);
    return {
      name: kebabCase(getStringAt(root, "info", "title") ?? "") || "openrpc",
      jsonrpc: true,
      envelopes: [],
      types: [...methodReader.typesByPointer.values()],
      messages,
      findings: [...entryReader.findings, ...checkUnsupportedKeys(methods), ...checkNotificationSenders(messages)],
    };
  },
};

/** Converts methods to messages, and collects the types that they need. */
class MethodReader {
  /** Several methods can share a content descriptor, which then gives one type. */
  readonly typesByPointer = new Map<string, ForeignType>();

  constructor(private readonly entries: EntryReader) {
    const schemas = getValueAt(entries.root, ["components", "schemas"]);
    for (const [name, schema] of Object.entries(isRecord(schemas) ? schemas : {})) {
      this.#addType({ name, schema, path: ["components", "schemas", name], qualifier: "Other", rank: 0 });
    }
  }

  readMethod(method: Entry): ImportedMessage | undefined {
    const { value, path } = method;
    const { name, paramStructure: structure = "either" } = value;
    if (typeof name !== "string") return this.entries.reportInvalid(path, 'A method must have a "name".');
    if (typeof structure !== "string" || !paramStructures.includes(structure)) {
      const message = `"paramStructure" of ${name} must be ${formatList(paramStructures)}.`;
      return this.entries.reportInvalid([...path, "paramStructure"], message);
    }
    const params = this.#readParams(method, name, structure);
    const isRequest = value["result"] !== undefined;
    const result = isRequest ? this.entries.readObject(method, "result") : undefined;
    return {
      group: isRequest ? "clientRequests" : "clientNotifications",
      name,
      path: [...path, "name"],
      description: joinParagraphs(getDocumentation(value), this.#formatErrors(method)),
      deprecated: value["deprecated"] === true,
      input: { schema: createParamsSchema(params, structure), path: [...path, "params"] },
      isInputRequired: params.some(({ required }) => required),
      output: result && this.#readResult(result, name),
    };
  }

  #formatErrors(method: Entry): string | undefined {
    const errors = this.entries.readList(method, "errors", "warning").filter((error) => error !== undefined);
    const lines = errors.map(({ value }) => `- ${String(value["code"])}: ${getStringAt(value, "message") ?? ""}`);
    return lines.length > 0 ? `Errors:\n${lines.join("\n")}` : undefined;
  }

  #readParams(method: Entry, methodName: string, structure: string): Param[] {
    const names = new Set<string>();
    return this.entries.readList(method, "params").map((param): Param => {
      if (!param) return { name: undefined, required: false, schema: true };
      const name = getStringAt(param.value, "name");
      if (structure !== "by-position" && (name === undefined || names.has(name))) {
        this.entries.reportInvalid(param.path, `Each param of ${methodName} must have a unique "name".`);
      }
      names.add(name ?? "");
      const isShared = param.path[0] === "components";
      const typeName = pascalCase(isShared ? String(param.path.at(-1)) : `${methodName} ${name ?? "param"}`);
      const schema = addAnnotations(this.#hoistParamSchema(param, typeName), param);
      return { name, required: param.value["required"] === true, schema };
    });
  }

  /** A param can be written twice, by name and by position, so one with subschemas or a finding becomes a type. */
  #hoistParamSchema(param: Entry, typeName: string): unknown {
    const { schema, path } = this.#readSchema(param);
    const hasSubschemas = Object.keys(Object(schema)).some((keyword) => applicators.has(keyword));
    if (param.isExternal || (!hasSubschemas && this.entries.canResolve({ schema, path }))) return schema;
    this.#addType({ schema, path, name: typeName, qualifier: "Param", rank: 1 });
    return createReferenceTo(path).schema;
  }

  #readResult(result: Entry, methodName: string): ForeignSchema {
    const { schema, path } = this.#readSchema(result);
    if (schema === false) {
      const message = `The result schema of ${methodName} is false, so every response but an error is rejected.`;
      const fix = 'If it returns nothing, give it result: "null" in the definition.';
      this.entries.addFinding(createFinding("import-guess", path, message, { fix, severity: "warning" }));
    }
    return { schema: addAnnotations(schema, result), path };
  }

  #readSchema({ value, path }: Entry): ForeignSchema {
    const { schema = true } = value;
    if (value["schema"] === undefined) {
      this.entries.reportInvalid(path, 'This content descriptor has no "schema", so any value is accepted.', "warning");
    }
    return { schema, path: [...path, "schema"] };
  }

  #addType(type: ForeignType): void {
    this.typesByPointer.set(formatPointer(type.path), type);
  }
}

/** Returns `schema` with the description and deprecation of its content descriptor. */
function addAnnotations(schema: unknown, descriptor: Entry): unknown {
  if (!isRecord(schema) && schema !== true) return schema;
  const description = joinParagraphs(getDocumentation(descriptor.value), getStringAt(schema, "description"));
  const deprecated = descriptor.value["deprecated"] === true;
  return { ...Object(schema), ...(description && { description }), ...(deprecated && { deprecated }) };
}

const getDocumentation = (value: unknown) =>
  joinParagraphs(getStringAt(value, "summary"), getStringAt(value, "description"));

const formatMethodCount = (count: number) => (count === 1 ? "this method" : `${count} methods`);

/** Returns one note for each unsupported key or extension that `methods` use. */
function checkUnsupportedKeys(methods: readonly Entry[]): UnresolvedFinding[] {
  const extensionKeys = methods.flatMap(({ value }) => Object.keys(value).filter((key) => key.startsWith("x-")));
  return [...unsupportedKeys, ...new Set(extensionKeys)].flatMap((key) => {
    const affected = methods.filter(({ value }) => value[key] !== undefined && !isSameJson(value[key], []));
    if (!affected[0]) return [];
    const message = `Omitted the ${key} of ${formatMethodCount(affected.length)}.`;
    return createFinding("import-guess", { keyOf: [...affected[0].path, key] }, message);
  });
}

/** Documents often list subscription notifications that the server sends, and OpenRPC cannot mark those. */
function checkNotificationSenders(messages: readonly ImportedMessage[]): UnresolvedFinding[] {
  const notifications = messages.filter(({ group }) => group === "clientNotifications");
  if (!notifications[0]) return [];
  const message = `Imported ${formatMethodCount(notifications.length)} without a result under clientNotifications.`;
  const fix = "Move any that the server sends to serverNotifications.";
  return [createFinding("import-guess", notifications[0].path, message, { fix })];
}

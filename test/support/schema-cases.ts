import { readFileSync } from "node:fs";
import { importSchemas } from "../../src/importers/import.js";
import { printDefinition } from "../../src/importers/print.js";
import { SourceDocument } from "../../src/source/document.js";
import { getCorpusPath } from "./corpus.js";

/** Named schemas, and values of the schema `root`. Values are JSON text, which keeps integers beyond 2^53 exact. */
export interface SchemaCase {
  name: string;
  defs: Record<string, unknown>;
  root: string;
  valid: string[];
  invalid: string[];
}

/** Keeps the source text of a large integer, which `JSON.stringify` then writes unchanged. */
const preserveLargeIntegers = (_key, value, { source }) =>
  typeof value === "number" && /^-?\d{16,}$/.test(source) ? JSON.rawJSON(source) : value;

/** Reads `schema-cases.json` from the corpus. */
export function loadSchemaCases(): SchemaCase[] {
  const cases = JSON.parse(readFileSync(getCorpusPath("schema-cases.json"), "utf8"), preserveLargeIntegers);
  return cases.map(({ name, defs, root, valid, invalid }) => ({
    name,
    defs: JSON.parse(JSON.stringify(defs)),
    root,
    valid: valid.map((value) => JSON.stringify(value)),
    invalid: invalid.map((value) => JSON.stringify(value)),
  }));
}

/** Imports the schemas of a case, and returns the definition as an object. It has types and no messages. */
export function importSchemaCase({ name, defs }: Pick<SchemaCase, "name" | "defs">) {
  const schema = { $schema: "https://json-schema.org/draft/2020-12/schema", $defs: defs };
  const { definition, findings } = importSchemas([new SourceDocument(`${name}.json`, JSON.stringify(schema))]);
  if (!definition) throw new Error(findings.map(({ code, message }) => `${name}: ${code}: ${message}`).join("\n"));
  return definition;
}

/**
 * Returns the text of a definition in which the case's root is the field `value` of the event `carried`, of its
 * notification, and of the request `echo` and its result. `overrides` adds or replaces top-level keys.
 */
export function createCaseDefinition(schemaCase: SchemaCase, overrides: object = {}): string {
  const createFields = () => ({ value: { $ref: `#/types/${encodeURIComponent(schemaCase.root)}` } });
  return printDefinition({
    ...importSchemaCase(schemaCase),
    events: { carried: { payload: createFields(), persistence: "durable", projection: "carried" } },
    serverNotifications: { carried: { params: createFields() } },
    clientRequests: { echo: { params: createFields(), result: createFields() } },
    ...overrides,
  });
}

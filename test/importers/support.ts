import { compileDocument } from "../../src/compiler/compile.js";
import { hasErrors } from "../../src/diagnostics/finding.js";
import { importSchemas } from "../../src/importers/import.js";
import { printDefinition } from "../../src/importers/print.js";
import { SourceDocument } from "../../src/source/document.js";
import { getValidator } from "../../src/validation/validators.js";

export const string = { type: "string" };
export const createRef = (name) => ({ $ref: `#/definitions/${name}` });

/** An object schema whose properties are all required. */
export const createObject = (properties, extra = {}) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  ...extra,
});

export const createVariant = (name, properties = {}, extra = {}) =>
  createObject({ type: { type: "string", enum: [name], title: "SomeType" }, ...properties }, extra);

export const createMessage = (name, params) =>
  createObject({ method: { type: "string", enum: [name] }, ...(params !== undefined && { params }) });

/** Creates a minimal Codex bundle with `definitions`. */
export const createBundle = (definitions = {}) => ({
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "SmallProtocol",
  definitions: { ClientNotification: { oneOf: [createMessage("ready")] }, ...definitions },
});

export const createUnionFile = (title, oneOf, definitions = {}) => ({ title, oneOf, definitions });

export const createDocuments = (...schemas) =>
  schemas.map((schema, index) => new SourceDocument(`${index}.json`, JSON.stringify(schema, null, 2)));

export const importValues = (...schemas) => importSchemas(createDocuments(...schemas));

/** Whether the generated decoder of the type `reference` accepts `value`. */
export const isValidAs = (reference, value) => getValidator(reference)(value).length === 0;

/** Imports `documents`, prints the definition, and compiles that text. */
export function importProgram(documents, options = {}) {
  const { definition, findings } = importSchemas(documents, options);
  const read = definition && compileDocument(new SourceDocument("protocol.yaml", printDefinition(definition)));
  if (read && !hasErrors(read.findings)) return read.program;
  throw new Error((read?.findings ?? findings).map((found) => `${found.code}: ${found.message}`).join("\n"));
}

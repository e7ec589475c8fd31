import { Failure } from "../../diagnostics/failure.js";
import type { Finding } from "../../diagnostics/finding.js";
import { formatList } from "../../diagnostics/format-text.js";
import { isRecord } from "../../json-schema/json.js";
import type { SourceDocument } from "../../source/document.js";
import type { ImportedProtocol, ImportFormat } from "../imported-protocol.js";
import { createExternalReferenceResolver } from "../references/external-references.js";
import type { DocumentReader } from "../references/schema-loader.js";
import { acpFormat } from "./acp.js";
import { codexFormat } from "./codex.js";
import { jsonSchemaFormat } from "./json-schema.js";
import { mcpFormat } from "./mcp.js";
import { openRpcFormat } from "./openrpc.js";

/** The formats in the order of detection, from the most specific to the most general. */
const formats: readonly ImportFormat[] = [openRpcFormat, acpFormat, codexFormat, mcpFormat, jsonSchemaFormat];

/** A parsed document, and the protocol that its format reads from it. */
export interface DetectedDocument {
  document: SourceDocument;
  root: unknown;
  protocol: ImportedProtocol;
}

/** Reads `document` in the first format that matches its content. Returns a finding if it cannot be parsed. */
export function detectFormat(
  document: SourceDocument,
  readDocument: DocumentReader,
): DetectedDocument | { finding: Finding } {
  const parsed = document.parse();
  if ("finding" in parsed) return parsed;
  // `true` and `false` are valid schemas too.
  const root = typeof parsed.value === "boolean" ? { allOf: [parsed.value] } : parsed.value;
  if (root === undefined) throw new Failure(`${document.file} is empty.`);
  const resolveExternal = createExternalReferenceResolver(document, root, readDocument);
  for (const format of formats) {
    const protocol = isRecord(root) && format.read(root, resolveExternal);
    if (protocol) return { document, root, protocol };
  }
  const titles = formatList(formats.map(({ title }) => title));
  throw new Failure(`Found no messages to import in ${document.file}. It must be ${titles}.`);
}

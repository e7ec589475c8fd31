import { dirname, posix, relative, sep } from "node:path";
import { isRecord, mapValues } from "../../json-schema/json.js";
import type { SourceDocument } from "../../source/document.js";
import type { ExternalReferenceResolver } from "../imported-protocol.js";
import { resolveReference } from "./resolve-reference.js";
import { SchemaFile } from "./schema-file.js";
import { type DocumentReader, SchemaLoader } from "./schema-loader.js";

/** Creates the resolver for references to objects that are not schemas, such as OpenRPC methods. */
export function createExternalReferenceResolver(
  document: SourceDocument,
  root: unknown,
  readDocument: DocumentReader,
): ExternalReferenceResolver {
  const file = new SchemaFile(document, root);
  const loader = new SchemaLoader([file], readDocument);
  return (reference) => {
    const target = resolveReference(reference, file, file.rootScope, loader);
    if (typeof target === "string") return undefined;
    const segments = relative(dirname(document.file), target.file.document.file).split(sep);
    return rebaseReferences(target.file.getNode(target.path), segments.map(encodeURIComponent).join("/"));
  };
}

/** Returns a copy of `value`, which is from the file at `fileUri`, with each relative `$ref` resolved against it. */
function rebaseReferences(value: unknown, fileUri: string): unknown {
  if (Array.isArray(value)) return value.map((item) => rebaseReferences(item, fileUri));
  if (!isRecord(value)) return value;
  return mapValues(value, (child, key) => {
    if (key !== "$ref" || typeof child !== "string") return rebaseReferences(child, fileUri);
    if (child.startsWith("#")) return fileUri + child;
    return child.startsWith("/") || URL.canParse(child) ? child : `${posix.dirname(fileUri)}/${child}`;
  });
}

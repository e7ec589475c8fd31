import { createFinding, type NodePath } from "../diagnostics/unresolved-finding.js";
import { messageGroups } from "../ir/program.js";
import { canonicalizeSchema } from "../json-schema/canonicalize.js";
import type { Schema } from "../json-schema/schema.js";
import type { DetectedDocument } from "./formats/detect-format.js";
import type { ForeignSchema, ImportedMessage, ImportedProtocol } from "./imported-protocol.js";
import { applyDiscriminator } from "./normalize/discriminator.js";
import { Normalizer } from "./normalize/normalizer.js";
import { SchemaFile } from "./references/schema-file.js";
import { type DocumentReader, SchemaLoader } from "./references/schema-loader.js";
import { assignTypeNames, type NamedType, removeReexports, writeReferences } from "./references/type-names.js";

/** The location of a type or message in the imported files. */
export interface Origin {
  file: SchemaFile;
  path: NodePath;
}

/** A message whose schemas are normalized. */
export type CombinedMessage = ImportedMessage<Schema> & Origin;

/** The contents of all documents, as JSON Schema 2020-12 with references to `#/types/Name`. */
export interface CombinedProtocol {
  name: string;
  jsonrpc: boolean;
  /** Set only when an experimental schema is imported too. */
  optIn?: ImportedProtocol["optIn"];
  envelopes: Schema[];
  types: Map<string, Schema>;
  /** The origin of each type, by name. */
  origins: Map<string, Origin>;
  messages: CombinedMessage[];
}

/** Returns a key that identifies `message` within a protocol. */
export const getMessageKey = ({ group, name }: ImportedMessage<Schema>): string => `${group} ${name}`;

/** Combines `documents` into one protocol. Each finding is added to the file of `loader` that it is about. */
export function combineProtocols(
  documents: readonly DetectedDocument[],
  readDocument: DocumentReader,
  danglingMark?: string,
): { combined: CombinedProtocol; loader: SchemaLoader } {
  const protocols = new Map(
    documents.map(({ document, root, protocol }) => [new SchemaFile(document, root), protocol]),
  );
  const loader = new SchemaLoader([...protocols.keys()], readDocument);
  const normalizer = new Normalizer(loader, protocols, danglingMark);
  const allMessages: CombinedMessage[] = [];
  const envelopes: Schema[] = [];
  for (const [file, protocol] of protocols) {
    const normalizePart = (part: ForeignSchema | undefined) => part && normalizer.normalizeSchema(file, part);
    for (const message of protocol.messages) {
      allMessages.push({
        ...message,
        file,
        input: normalizePart(message.input),
        output: normalizePart(message.output),
      });
    }
    file.findings.push(...protocol.findings);
    for (const envelope of protocol.envelopes) envelopes.push(normalizer.normalizeSchema(file, envelope));
  }

  const namedTypes = assignTypeNames(removeReexports(normalizer.normalizeTypes(), normalizer.references));
  writeReferences(namedTypes, normalizer.references);
  namedTypes.forEach(reportRenamedType);
  const messages = removeDuplicateMessages(allMessages);
  messages.forEach(reportMissingResult);

  const sortedTypes = namedTypes.toSorted((first, second) => (first.name < second.name ? -1 : 1));
  const types = new Map(sortedTypes.map(({ name, declarations }) => [name, declarations[0]!.normalized]));
  for (const [union, discriminator] of normalizer.discriminators) applyDiscriminator(union, discriminator, types);
  const combined = {
    name: documents[0]!.protocol.name,
    jsonrpc: documents.every(({ protocol }) => protocol.jsonrpc),
    envelopes,
    types,
    origins: new Map(namedTypes.map(({ name, declarations }) => [name, declarations[0]!])),
    messages,
  };
  return { combined, loader };
}

/** Keeps the first of the messages that have the same key, and reports each later one whose schemas differ. */
function removeDuplicateMessages(messages: readonly CombinedMessage[]): CombinedMessage[] {
  const messagesByKey = new Map<string, CombinedMessage>();
  for (const message of messages) {
    const first = messagesByKey.getOrInsert(getMessageKey(message), message);
    if (first === message) continue;
    if (haveEqualSchemas(first, message)) {
      first.output ??= message.output;
      continue;
    }
    const text = `${messageGroups[message.group].typeName} already has a message ${message.name} with a different schema.`;
    const fix = "Import one version of the protocol at a time.";
    message.file.findings.push(createFinding("name-clash", message.path, text, { fix }));
  }
  return [...messagesByKey.values()];
}

function haveEqualSchemas(first: CombinedMessage, second: CombinedMessage): boolean {
  if (first.isInputRequired !== second.isInputRequired) return false;
  if (canonicalizeSchema(first.input ?? true) !== canonicalizeSchema(second.input ?? true)) return false;
  if (first.output === undefined || second.output === undefined) return true;
  return canonicalizeSchema(first.output) === canonicalizeSchema(second.output);
}

function reportRenamedType({ name, declarations }: NamedType): void {
  const { name: originalName, group, file, path } = declarations[0]!;
  if (name === originalName) return;
  const text = group
    ? `Other schemas refer to ${originalName}, so it is imported both as ${group} and as the type ${name}.`
    : `Renamed this type to ${name}, because a different type has the name ${originalName}.`;
  file.findings.push(createFinding("import-guess", { keyOf: path }, text));
}

function reportMissingResult({ group, name, output, file, path }: CombinedMessage): void {
  if (!messageGroups[group].isRequest || output !== undefined) return;
  const fix = 'Set its "result" in the definition. Until then, any result is accepted.';
  file.findings.push(createFinding("import-unlinked", path, `Found no result type for ${name}.`, { fix }));
}

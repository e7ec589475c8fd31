import type { NodePath, UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import type { Message, MessageGroup, Program } from "../ir/program.js";

/** A JSON Schema of any draft, as it is published, with its path in the document. */
export interface ForeignSchema {
  schema: unknown;
  path: NodePath;
}

/** A foreign schema that becomes a declared type. */
export interface ForeignType extends ForeignSchema {
  name: string;
  /** The prefix that `name` gets if a different type has the same name. */
  qualifier: string;
  /** Among different types with the same name, the one with the lowest rank keeps it. */
  rank: number;
  /** The type describes the format's frames, and is imported only if another schema refers to it. */
  isFraming?: boolean;
  /** Set when the type is the union of all messages in this group. */
  group?: MessageGroup;
}

/** A message of a published protocol. `Part` is the representation of its input and output. */
export interface ImportedMessage<Part = ForeignSchema> {
  group: MessageGroup;
  name: string;
  path: NodePath;
  description: string | undefined;
  deprecated: boolean;
  experimental?: boolean;
  withdrawnBy?: Message["withdrawnBy"];
  cancelledBy?: Message["cancelledBy"];
  input: Part | undefined;
  isInputRequired: boolean;
  /** `undefined` for a notification, an event, and a request whose result is unknown. */
  output: Part | undefined;
}

/** The contents of one document, independent of its format. */
export interface ImportedProtocol {
  name: string;
  jsonrpc: boolean;
  /** The flag with which a client opts in to experimental messages and fields. */
  optIn?: Program["wire"]["optIn"];
  /** Object schemas of the frame members other than `method` and `params`. */
  envelopes: ForeignSchema[];
  types: ForeignType[];
  messages: ImportedMessage[];
  findings: UnresolvedFinding[];
}

/** Returns the target of `reference` in another file, with its own references made relative to the current document. */
export type ExternalReferenceResolver = (reference: string) => unknown;

/** A reader for one schema format. */
export interface ImportFormat {
  /** The format's name in the error for a document of unknown format. */
  title: string;
  /** Returns `undefined` if `root` is not in this format. */
  read(root: Record<string, unknown>, resolveExternal: ExternalReferenceResolver): ImportedProtocol | undefined;
}

import type { SourceLocation } from "../diagnostics/source-location.js";
import type { Json } from "../json-schema/json.js";

/** Field names from the root of a message, such as `["params", "threadId"]`. */
export type FieldPath = readonly string[];

/** Selects messages from a trace. */
export interface Selector {
  source: SourceLocation;
  methods: readonly string[];
  /** It selects the responses to those requests, and its paths lead into the response and the request's input. */
  isResponse: boolean;
  where: readonly { at: FieldPath; values: readonly Json[] }[];
  key: readonly FieldPath[];
  /** Set on the two sides of `reconcile`. */
  text?: FieldPath | undefined;
}

/** A list of selectors, any of which may match. */
export type Selectors = readonly Selector[];

/** The check that shows whether a promise holds. */
export type Witness =
  | { kind: "lifecycle"; open: Selectors; during: Selectors; close: Selectors; within: string | undefined }
  | { kind: "reconcile"; delta: Selectors; final: Selectors }
  | { kind: "never"; after: Selectors; next: Selectors }
  | { kind: "eventually"; after: Selectors; next: Selectors; withinMs: number | undefined }
  | { kind: "test"; file: string; name: string };

/** A statement about traffic, with its witness. */
export interface ProtocolPromise {
  name: string;
  source: SourceLocation;
  says: string;
  witness: Witness;
}

/** The time between two messages with the same key. */
export interface Metric {
  name: string;
  from: Selectors;
  to: Selectors;
}

/** How to find the event in a stored line. */
export interface History {
  where: Selector["where"];
  event: FieldPath;
}

/** The checks that every trace gets. A finding's code is a promise's name, so no promise may have one of these. */
export const builtInChecks = ["schema", "unknown-method", "pairing", "opt-in", "history"] as const;

/** Returns the selectors of each role of `witness`, in the order in which they are written. */
export function getSelectorGroups(witness: Witness): Selectors[] {
  if (witness.kind === "test") return [];
  if (witness.kind === "lifecycle") return [witness.open, witness.during, witness.close];
  return witness.kind === "reconcile" ? [witness.delta, witness.final] : [witness.after, witness.next];
}

import type { Severity } from "../diagnostics/finding.js";
import type { Side } from "../ir/program.js";
import type { Json, JsonObject } from "../json-schema/json.js";

/** The position of a message in a connection. */
export interface TracePosition {
  /** From 1: the message's line in a trace, or its number in a live connection. */
  line: number;
  /** The time in milliseconds. A bare frame has none. */
  t: number | undefined;
}

/** One message of a connection. */
export interface TraceEntry extends TracePosition {
  from: Side;
  /** The frame as it was sent. */
  message: JsonObject;
  /** False if `message` is known to have no mask, so that it need not be searched. */
  mayHaveMasks?: boolean;
  checks?: CheckResults | undefined;
}

/** Whether the unmasked message passed each check that `record` ran on it, by the digest of the check. */
export type CheckResults = Record<string, boolean>;

/** A failure of a promise or of a built-in check. */
export interface Violation {
  /** The name of the promise or built-in check. */
  code: string;
  severity: Severity;
  /** Quotes the promise's `says`, the key and the other lines involved. */
  message: string;
  /** The line at which the violation is reported. */
  line: number;
  /** Every line involved. */
  lines: number[];
  key?: Json[];
}

/** Receives each violation when it is detected. */
export type ReportViolation = (violation: Violation) => void;

/** A lifecycle from its open to its close, or a request until its response. */
export interface TraceSpan {
  /** The name of the lifecycle or request. */
  name: string;
  kind: "lifecycle" | "request";
  key: Json[];
  start: TracePosition;
  /** Absent if the span never ends. Such spans are reported last. */
  end?: TracePosition;
}

/** Receives the results of verifying one connection. */
export interface TraceObserver {
  onViolation: ReportViolation;
  onSpan?(span: TraceSpan): void;
  onMeasurement?(metricName: string, durationMs: number): void;
}

/** The parts of a program that traffic exercised. */
export interface Coverage {
  messageCount: number;
  /** The number of times that each promise and built-in check applied. */
  exerciseCounts: Map<string, number>;
  /** The declared names of the operations that each side sent. */
  seenNames: Record<Side, Set<string>>;
}

/** Returns the other side of a connection. */
export const getPeer = (side: Side): Side => (side === "client" ? "server" : "client");

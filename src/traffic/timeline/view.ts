import type { Side } from "../../ir/program.js";
import type { TraceSpan, Violation } from "../trace.js";

/** The data that the page's script renders. Everything in it is masked. */
export interface PageView {
  title: string;
  traces: TraceView[];
}

/** The part of one trace that the page shows. */
export interface TraceView {
  name: string;
  /** The counts for the whole trace, including what is not shown. */
  totals: { messages: number; spans: number; violations: number };
  messages: MessageView[];
  /** Each row is followed by those nested in it. */
  rows: RowView[];
  violations: ViolationView[];
}

/** One message in the list of messages. */
export interface MessageView {
  line: number;
  t: number | undefined;
  from: Side;
  title: string;
  summary: string;
  /** JSON, which is incomplete if it was truncated. */
  text: string;
  isShortened: boolean;
  hasSecrets: boolean;
}

/** One span in the chart. */
export interface RowView extends Pick<TraceSpan, "name" | "kind" | "start" | "end"> {
  depth: number;
  title: string;
  summary: string;
  /** The final status, such as `interrupted`. */
  outcome: string | undefined;
  /** Indexes into the trace's violations. */
  violations: number[];
}

/** A violation without its key, which may be secret. */
export type ViolationView = Omit<Violation, "key">;

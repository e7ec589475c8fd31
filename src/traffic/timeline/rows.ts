import type { Program } from "../../ir/program.js";
import { isRecord, type Json, toCanonicalJson } from "../../json-schema/json.js";
import { stringifyJson } from "../../runtime/json-text.js";
import type { TraceSpan, Violation } from "../trace.js";
import { truncateLabel } from "./labels.js";
import type { LoggedMessage } from "./message-log.js";
import type { RowView } from "./view.js";

/** Returns the indexes of the violations that concern `span`. */
export type ViolationLookup = (span: TraceSpan) => number[];

type MessagesByLine = ReadonlyMap<number, LoggedMessage>;

/** Returns a string that is equal for spans with the same name and key. */
export const getSpanId = ({ name, key }: Pick<TraceSpan, "name" | "key">): string => toCanonicalJson([name, key]);

/** Returns the id of the span of the lifecycle that a lifecycle's span is `within`, if there is one. */
export function getParentSpanId({ promises }: Program, { kind, name, key }: TraceSpan): string | undefined {
  const witness = kind === "lifecycle" ? promises.get(name)?.witness : undefined;
  if (witness?.kind !== "lifecycle" || witness.within === undefined) return undefined;
  const outer = promises.get(witness.within)?.witness;
  const keyLength = outer?.kind === "lifecycle" ? outer.open[0]?.key.length : undefined;
  return getSpanId({ name: witness.within, key: key.slice(0, keyLength ?? 0) });
}

/** A violation concerns a span if it involves the span's first or last line, or has the span's promise and key. */
export function createViolationLookup(violations: readonly Violation[]): ViolationLookup {
  const indexesByLineOrId = new Map<number | string, number[]>();
  for (const [index, { code, key, lines }] of violations.entries()) {
    for (const line of lines) indexesByLineOrId.getOrInsert(line, []).push(index);
    if (key) indexesByLineOrId.getOrInsert(getSpanId({ name: code, key }), []).push(index);
  }
  return (span) => {
    const lookupKeys = [span.start.line, span.end?.line ?? 0, getSpanId(span)];
    return [...new Set(lookupKeys.flatMap((lookupKey) => indexesByLineOrId.get(lookupKey) ?? []))];
  };
}

/** A request belongs to the innermost open lifecycle whose key parts are all fields of the request's `input`. */
function findRequestParent(
  request: TraceSpan,
  input: Json | undefined,
  lifecycles: readonly TraceSpan[],
): TraceSpan | undefined {
  const values = new Set(isRecord(input) ? Object.values(input) : []);
  return lifecycles.findLast(({ key, end }) => {
    const isOpen = (end?.line ?? Infinity) > request.start.line;
    return isOpen && key.length > 0 && key.every((part) => values.has(part));
  });
}

function getRowLabels(span: TraceSpan, messages: MessagesByLine): Pick<RowView, "title" | "summary" | "outcome"> {
  const first = messages.get(span.start.line);
  const last = span.end && messages.get(span.end.line);
  const outcome = last?.labels.outcome;
  const name = truncateLabel(span.name);
  if (!first || span.kind === "request") return { title: name, summary: first?.labels.summary ?? "", outcome };

  const { view, frame, labels } = first;
  const id = stringifyJson(span.key.at(-1) ?? "");
  // The key was read from the unmasked message, so it may hold a secret.
  const isIdSecret = view.hasSecrets && !view.text.includes(id);
  const idLabel = isIdSecret ? "" : truncateLabel(id.replaceAll(/^"|"$/g, ""));
  // The subject of "turn/started" is "turn".
  const subject = frame.role === "response" ? name : view.title.replace(/[/._][^/._]*$/, "");
  const summary = labels.summary ?? (labels.category && last?.labels.summary) ?? idLabel;
  return { title: labels.category ?? subject, summary, outcome };
}

/** Creates a row for each of `spans`, in the order of their start. Each row is followed by those nested in it. */
export function createRows(
  program: Program,
  spans: readonly TraceSpan[],
  messages: MessagesByLine,
  findViolations: ViolationLookup,
): RowView[] {
  const childrenByParent = new Map<TraceSpan | undefined, TraceSpan[]>();
  const latestLifecycles = new Map<string | undefined, TraceSpan>();
  const lifecycles: TraceSpan[] = [];
  for (const span of spans.toSorted((a, b) => a.start.line - b.start.line || a.key.length - b.key.length)) {
    const parent =
      span.kind === "request"
        ? findRequestParent(span, messages.get(span.start.line)?.frame.input, lifecycles)
        : latestLifecycles.get(getParentSpanId(program, span));
    childrenByParent.getOrInsert(parent, []).push(span);
    if (span.kind === "request") continue;
    latestLifecycles.set(getSpanId(span), span);
    lifecycles.push(span);
  }

  const rows: RowView[] = [];
  function addRows(parent: TraceSpan | undefined, depth: number): void {
    for (const span of childrenByParent.get(parent) ?? []) {
      const { name, kind, start, end } = span;
      const violations = findViolations(span);
      rows.push({ name, kind, start, ...(end && { end }), depth, violations, ...getRowLabels(span, messages) });
      addRows(span, depth + 1);
    }
  }
  addRows(undefined, 0);
  return rows;
}

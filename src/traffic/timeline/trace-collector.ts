import { truncateText } from "../../diagnostics/format-text.js";
import type { Program } from "../../ir/program.js";
import { parseJson, stringifyJson } from "../../runtime/json-text.js";
import type { TraceEntry, TraceSpan, Violation } from "../trace.js";
import { truncateLabel } from "./labels.js";
import { type LoggedMessage, MessageLog } from "./message-log.js";
import { createRows, createViolationLookup, getParentSpanId, getSpanId } from "./rows.js";
import type { LineLog, Spool } from "./spool.js";
import type { TraceView, ViolationView } from "./view.js";

/** The limits for the prefixes of all traces of a page together. */
const pageBudget = { messageCount: 5_000, length: 5_000_000 };
const maxSpanCount = 10_000;
/** The limit is per code, so that many violations of one code do not displace the only one of another. */
const maxViolationsPerCode = 100;
const maxLinesPerViolation = 10;
const maxViolationLength = 2_000;
const contextLineOffsets = [-2, -1, 0, 1, 2];

/** Collects the messages, spans and violations of one trace, and selects those that the page shows. */
export class TraceCollector {
  readonly #name: string;
  readonly #program: Program;
  readonly #messageLog: MessageLog;
  readonly #spanLog: LineLog;
  readonly #violations: Violation[] = [];
  readonly #violationCounts = new Map<string, number>();
  readonly #totals = { messages: 0, spans: 0, violations: 0 };
  #lastLine = 0;

  constructor(name: string, program: Program, spool: Spool) {
    this.#name = name;
    this.#program = program;
    this.#messageLog = new MessageLog(program, spool.createLog());
    this.#spanLog = spool.createLog();
  }

  addEntry(entry: TraceEntry): void {
    this.#totals.messages++;
    this.#lastLine = entry.line;
    this.#messageLog.addEntry(entry);
  }

  addSpan(span: TraceSpan): void {
    this.#totals.spans++;
    this.#spanLog.append(stringifyJson(span));
  }

  addViolation(violation: Violation): void {
    this.#totals.violations++;
    const count = (this.#violationCounts.get(violation.code) ?? 0) + 1;
    this.#violationCounts.set(violation.code, count);
    if (count > maxViolationsPerCode) return;
    const lines = [...new Set([violation.line, ...violation.lines])].slice(0, maxLinesPerViolation);
    this.#violations.push({ ...violation, lines: lines.toSorted((a, b) => a - b) });
  }

  /** Selects a prefix of the trace that fits `budgetFraction` of the page, and what its violations involve. */
  createView(budgetFraction: number): TraceView {
    const violations = this.#violations.toSorted((a, b) => a.line - b.line);
    const findViolations = createViolationLookup(violations);
    const { messageCount, length } = pageBudget;
    const prefixEnd = this.#messageLog.findPrefixEnd(messageCount * budgetFraction, length * budgetFraction);
    const spans = this.#selectSpans((span) => span.start.line <= prefixEnd || findViolations(span).length > 0);
    const extraLines = new Set([
      this.#lastLine,
      ...violations.flatMap(({ line, lines }) => [...lines, ...contextLineOffsets.map((offset) => line + offset)]),
      ...spans.flatMap(({ start, end }) => [start.line, end?.line]),
    ]);
    const messages = this.#messageLog.readMessages((line) => line <= prefixEnd || extraLines.has(line));
    for (const { kind, name, end } of spans) {
      const response = kind === "request" && end && messages.get(end.line)?.view;
      if (response) response.title = `${response.title} of ${truncateLabel(name)}`;
    }
    return {
      name: this.#name,
      totals: this.#totals,
      messages: [...messages.values()].map(({ view }) => view),
      rows: createRows(this.#program, spans, messages, findViolations),
      violations: violations.map((violation) => createViolationView(violation, messages)),
    };
  }

  /** Returns the spans that `isSelected` accepts, and the lifecycles that they are nested in. */
  #selectSpans(isSelected: (span: TraceSpan) => boolean): TraceSpan[] {
    const selected = new Map<string, TraceSpan>();
    const parentIds = new Set<string | undefined>();
    // A lifecycle usually ends after those nested in it, so one pass finds it. One that ends earlier needs another.
    let previousCount = -1;
    while (selected.size > previousCount && selected.size < this.#totals.spans) {
      previousCount = selected.size;
      for (const record of this.#spanLog) {
        if (selected.size >= maxSpanCount) break;
        const span = parseJson(record) as TraceSpan;
        if (!isSelected(span) && !parentIds.has(getSpanId(span))) continue;
        selected.set(stringifyJson(span), span);
        parentIds.add(getParentSpanId(this.#program, span));
      }
    }
    return [...selected.values()];
  }
}

/** A violation quotes unmasked traffic. If its messages had secrets, a quote stays only if their masked text has it. */
function createViolationView(violation: Violation, messages: ReadonlyMap<number, LoggedMessage>): ViolationView {
  const { code, severity, line, lines } = violation;
  const views = lines.flatMap((involvedLine) => messages.get(involvedLine)?.view ?? []);
  let { message } = violation;
  if (views.some(({ hasSecrets }) => hasSecrets)) {
    message = message.replaceAll(/"(?:[^"\\]|\\.)*"?/g, (quote, offset: number) => {
      const isPromiseText = offset === 0;
      return isPromiseText || views.some(({ text }) => text.includes(quote)) ? quote : '"…"';
    });
  }
  return { code, severity, line, lines, message: truncateText(message, maxViolationLength) };
}

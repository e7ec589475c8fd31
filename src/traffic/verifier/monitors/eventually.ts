import type { Witness } from "../../../ir/promises.js";
import type { Json } from "../../../json-schema/json.js";
import type { TracePosition } from "../../trace.js";
import { CascadeSuppressor } from "../cascade-suppressor.js";
import type { PromiseReporter } from "../promise-reporter.js";
import { formatSelectors, type MatchCallback } from "../selectors.js";
import type { Monitor } from "./monitor.js";

type EventuallyWitness = Extract<Witness, { kind: "eventually" }>;

/** Creates a monitor that checks that each `after` is followed by a `then` with the same key. */
export function createEventuallyMonitor(witness: EventuallyWitness, reporter: PromiseReporter): Monitor {
  // One `then` satisfies every pending `after` of its key, so only the earliest is stored.
  const pending = new Map<string, TracePosition & { parts: Json[] }>();
  const unreadableMessages = new CascadeSuppressor();
  const { withinMs } = witness;
  const nextNames = formatSelectors(witness.next);
  let hasReportedMissingTime = false;

  function reportMissingTime(line: number): void {
    if (hasReportedMissingTime) return;
    hasReportedMissingTime = true;
    const fix = 'Record the trace with protocol record, or give each line a "t" in milliseconds.';
    reporter.reportUnchecked(`withinMs is ${withinMs}, but line ${line} has no time. ${fix}`, line);
  }

  const onAfter: MatchCallback = ({ id, parts }, { line, t }) => {
    reporter.exerciseCount++;
    if (!pending.has(id)) pending.set(id, { parts, line, t });
  };

  const onNext: MatchCallback = ({ id, parts }, { line, t }) => {
    const start = pending.get(id);
    if (!start) return;
    pending.delete(id);
    if (withinMs === undefined) return;
    if (start.t === undefined) return reportMissingTime(start.line);
    if (t === undefined) return reportMissingTime(line);
    if (t - start.t <= withinMs || unreadableMessages.consumeMatch(parts, start.line)) return;
    const elapsedMs = Number((t - start.t).toFixed(3));
    const predicate = `waits ${elapsedMs} ms for the ${nextNames} at line ${line}; the limit is ${withinMs} ms`;
    reporter.reportViolation(parts, predicate, start.line, line);
  };

  return {
    // In this order, a message that matches both selectors does not follow itself.
    handlers: [
      { selectors: witness.next, onMatch: onNext, onUnreadable: unreadableMessages.add },
      { selectors: witness.after, onMatch: onAfter },
    ],
    finish() {
      const predicate = `has no ${nextNames} after this ${formatSelectors(witness.after)}`;
      for (const { parts, line } of pending.values()) {
        if (!unreadableMessages.consumeMatch(parts, line)) reporter.reportViolation(parts, predicate, line);
      }
    },
  };
}

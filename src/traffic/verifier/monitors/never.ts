import type { Witness } from "../../../ir/promises.js";
import type { PromiseReporter } from "../promise-reporter.js";
import { formatSelectors, type MatchCallback } from "../selectors.js";
import type { Monitor } from "./monitor.js";

/** Creates a monitor that checks that no `then` follows an `after` with the same key. */
export function createNeverMonitor(witness: Extract<Witness, { kind: "never" }>, reporter: PromiseReporter): Monitor {
  // The line of each key's `after`. The promise has no end, so a key is removed only when it is reported.
  const afterLines = new Map<string, number>();

  const onAfter: MatchCallback = ({ id }, { line }) => {
    if (afterLines.has(id)) return;
    afterLines.set(id, line);
    reporter.exerciseCount++;
  };

  const onNext: MatchCallback = ({ id, parts }, { line }) => {
    const afterLine = afterLines.get(id);
    if (afterLine === undefined) return;
    afterLines.delete(id);
    const predicate = `has ${formatSelectors(witness.next)} after the ${formatSelectors(witness.after)} at line ${afterLine}`;
    reporter.reportViolation(parts, predicate, line, afterLine);
  };

  return {
    // In this order, a message that matches both selectors does not follow itself.
    handlers: [
      { selectors: witness.next, onMatch: onNext },
      { selectors: witness.after, onMatch: onAfter },
    ],
  };
}

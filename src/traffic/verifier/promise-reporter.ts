import type { ProtocolPromise } from "../../ir/promises.js";
import type { Json } from "../../json-schema/json.js";
import { isMask, plainMask } from "../masking/masks.js";
import { maskForFinding } from "../masking/values.js";
import type { TraceObserver } from "../trace.js";
import { quoteValue } from "./keys.js";

/** Reports the violations of one promise, and counts how often the promise applied. */
export class PromiseReporter {
  exerciseCount = 0;

  /** If `isSecret` is true, the promise reads a secret, and its violations quote no value of the traffic. */
  constructor(
    readonly promise: ProtocolPromise,
    readonly observer: TraceObserver,
    readonly isSecret: boolean,
  ) {}

  /** Reports a violation at `line`. `predicate` completes a sentence whose subject is the key. */
  reportViolation(keyParts: Json[], predicate: string, line: number, ...otherLines: number[]): void {
    const key = keyParts.map((part) => (this.isSecret && !isMask(part) ? plainMask : maskForFinding(part)));
    const subject = key.length === 0 ? "It" : `Key ${quoteValue(key)}`;
    this.#report(`${subject} ${predicate}.`, line, otherLines, key);
  }

  /** Reports that the trace lacks what the check needs. `cause` names the masked or missing value, and the fix. */
  reportUnchecked(cause: string, line: number, ...otherLines: number[]): void {
    this.#report(`This cannot be checked: ${cause}`, line, otherLines);
  }

  #report(detail: string, line: number, otherLines: number[], key?: Json[]): void {
    const { name, says } = this.promise;
    const lines = [...new Set([line, ...otherLines])].toSorted((a, b) => a - b);
    const message = `"${says.trim()}" ${detail}`;
    this.observer.onViolation({ code: name, severity: "error", message, line, lines, ...(key && { key }) });
  }
}

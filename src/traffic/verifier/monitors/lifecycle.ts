import type { Witness } from "../../../ir/promises.js";
import type { FrameCodec } from "../../../ir/wire-binding.js";
import { BoundedMap } from "../../bounded-map.js";
import type { TraceEntry, TracePosition } from "../../trace.js";
import { CascadeSuppressor } from "../cascade-suppressor.js";
import { createKey, type Key } from "../keys.js";
import type { PromiseReporter } from "../promise-reporter.js";
import { formatSelectors, type SelectorHandler } from "../selectors.js";
import type { Monitor } from "./monitor.js";

type LifecycleWitness = Extract<Witness, { kind: "lifecycle" }>;

/** The state of one key of a lifecycle. */
interface LifecycleState {
  key: Key;
  /** Undefined if no message opened the key. */
  start?: TracePosition;
  /** The close preceded the open, and has been reported. */
  isClosedEarly?: boolean;
  outer?: LifecycleState | undefined;
  /** The open keys of the lifecycles that are `within` this one, with their monitors. */
  inner?: Map<LifecycleState, LifecycleMonitor>;
}

/** Checks that each key opens only when closed, is used only when open, and closes before its outer lifecycle does. */
export class LifecycleMonitor implements Monitor {
  readonly handlers: SelectorHandler[];
  /** The number of parts in a key. The key of an inner lifecycle starts with them. */
  readonly keyLength: number;
  readonly #witness: LifecycleWitness;
  readonly #reporter: PromiseReporter;
  readonly #binding: FrameCodec;
  readonly #outer: LifecycleMonitor | undefined;
  readonly #depth: number;
  readonly #openStates = new Map<string, LifecycleState>();
  /** The keys that already have a violation. Their later messages are not reported. */
  readonly #reportedStates = new BoundedMap<string, LifecycleState>((state) => this.#reportSpan(state));
  readonly #unreadableOpens = new CascadeSuppressor();
  readonly #unreadableCloses = new CascadeSuppressor();

  constructor(witness: LifecycleWitness, reporter: PromiseReporter, binding: FrameCodec, outer?: LifecycleMonitor) {
    this.keyLength = witness.open[0]?.key.length ?? 0;
    this.#witness = witness;
    this.#reporter = reporter;
    this.#binding = binding;
    this.#outer = outer;
    this.#depth = outer ? outer.#depth + 1 : 1;
    // When one message matches several handlers, the outer lifecycle opens first and closes last.
    const closeOrder = 1 / this.#depth;
    this.handlers = [
      {
        selectors: witness.open,
        order: -closeOrder,
        onMatch: (key, entry) => this.#onOpen(key, entry),
        onUnreadable: this.#unreadableOpens.add,
      },
      { selectors: witness.during, order: -closeOrder, onMatch: (key, entry) => this.#onDuring(key, entry) },
      {
        selectors: witness.close,
        order: closeOrder,
        onMatch: (key, entry) => this.#onClose(key, entry),
        onUnreadable: this.#unreadableCloses.add,
      },
    ];
  }

  finish(): void {
    for (const state of this.#openStates.values()) {
      this.#reportUnclosed(state, `the trace ends with no ${formatSelectors(this.#witness.close)}`);
      this.#reportSpan(state);
    }
    for (const state of this.#reportedStates.values()) this.#reportSpan(state);
  }

  #onOpen(key: Key, { line, t }: TraceEntry): void {
    const openLine = this.#openStates.get(key.id)?.start?.line;
    if (openLine !== undefined) {
      const predicate = `opens again while it is open since line ${openLine}`;
      return this.#reporter.reportViolation(key.parts, predicate, line, openLine);
    }
    this.#reporter.exerciseCount++;
    const reported = this.#reportedStates.remove(key.id);
    if (reported) this.#reportSpan(reported);
    const state: LifecycleState = reported && !reported.start ? reported : { key };
    state.start = { line, t };
    this.#openStates.set(key.id, state);
    if (this.#outer) this.#attachToOuter(state, this.#outer, line);
  }

  #attachToOuter(state: LifecycleState, outer: LifecycleMonitor, line: number): void {
    const { parts } = state.key;
    const outerKey = createKey(parts.slice(0, outer.keyLength));
    state.outer = outer.#findState(outerKey);
    if (!state.outer) {
      state.outer = outer.#assumeOpen(outerKey);
      const predicate = `opens while its ${outer.#reporter.promise.name} is not open`;
      if (!outer.#unreadableOpens.consumeMatch(outerKey.parts)) this.#reporter.reportViolation(parts, predicate, line);
    }
    state.outer.inner ??= new Map();
    state.outer.inner.set(state, this);
  }

  #onDuring(key: Key, { line, message }: TraceEntry): void {
    if (this.#findState(key)) return;
    this.#assumeOpen(key);
    const { name } = this.#binding.decodeFrame(message);
    this.#reportNotOpen(key, `has ${typeof name === "string" ? name : "a response"}`, line);
  }

  #onClose(key: Key, { line, t }: TraceEntry): void {
    const state = this.#openStates.get(key.id) ?? this.#reportedStates.remove(key.id);
    if (!state) {
      this.#assumeOpen(key).isClosedEarly = this.#reportNotOpen(key, "closes", line);
      return;
    }
    this.#openStates.delete(key.id);
    state.outer?.inner?.delete(state);
    for (const [innerState, innerMonitor] of state.inner ?? []) {
      const cause = `is still open when its ${this.#reporter.promise.name} closes at line ${line}`;
      innerMonitor.#reportUnclosed(innerState, cause, line);
      innerMonitor.#openStates.delete(innerState.key.id);
      innerMonitor.#reportedStates.set(innerState.key.id, innerState);
      innerState.outer = undefined;
    }
    this.#reportSpan(state, { line, t });
  }

  #findState({ id }: Key): LifecycleState | undefined {
    return this.#openStates.get(id) ?? this.#reportedStates.get(id);
  }

  /** Treats `key` as open from now on, so that its missing open is reported only once. */
  #assumeOpen(key: Key): LifecycleState {
    const state = { key };
    this.#reportedStates.set(key.id, state);
    return state;
  }

  /** Returns false if an unreadable open suppressed the violation. */
  #reportNotOpen({ parts }: Key, action: string, line: number): boolean {
    this.#reporter.exerciseCount++;
    if (this.#unreadableOpens.consumeMatch(parts)) return false;
    const cause = `it has closed, or had no ${formatSelectors(this.#witness.open)}`;
    this.#reporter.reportViolation(parts, `${action} while it is not open: ${cause}`, line);
    return true;
  }

  #reportUnclosed({ key, start, isClosedEarly }: LifecycleState, cause: string, ...otherLines: number[]): void {
    const { line } = start!;
    if (isClosedEarly || this.#unreadableCloses.consumeMatch(key.parts, line)) return;
    this.#reporter.reportViolation(key.parts, `opens at line ${line}, and ${cause}`, line, ...otherLines);
  }

  #reportSpan({ key, start }: LifecycleState, end?: TracePosition): void {
    if (!start) return;
    const { observer, promise } = this.#reporter;
    observer.onSpan?.({ name: promise.name, kind: "lifecycle", key: key.parts, start, ...(end && { end }) });
  }
}

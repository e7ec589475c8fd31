import { addAbortCallback } from "./abort.js";
import type { Outcome, WireId } from "./json-rpc.js";
import { createAbortError, PeerSilentError } from "./rpc-errors.js";
import { startTimer } from "./timers.js";

/** The options of `client.request`. */
export interface RequestOptions {
  signal?: AbortSignal | undefined;
  /** The maximum time to wait for the response. There is no default limit. */
  timeoutMs?: number | undefined;
}

interface Entry {
  method: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
  cleanUp: (() => void) | undefined;
  withdraw: (() => void) | undefined;
}

/** The outgoing requests that have no response yet. Each settles exactly once, when it is removed. */
export class PendingRequests {
  /** The number of keepalives received. */
  keepaliveCount = 0;
  readonly #entries = new Map<WireId, Entry>();

  get size(): number {
    return this.#entries.size;
  }

  add(id: WireId, method: string, options: RequestOptions | undefined, withdraw?: () => void): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const cleanUp = options && this.#watchSignalAndTimeout(id, method, options, withdraw);
      this.#entries.set(id, { method, resolve, reject, cleanUp, withdraw });
    });
  }

  /** Sends the `withdrawnBy` message of each pending request that has one. */
  withdrawAll(): void {
    for (const { withdraw } of this.#entries.values()) withdraw?.();
  }

  getMethod(id: WireId): string | undefined {
    return this.#entries.get(id)?.method;
  }

  settle(id: WireId, outcome: Outcome): void {
    const entry = this.#entries.get(id);
    if (!entry) return;
    this.#entries.delete(id);
    entry.cleanUp?.();
    if (outcome.error) entry.reject(outcome.error);
    else entry.resolve(outcome.result);
  }

  rejectAll(error: Error): void {
    for (const id of this.#entries.keys()) this.settle(id, { error });
  }

  #watchSignalAndTimeout(id: WireId, method: string, { signal, timeoutMs }: RequestOptions, withdraw?: () => void) {
    const { keepaliveCount } = this;
    const cancelRequest = (error: Error) => {
      this.settle(id, { error });
      withdraw?.();
    };
    const abort = () => cancelRequest(createAbortError(`Request "${method}"`, signal!));
    const timeOut = () =>
      cancelRequest(
        new PeerSilentError(
          `Request "${method}" timed out: no response within timeoutMs (${timeoutMs} ms).`,
          this.keepaliveCount > keepaliveCount,
        ),
      );
    const cancelTimer = timeoutMs === undefined ? undefined : startTimer(timeoutMs, timeOut);
    const removeAbortCallback = signal && addAbortCallback(signal, abort);
    return () => {
      cancelTimer?.();
      removeAbortCallback?.();
    };
  }
}

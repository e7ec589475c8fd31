import { addAbortCallback } from "./abort.js";
import type { Notification } from "./json-rpc.js";
import { createAbortError, PeerSilentError } from "./rpc-errors.js";
import { startTimer } from "./timers.js";

/** The options of `client.until`. */
export interface UntilOptions<Params> {
  where?: ((params: Params) => boolean) | undefined;
  signal?: AbortSignal | undefined;
  /** The maximum time without a message from the server, not counting keepalives. There is no default limit. */
  idleMs?: number | undefined;
}

interface Watcher {
  method: string;
  offer(params: unknown): void;
  fail(error: unknown): void;
}

/** The pending calls of `until`. */
export class NotificationWatchers {
  readonly #watchers = new Set<Watcher>();
  readonly #isServerWaiting: () => boolean;
  #lastProgressTime = 0;
  #lastKeepaliveTime = -1;

  constructor(isServerWaiting: () => boolean) {
    this.#isServerWaiting = isServerWaiting;
  }

  /** Records the time of a message, which is much cheaper than restarting a timer. */
  recordActivity(isKeepalive: boolean): void {
    if (this.#watchers.size === 0) return;
    if (isKeepalive) this.#lastKeepaliveTime = performance.now();
    else this.#lastProgressTime = performance.now();
  }

  /** Resolves the watchers that match a notification, and returns whether there were any. */
  dispatch({ method, params }: Notification): boolean {
    const { size } = this.#watchers;
    for (const watcher of this.#watchers) if (watcher.method === method) watcher.offer(params);
    return this.#watchers.size < size;
  }

  fail(error: Error, method?: string): void {
    for (const watcher of this.#watchers) if (watcher.method === (method ?? watcher.method)) watcher.fail(error);
  }

  add(method: string, { where, signal, idleMs }: UntilOptions<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const cleanUp = () => {
        this.#watchers.delete(watcher);
        cancelTimer?.();
        removeAbortCallback?.();
      };
      const fail = (error: unknown) => {
        cleanUp();
        reject(error);
      };
      const offer = (params: unknown) => {
        try {
          if (where && !where(params)) return;
          cleanUp();
          resolve(params);
        } catch (error) {
          fail(error);
        }
      };
      const abort = () => fail(createAbortError(`The wait for "${method}"`, signal!));
      const watcher = { method, offer, fail };
      const cancelTimer = idleMs === undefined ? undefined : this.#startIdleTimer(idleMs, watcher);
      this.#watchers.add(watcher);
      const removeAbortCallback = signal && addAbortCallback(signal, abort);
      if (signal?.aborted) abort();
    });
  }

  #startIdleTimer(idleMs: number, { method, fail }: Watcher): () => void {
    const startTime = performance.now();
    const checkIdleTime = () => {
      const idleSince = Math.max(startTime, this.#lastProgressTime);
      // The server is not idle while it waits for a response from this client.
      const remainingMs = this.#isServerWaiting() ? idleMs : idleSince + idleMs - performance.now();
      if (remainingMs > 0) cancelTimer = startTimer(remainingMs, checkIdleTime);
      else
        fail(
          new PeerSilentError(
            `Timed out waiting for "${method}": the server made no progress within idleMs (${idleMs} ms).`,
            this.#lastKeepaliveTime >= idleSince,
          ),
        );
    };
    let cancelTimer = startTimer(idleMs, checkIdleTime);
    return () => cancelTimer();
  }
}

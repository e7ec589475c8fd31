import { startTimer } from "./timers.js";
import type { Transport } from "./transport.js";

/** The limits for a client that reads more slowly than the server writes. */
export interface BacklogLimits {
  /** How long a connection may have backpressure before it is closed. 30 seconds by default. */
  stallMs?: number | undefined;
  /** How many characters may be written to a connection with backpressure before it is closed. 64 Mi by default. */
  maxBacklog?: number | undefined;
}

/** How long a connection with backpressure can block a sender while another connection is writable. */
const graceMs = 250;

/** Tracks the unsent data of one peer, so that a slow peer can neither exhaust memory nor block the others forever. */
export class Backlog {
  /** Set during backpressure. Resolves when the transport has drained or the connection has ended. */
  drained: Promise<void> | undefined;
  /** Set with `drained`. Resolves with it, or `graceMs` after the backpressure began if that is earlier. */
  gracePeriod: Promise<void> | undefined;
  readonly #transport: Transport;
  readonly #limits: BacklogLimits;
  readonly #onLimitExceeded: (reason: string) => void;
  #unsentLength = 0;
  #isEnded = false;
  #cancelTimers = () => {};
  #resolveDrained = () => {};
  #lastWrite: Promise<void> | undefined;

  constructor(transport: Transport, limits: BacklogLimits, onLimitExceeded: (reason: string) => void) {
    this.#transport = transport;
    this.#limits = limits;
    this.#onLimitExceeded = onLimitExceeded;
  }

  send(text: string): void | Promise<void> {
    if (this.#isEnded) return;
    const { stallMs = 30_000, maxBacklog = 64 * 2 ** 20 } = this.#limits;
    if (this.drained && (this.#unsentLength += text.length) > maxBacklog) {
      return this.#onLimitExceeded(
        `The client reads too slowly: its unsent data exceeds maxBacklog (${maxBacklog} characters).`,
      );
    }
    const write = this.#transport.send(text);
    if (!write) return this.#clear();
    if (!this.drained) {
      this.drained = new Promise((resolve) => (this.#resolveDrained = resolve));
      const onStall = () =>
        this.#onLimitExceeded(`The client reads too slowly: its backpressure lasted for stallMs (${stallMs} ms).`);
      const cancelStallTimer = startTimer(stallMs, onStall);
      this.gracePeriod = new Promise((resolve) => {
        const cancelGraceTimer = startTimer(graceMs, resolve);
        this.#cancelTimers = () => {
          cancelStallTimer();
          cancelGraceTimer();
          resolve();
        };
      });
    }
    if (write !== this.#lastWrite) {
      this.#lastWrite = write;
      const onWritten = () => write === this.#lastWrite && this.#clear();
      write.then(onWritten, onWritten);
    }
    return this.drained;
  }

  end(): void {
    this.#isEnded = true;
    this.#clear();
  }

  #clear(): void {
    if (!this.drained) return;
    this.#cancelTimers();
    this.#resolveDrained();
    this.drained = this.gracePeriod = this.#lastWrite = undefined;
    this.#unsentLength = 0;
  }
}

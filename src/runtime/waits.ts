import { addAbortCallback } from "./abort.js";
import type { Request, WireId, Id } from "./json-rpc.js";
import { ConnectionClosedError, createAbortError } from "./rpc-errors.js";
import { startTimer } from "./timers.js";

/** How long a server request waits for its response. */
export type Wait = "block" | "suspend" | { timeoutMs: number; otherwise: unknown };

/** The operations that `ServerRequests` needs from the server. */
export interface WaitHooks<Peer> {
  /** Sends `peer` the `withdrawnBy` message for `request`. */
  withdraw(peer: Peer, request: Request): void;
  /** Removes a suspended request from storage. Never rejects. */
  removeSuspended(id: Id): Promise<void>;
  /** Returns a copy of `otherwise`, decoded as a result of `request`. */
  getDefaultResult(request: Request, otherwise: unknown): unknown;
}

/** Who may receive a message: the subscribers of a topic, one connection, or no connection if both are absent. */
export interface Audience<Peer> {
  topic?: string | undefined;
  peer?: Peer | undefined;
}

/** The arguments of `ServerRequests.send`. */
export interface WaitOptions<Peer> {
  wait: Wait;
  audience: Audience<Peer>;
  /** The members of `audience` that are connected now. */
  peers: Peer[];
  /** Returns whether it sent the request to `peer`. */
  send(peer: Peer): boolean;
  signal: AbortSignal | undefined;
}

interface Pending<Peer> {
  request: Request;
  wait: Wait;
  audience: Audience<Peer>;
  /** The peers that received the request and can still respond. */
  recipients: Set<Peer>;
  cleanUp(): void;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The server's requests that have no response yet. Each settles exactly once, when it is removed. */
export class ServerRequests<Peer> {
  readonly #pending = new Map<WireId, Pending<Peer>>();
  /** The number of pending requests for each single-connection audience. `undefined` counts all others. */
  readonly #counts = new Map<Peer | undefined, number>();
  readonly #hooks: WaitHooks<Peer>;

  constructor(hooks: WaitHooks<Peer>) {
    this.#hooks = hooks;
  }

  /** Sends a request and returns the promise of its result. */
  send(request: Request, { wait, audience, peers, send, signal }: WaitOptions<Peer>): Promise<unknown> {
    const result = new Promise<unknown>((resolve, reject) => {
      let cancelTimer: (() => void) | undefined;
      const abort = () => this.#settle(pending, () => reject(createAbortError(`Request "${request.method}"`, signal!)));
      const removeAbortCallback = signal && addAbortCallback(signal, abort);
      const cleanUp = () => {
        cancelTimer?.();
        removeAbortCallback?.();
      };
      const pending = { request, wait, audience, recipients: new Set<Peer>(), cleanUp, resolve, reject };
      this.#pending.set(request.id, pending);
      this.#counts.set(audience.peer, this.countPending(audience) + 1);
      if (signal?.aborted) return abort();
      if (typeof wait === "object") {
        const resolveWithDefault = () =>
          this.#settle(pending, () => resolve(this.#hooks.getDefaultResult(request, wait.otherwise)));
        cancelTimer = startTimer(wait.timeoutMs, resolveWithDefault);
      }
      for (const peer of peers) if (send(peer)) pending.recipients.add(peer);
      if (pending.recipients.size > 0) return;
      const reason = "no open connection in its scope can receive it. Check subscriptions and the client's opt-in";
      this.#rejectIfUnanswerable(
        pending,
        new ConnectionClosedError(`Cannot send request "${request.method}": ${reason}.`),
      );
    });
    result.catch(() => {});
    return result;
  }

  has(id: Id): boolean {
    return this.#pending.has(id);
  }

  /** Returns the number of pending requests that count towards the same limit as one for `audience`. */
  countPending({ peer }: Audience<Peer>): number {
    return this.#counts.get(peer) ?? 0;
  }

  /** Calls `send` for each pending request that `peer` has not received. */
  sendMissing(peer: Peer, send: (request: Request, audience: Audience<Peer>) => boolean): void {
    for (const { request, audience, recipients } of this.#pending.values()) {
      if (!recipients.has(peer) && send(request, audience)) recipients.add(peer);
    }
  }

  /** Returns the request `id`, if `peer` can still respond to it. */
  findRequest(peer: Peer, id: WireId): Request | undefined {
    const pending = this.#pending.get(id);
    return pending?.recipients.has(peer) ? pending.request : undefined;
  }

  resolve(peer: Peer, id: WireId, result: unknown): void {
    const pending = this.#pending.get(id);
    if (pending?.recipients.delete(peer)) this.#settle(pending, () => pending.resolve(result));
  }

  /** Records that `peer` will not send a result. Another recipient still can. */
  rejectRecipient(peer: Peer, id: WireId, error: Error): void {
    const pending = this.#pending.get(id);
    if (pending?.recipients.delete(peer)) this.#rejectIfUnanswerable(pending, error);
  }

  /** Handles an invalid response. It counts as an error response unless a timeout or a later connection can settle the request. */
  rejectResponse(peer: Peer, id: WireId, error: Error): void {
    const pending = this.#pending.get(id);
    if (pending && needsCurrentRecipient(pending)) this.rejectRecipient(peer, id, error);
  }

  removePeer(peer: Peer, error: Error): void {
    for (const id of this.#pending.keys()) this.rejectRecipient(peer, id, error);
  }

  /** Rejects every request. The suspended ones stay in storage, for the next start. */
  close(error: Error): void {
    for (const pending of this.#pending.values()) if (this.#remove(pending)) pending.reject(error);
  }

  #rejectIfUnanswerable(pending: Pending<Peer>, error: Error): void {
    if (pending.recipients.size > 0 || !needsCurrentRecipient(pending)) return;
    // A suspended request outlives its connection in storage, so that it can be restored on another.
    if (!(error instanceof ConnectionClosedError)) this.#settle(pending, () => pending.reject(error));
    else if (this.#remove(pending)) pending.reject(error);
  }

  /** Returns whether the request was still pending. */
  #remove({ request, audience, cleanUp }: Pending<Peer>): boolean {
    if (!this.#pending.delete(request.id)) return false;
    const count = this.countPending(audience) - 1;
    if (count === 0) this.#counts.delete(audience.peer);
    else this.#counts.set(audience.peer, count);
    cleanUp();
    return true;
  }

  #settle(pending: Pending<Peer>, finish: () => void): void {
    if (!this.#remove(pending)) return;
    const { request, wait, recipients } = pending;
    for (const peer of recipients) this.#hooks.withdraw(peer, request);
    // If the caller acted on the result first, a crash could restore a request whose command has already run.
    if (wait === "suspend") void this.#hooks.removeSuspended(request.id).then(finish);
    else finish();
  }
}

/** Whether only a peer that already has the request can settle it. */
function needsCurrentRecipient({ wait, audience }: Pending<unknown>): boolean {
  return wait === "block" || (wait === "suspend" && audience.topic === undefined);
}

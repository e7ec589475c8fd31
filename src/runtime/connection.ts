import { createBatchResponder, type Call, IncomingCalls, type Reply } from "./calls.js";
import type { Decoded } from "./decoding.js";
import type { ValidationError } from "./errors.js";
import { ArrivalOrder } from "./arrival-order.js";
import {
  decodeIncoming,
  type Dialect,
  serializeError,
  findFramingError,
  type Id,
  isId,
  isResponse,
  isThenable,
  type Notification,
  decodeResponse,
  type Request,
  type WireId,
} from "./json-rpc.js";
import { parseJson, stringifyJson } from "./json-text.js";
import { prepareMessage, prepareResult } from "./outgoing.js";
import { replaceValueAt } from "./paths.js";
import { PendingRequests, type RequestOptions } from "./pending.js";
import {
  ConnectionClosedError,
  createPeerCancellationError,
  createPendingLimitError,
  defaultMaxPendingRequests,
  createAbortError,
  InvalidMessageError,
  createInvalidParamsError,
  createInvalidRequestError,
  createMethodNotFoundError,
  PeerSilentError,
  RpcError,
} from "./rpc-errors.js";
import { startTimer } from "./timers.js";
import type { Receiver, Transport } from "./transport.js";
import { type CancellationIndexes, type CancellationTarget, decodeLargeIdCancellation } from "./withdrawals.js";

/** The options that a client and a server have in common. */
export interface Hooks {
  /** Receives each notification and request whose method this side does not know. */
  onUnknown?: ((message: Notification & { id?: Id }) => unknown) | undefined;
  /** Receives each message that is not valid for the definition. By default, the error goes to `onError`. */
  onInvalid?: ((errors: ValidationError[], text: string) => unknown) | undefined;
  /** Receives each error that a handler or a hook throws. The default is `console.error`. */
  onError?: ((error: unknown) => unknown) | undefined;
  /** The maximum number of pending requests in each direction of a connection. 100,000 by default. */
  maxPendingRequests?: number | undefined;
}

/** The part of a connection's behaviour that differs between a client and a server. */
export interface Role {
  handleNotification(message: Notification): unknown;
  /** Returns the result or a promise of it. The peer sees a thrown error only if it is an `RpcError`. */
  handleRequest(message: Request, call: Call): unknown;
  readonly cancellations: CancellationIndexes;
  /** Returns the part of a valid result that the peer may see. */
  filterResult?(method: string, result: unknown): unknown;
  /** Called for each incoming `cancelledBy` message, for a role that tracks its own requests. */
  cancelRequest?(target: CancellationTarget, message: Notification): void;
  /** Called when the peer closes its output. If present, the requests in progress still get their responses. */
  onInputEnd?(): void;
  /** The delay from `onInputEnd` until the signals of those requests abort. */
  readonly drainTimeoutMs?: number | undefined;
  /** Called before a message is decoded. If it returns true, the method is treated as unknown. */
  isHidden?(message: Notification): boolean;
  /** Called for an invalid message with a known method. */
  onInvalidMessage?(method: string, errors: ValidationError[]): void;
  /** Called for each response. `method` is set if `request` was waiting for it. Decode others with `decodeResponse`. */
  onResponse?(id: WireId, response: Record<string, unknown>, method: string | undefined): void;
  /** Called once, as soon as nothing more can be sent. */
  onEnd?(error: ConnectionClosedError): void;
  /** Pauses reading while the peer does not read its responses. If both sides did this, they could deadlock. */
  pausesOnBackpressure?: boolean;
}

interface WithdrawalOptions {
  idType?: "number" | "string" | undefined;
  withdraw?(request: Request): unknown;
}

/** Less than the 5 seconds for which a client's `close` waits. */
const defaultDrainTimeoutMs = 3000;

/** Passes `error` to `onError`. Never throws. */
export function reportError({ onError }: Hooks, error: unknown): void {
  const log = (thrown: unknown) => console.error(thrown);
  try {
    const result = (onError ?? log)(error);
    if (isThenable(result)) result.then(undefined, log);
  } catch (thrown) {
    log(thrown);
  }
}

/** One side of a JSON-RPC connection. */
export class Connection {
  /** Resolves when the connection ends: to `undefined` after a clean close, otherwise to the error. */
  readonly closed: Promise<Error | undefined>;
  readonly pending = new PendingRequests();
  readonly calls: IncomingCalls;
  readonly #transport: Transport;
  readonly #dialect: Dialect;
  readonly #role: Role;
  readonly #hooks: Hooks;
  readonly #arrivalOrder = new ArrivalOrder();
  #resolveClosed!: (error: Error | undefined) => void;
  #closedError: ConnectionClosedError | undefined;
  #isClosed = false;
  #isPaused = false;
  #lastId = 0;
  readonly #maxPendingRequests: number;

  constructor(transport: Transport, dialect: Dialect, role: Role, hooks: Hooks = {}) {
    this.#transport = transport;
    this.#dialect = dialect;
    this.#role = role;
    this.#hooks = hooks;
    this.closed = new Promise((resolve) => (this.#resolveClosed = resolve));
    this.#maxPendingRequests = hooks.maxPendingRequests ?? defaultMaxPendingRequests;
    this.calls = new IncomingCalls({
      jsonrpc: dialect.jsonrpc,
      maxPendingRequests: this.#maxPendingRequests,
      handle: (request, call) => role.handleRequest(request, call),
      prepareResult(method, result) {
        const prepared = prepareResult(dialect, method, result);
        return role.filterResult ? role.filterResult(method, prepared) : prepared;
      },
      reportError: this.#reportError,
      runGuarded: this.runGuarded,
    });
    // A transport can deliver synchronously, and a handler may need the object that is still being constructed.
    this.#arrivalOrder.markSettled();
    const receiver: Receiver = {
      message: (text) => this.#readText(text),
      closed: (error) => this.#arrivalOrder.defer(() => this.#handleClose(error)),
    };
    if (role.onInputEnd) {
      receiver.inputEnded = () => new Promise((resolve) => this.#arrivalOrder.defer(() => resolve(this.#drain())));
    }
    transport.listen(receiver);
  }

  /** Set once nothing more can be sent. */
  get closedError(): ConnectionClosedError | undefined {
    return this.#closedError;
  }

  /** Runs user code, and passes what it throws or rejects with to `onError`. */
  readonly runGuarded = (action: () => unknown): void => {
    try {
      const result = action();
      if (isThenable(result)) result.then(undefined, this.#reportError);
    } catch (error) {
      this.#reportError(error);
    }
  };

  /**
   * Sends a validated message, whose serialization is `text`. Throws on a closed connection, and returns a promise when
   * there is backpressure. A `cancelledBy` message also ends the incoming request that it names.
   */
  send(message: Notification, text = stringifyJson(message)): void | Promise<void> {
    if (this.#closedError) throw this.#closedError;
    for (const { id, path, findCancellation } of this.#role.cancellations.outgoingCancelledBy.findTargets(message)) {
      const call = this.calls.findById(id).find(({ method }) => findCancellation(method));
      if (!call) continue;
      // The handler has a large integer id as a string, and the peer expects the integer.
      const exactText = call.wireId === id ? text : stringifyJson(replaceValueAt(parseJson(text), path, call.wireId));
      const drained = this.#transport.send(exactText);
      this.calls.discard(call, new Error(`This side cancelled the request with "${message.method}".`));
      return drained;
    }
    return this.#transport.send(text);
  }

  /** Defers the next message until the code that awaits a promise, just resolved, has run. */
  yieldToCaller(): void {
    this.#arrivalOrder.markSettled();
  }

  /** Resolves to the validated result, and throws if `message` is invalid. `withdraw` is called on cancellation. */
  request(
    message: Notification,
    options?: RequestOptions,
    { withdraw, idType }: WithdrawalOptions = {},
  ): Promise<unknown> {
    if (options?.signal?.aborted)
      return Promise.reject(createAbortError(`Request "${message.method}"`, options.signal));
    if (this.pending.size >= this.#maxPendingRequests) {
      return Promise.reject(createPendingLimitError(message.method, this.#maxPendingRequests));
    }
    const id = idType === "string" ? String(++this.#lastId) : ++this.#lastId;
    const request = prepareMessage({ ...message, id }, this.#dialect.decodeOwnRequest);
    const sendWithdrawal = withdraw && (() => this.runGuarded(() => withdraw(request)));
    const result = this.pending.add(id, message.method, options, sendWithdrawal);
    try {
      this.send(request)?.catch((error: Error) => this.pending.settle(id, { error }));
    } catch (error) {
      this.pending.settle(id, { error: error as Error });
    }
    return result;
  }

  /** Rejects the pending requests immediately, then waits for the peer to close its end. */
  async close({ timeoutMs = 5000 }: { timeoutMs?: number | undefined } = {}): Promise<void> {
    if (!this.#closedError) {
      // The peer would otherwise finish these requests before it closes its end.
      this.pending.withdrawAll();
      this.#end(new ConnectionClosedError("The connection was closed by this side."));
      this.runGuarded(() => this.#transport.close({ timeoutMs }));
    }
    const { keepaliveCount } = this.pending;
    let timeoutError: Error | undefined;
    const cancelTimer = startTimer(timeoutMs, () => {
      const hasReceivedKeepalive = this.pending.keepaliveCount > keepaliveCount;
      this.#handleClose(
        (timeoutError = new PeerSilentError(
          `close timed out: the peer did not close within timeoutMs (${timeoutMs} ms).`,
          hasReceivedKeepalive,
        )),
      );
      this.runGuarded(() => this.#transport.destroy?.());
    });
    await this.closed;
    cancelTimer();
    if (timeoutError) throw timeoutError;
  }

  /** Resolves when every request that arrived before the end of the input has its response. */
  async #drain(): Promise<void> {
    this.runGuarded(() => this.#role.onInputEnd?.());
    const timeoutMs = this.#role.drainTimeoutMs ?? defaultDrainTimeoutMs;
    const cancelTimer = startTimer(timeoutMs, () => {
      const text = `Request aborted: the input ended, and drainTimeoutMs (${timeoutMs} ms) expired.`;
      this.calls.interruptAll(new RpcError(-32603, text));
    });
    await this.calls.waitUntilIdle();
    cancelTimer();
  }

  #end(error: ConnectionClosedError): void {
    if (this.#closedError) return;
    this.#closedError = error;
    this.pending.rejectAll(error);
    this.calls.discardAll(error);
    this.runGuarded(() => this.#role.onEnd?.(error));
  }

  #handleClose(cause: Error | undefined): void {
    this.#isClosed = true;
    const text = cause ? `The connection was lost: ${cause.message}` : "The peer closed the connection.";
    this.#end(new ConnectionClosedError(text, { cause }));
    this.#resolveClosed(cause);
  }

  readonly #reportError = (error: unknown) => reportError(this.#hooks, error);

  readonly #reply: Reply = (text, onSent) => {
    if (text === undefined || this.#closedError) return;
    const drained = this.#transport.send(text);
    if (drained && this.#role.pausesOnBackpressure && !this.#isPaused) this.#pauseUntil(drained);
    onSent?.();
    return drained;
  };

  #pauseUntil(drained: Promise<void>): void {
    const resume = () => {
      this.#isPaused = false;
      this.#transport.resume?.();
    };
    this.#isPaused = true;
    this.#transport.pause?.();
    drained.then(resume, resume);
  }

  #readText(text: string): void {
    let value: unknown;
    try {
      value = parseJson(text);
    } catch {
      this.#reportInvalid([{ path: "", message: "is not JSON" }], text);
      return this.#sendError(this.#reply, null, new RpcError(-32700, "Parse error"));
    }
    const isResponseMessage = isResponse(value);
    if (this.#arrivalOrder.mustDefer(isResponseMessage))
      this.#arrivalOrder.defer(() => this.#dispatch(value, text), isResponseMessage);
    else this.#dispatch(value, text);
  }

  #dispatch(value: unknown, text: string): void {
    if (this.#isClosed) return;
    if (!Array.isArray(value) || value.length === 0) return this.runGuarded(() => this.#handleMessage(value, text));
    const batch = createBatchResponder(this.#reply);
    for (const member of value) this.runGuarded(() => this.#handleMessage(member, text, batch.addReply));
    this.runGuarded(batch.finish);
  }

  #handleMessage(value: unknown, text: string, addReply?: () => Reply): unknown {
    if (isResponse(value)) return this.#handleResponse(value, text);
    const framingError = findFramingError(value, this.#dialect.jsonrpc);
    const message = value as Request;
    if (framingError) {
      this.#reportInvalid([framingError], text);
      return this.#sendError(
        addReply?.() ?? this.#reply,
        isId(message?.id) ? message.id : null,
        createInvalidRequestError([framingError]),
      );
    }
    const reply = message.id === undefined ? undefined : (addReply?.() ?? this.#reply);
    const decoded = this.#role.isHidden?.(message) ? undefined : this.#decodeAndCancel(message, reply !== undefined);
    if (decoded?.kind === "ok") {
      if (!reply) return this.#role.handleNotification(decoded.message);
      return this.#closedError ? undefined : this.calls.start(decoded.message as Request, message.id, reply);
    }
    if (decoded?.kind === "invalid") {
      if (reply) this.#sendError(reply, message.id, createInvalidParamsError(decoded.errors));
      this.#reportInvalid(decoded.errors, text);
      return this.#role.onInvalidMessage?.(message.method, decoded.errors);
    }
    if (reply) this.#sendError(reply, message.id, createMethodNotFoundError(message.method));
    return this.#hooks.onUnknown?.(message);
  }

  /** Decodes a message and, if it is a valid cancellation, applies it. Ids are read undecoded, with all their digits. */
  #decodeAndCancel(message: Notification, isRequest: boolean): Decoded<Notification> {
    const decode = isRequest ? this.#dialect.decodeRequest : this.#dialect.decodeNotification;
    const { incomingWithdrawnBy, incomingCancelledBy } = this.#role.cancellations;
    let decoded = decodeIncoming(message, decode);
    const method = decoded.kind === "ok" ? decoded.message.method : message.method;
    const withdrawn = incomingWithdrawnBy.findTargets(message, method);
    const cancelled = incomingCancelledBy.findTargets(message, method);
    if (withdrawn.length === 0 && cancelled.length === 0) return decoded;

    let isEffective = decoded.kind === "ok";
    const largeIdTarget = [...withdrawn, ...cancelled].find(({ id }) => typeof id === "bigint");
    if (largeIdTarget) ({ decoded, isEffective } = decodeLargeIdCancellation(message, largeIdTarget, decode));
    if (!isEffective) return decoded;
    for (const target of withdrawn) this.#withdrawCalls(target);
    for (const target of cancelled) this.#cancelRequest(target, message);
    return decoded;
  }

  #withdrawCalls({ id, findCancellation }: CancellationTarget): void {
    for (const call of this.calls.findById(id)) {
      const cancellation = call.wireId === id ? findCancellation(call.method) : undefined;
      if (!cancellation) continue;
      const { errorCode } = cancellation;
      if (errorCode === undefined) this.calls.discard(call, new Error("The peer withdrew the request."));
      else this.calls.interrupt(call, new RpcError(errorCode, "Request cancelled"));
    }
  }

  #cancelRequest(target: CancellationTarget, message: Notification): void {
    const method = this.pending.getMethod(target.id);
    if (method !== undefined && target.findCancellation(method)) {
      this.pending.settle(target.id, { error: createPeerCancellationError(method, message) });
    }
    this.#role.cancelRequest?.(target, message);
  }

  /** Handles a response. It never gets a reply, since two peers could otherwise exchange errors forever. */
  #handleResponse(response: Record<string, unknown>, text: string): void {
    const { id } = response;
    if (!isId(id)) {
      const { error } = decodeResponse(this.#dialect, "(unknown)", response);
      return error instanceof RpcError
        ? this.#reportError(error)
        : this.#reportInvalid([{ path: "/id", message: "must be string or number" }], text);
    }
    const method = this.pending.getMethod(id);
    if (method !== undefined) {
      this.pending.settle(id, decodeResponse(this.#dialect, method, response));
      this.#arrivalOrder.markSettled();
    }
    this.#role.onResponse?.(id, response, method);
  }

  #sendError(reply: Reply, id: WireId | null, error: RpcError): void {
    this.runGuarded(() => reply(serializeError(this.#dialect.jsonrpc, id, error)));
  }

  #reportInvalid(errors: ValidationError[], text: string): void {
    const { onInvalid } = this.#hooks;
    if (onInvalid) this.runGuarded(() => onInvalid(errors, text));
    else this.#reportError(new InvalidMessageError(errors));
  }
}

import { serializeError, type Id, isThenable, type Request, serializeResult, type WireId } from "./json-rpc.js";
import { RpcError } from "./rpc-errors.js";

/** Sends the text of a response. `text` is `undefined` if there is no response. `onSent` is called after the write. */
export type Reply = (text: string | undefined, onSent?: () => void) => void | Promise<void>;

const toHandlerId = (id: WireId): Id => (typeof id === "bigint" ? String(id) : id);

/** An incoming request that is being handled. */
export class Call {
  readonly id: Id;
  readonly wireId: WireId;
  readonly method: string;
  /** Set when the call is aborted but still needs a response: the error to send unless the handler returns a result. */
  abortError: RpcError | undefined;
  /** Called when the call ends without a result. */
  onFailure: (() => void) | undefined;
  #controller: AbortController | undefined;
  #afterResponseActions: (() => unknown)[] | undefined;
  #hasResponded = false;
  readonly #runGuarded: (action: () => unknown) => void;

  constructor(id: WireId, method: string, runGuarded: (action: () => unknown) => void) {
    this.id = toHandlerId(id);
    this.wireId = id;
    this.method = method;
    this.#runGuarded = runGuarded;
  }

  /** Aborts when the request is cancelled. It is created on demand, since it costs more than the rest of a call. */
  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  /** Runs `action` after the result has been sent, and never after an error response. */
  readonly afterResponse = (action: () => unknown): void => {
    if (this.#hasResponded) this.#runGuarded(action);
    else (this.#afterResponseActions ??= []).push(action);
  };

  abort(reason: Error): void {
    (this.#controller ??= new AbortController()).abort(reason);
  }

  markResponded(): void {
    this.#hasResponded = true;
    this.#afterResponseActions?.forEach((action) => this.#runGuarded(action));
  }
}

interface CallHost {
  jsonrpc: boolean;
  maxPendingRequests: number;
  handle(request: Request, call: Call): unknown;
  /** Returns the JSON value to send for a handler's result. Throws if it is invalid. */
  prepareResult(method: string, result: unknown): unknown;
  reportError(error: unknown): void;
  runGuarded(action: () => unknown): void;
}

/** The incoming requests in progress. Each gets one response, unless it is discarded first. */
export class IncomingCalls {
  readonly #running = new Map<Call, Reply>();
  /** A peer may reuse an id, so one id can have several. */
  readonly #byId = new Map<Id, Set<Call>>();
  readonly #host: CallHost;
  #onIdle: (() => void) | undefined;

  constructor(host: CallHost) {
    this.#host = host;
  }

  start(request: Request, id: WireId, reply: Reply): void {
    const { runGuarded, maxPendingRequests } = this.#host;
    const call = new Call(id, request.method, runGuarded);
    if (this.#running.size >= maxPendingRequests) {
      const text = `Too many requests in progress: maxPendingRequests is ${maxPendingRequests}. Retry after a response.`;
      return this.#sendError(call, reply, new RpcError(-32603, text));
    }
    this.#running.set(call, reply);
    this.#byId.set(call.id, (this.#byId.get(call.id) ?? new Set<Call>()).add(call));
    try {
      const result = this.#host.handle(request, call);
      if (!isThenable(result)) return this.#sendResult(call, result);
      result.then(
        (value) => this.#sendResult(call, value),
        (error) => this.#handleFailure(call, error),
      );
    } catch (error) {
      this.#handleFailure(call, error);
    }
  }

  /** Returns the calls whose handlers see this id. */
  findById(id: WireId): Call[] {
    return [...(this.#byId.get(toHandlerId(id)) ?? [])];
  }

  /** Aborts a call and sends no response, whatever its handler returns. */
  discard(call: Call, reason: Error): void {
    const reply = this.#remove(call);
    if (!reply) return;
    call.onFailure?.();
    this.#host.runGuarded(() => reply(undefined));
    call.abort(reason);
  }

  discardAll(reason: Error): void {
    for (const call of this.#running.keys()) this.discard(call, reason);
  }

  /** Aborts a call. Its response is the handler's result if it returns one, and otherwise `error`. */
  interrupt(call: Call, error: RpcError): void {
    call.abortError ??= error;
    call.abort(error);
  }

  interruptAll(error: RpcError): void {
    for (const call of this.#running.keys()) this.interrupt(call, error);
  }

  /** Resolves when no call is in progress. Supports one caller. */
  waitUntilIdle(): Promise<void> {
    return new Promise((resolve) => (this.#running.size === 0 ? resolve() : (this.#onIdle = resolve)));
  }

  #remove(call: Call): Reply | undefined {
    const reply = this.#running.get(call);
    if (!reply) return undefined;
    this.#running.delete(call);
    const callsWithId = this.#byId.get(call.id)!;
    if (callsWithId.size === 1) this.#byId.delete(call.id);
    else callsWithId.delete(call);
    if (this.#running.size === 0) this.#onIdle?.();
    return reply;
  }

  #sendResult(call: Call, result: unknown): void {
    if (call.abortError && result === undefined) return this.#handleFailure(call, call.abortError);
    const reply = this.#remove(call);
    if (!reply) return;
    this.#sendResponse(call, reply, () => {
      const text = serializeResult(this.#host.jsonrpc, call.wireId, this.#host.prepareResult(call.method, result));
      return reply(text, () => call.markResponded());
    });
  }

  #handleFailure(call: Call, thrown: unknown): void {
    const reply = this.#remove(call);
    if (!reply) return;
    const error = call.abortError ?? thrown;
    if (error instanceof RpcError) this.#sendError(call, reply, error);
    else this.#sendInternalError(call, reply, error);
  }

  #sendError(call: Call, reply: Reply, error: RpcError): void {
    call.onFailure?.();
    this.#sendResponse(call, reply, () => reply(serializeError(this.#host.jsonrpc, call.wireId, error)));
  }

  /** A response that is invalid, or that the transport rejects, must not leave the peer waiting. */
  #sendResponse(call: Call, reply: Reply, send: () => void | Promise<void>): void {
    try {
      send()?.catch((error: unknown) => this.#sendInternalError(call, reply, error));
    } catch (error) {
      this.#sendInternalError(call, reply, error);
    }
  }

  /** Reports `error` locally and sends a generic one, since its text can contain paths and secrets. */
  #sendInternalError(call: Call, reply: Reply, error: unknown): void {
    call.onFailure?.();
    this.#host.reportError(error);
    const publicError = call.abortError ?? new RpcError(-32603, "Internal error");
    this.#host.runGuarded(() => reply(serializeError(this.#host.jsonrpc, call.wireId, publicError)));
  }
}

/** Collects the responses to a batch into one message. Call `addReply` once for each request, and then `finish`. */
export function createBatchResponder(send: Reply): { addReply(): Reply; finish: () => void | Promise<void> } {
  const texts: string[] = [];
  const sentCallbacks: (() => void)[] = [];
  let pendingCount = 1;
  const finish = () => {
    if (--pendingCount > 0 || texts.length === 0) return;
    return send(`[${texts.join(",")}]`, () => sentCallbacks.forEach((action) => action()));
  };
  const reply: Reply = (text, onSent) => {
    // The transport rejected the batch as a whole.
    if (pendingCount <= 0) return send(text, onSent);
    if (text !== undefined) texts.push(text);
    if (onSent) sentCallbacks.push(onSent);
    return finish();
  };
  const addReply = () => {
    pendingCount++;
    return reply;
  };
  return { addReply, finish };
}

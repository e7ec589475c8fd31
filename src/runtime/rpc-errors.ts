import type { ValidationError } from "./errors.js";

class CausedError extends Error {
  constructor(message: string, options: { cause?: unknown } = {}) {
    super(message);
    // `Error` accepts a cause only since ES2022.
    if (options.cause !== undefined) Object.defineProperty(this, "cause", { value: options.cause, configurable: true });
  }
}

/** The connection has ended. `cause` is the reason, unless it was closed cleanly. */
export class ConnectionClosedError extends CausedError {
  override readonly name = "ConnectionClosedError";
  declare readonly cause?: unknown;
}

/** A request or a wait was cancelled. `cause` is the signal's reason, or the peer's `cancelledBy` message. */
export class InterruptedError extends CausedError {
  override readonly name = "InterruptedError";
  declare readonly cause?: unknown;
}

/** The connection is open, but a timeout expired while waiting for the peer. */
export class PeerSilentError extends Error {
  override readonly name = "PeerSilentError";
  /** Whether a keepalive arrived during the wait. */
  readonly heardKeepalives: boolean;

  constructor(message: string, heardKeepalives = false) {
    super(message);
    this.heardKeepalives = heardKeepalives;
  }
}

/** A JSON-RPC error response. A handler throws one to send it. */
export class RpcError extends Error {
  override readonly name = "RpcError";
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

const formatErrors = (errors: readonly ValidationError[]) =>
  errors.map(({ path, message }) => `${path || "the value"} ${message}`).join("; ");

/** A message or a result is not valid for the definition. */
export class InvalidMessageError extends Error {
  override readonly name = "InvalidMessageError";
  readonly errors: ValidationError[];

  constructor(errors: ValidationError[], subject = "A message") {
    super(`${subject} is not valid: ${formatErrors(errors)}.`);
    this.errors = errors;
  }
}

/** Creates the JSON-RPC error for an unknown method. */
export const createMethodNotFoundError = (method: string): RpcError =>
  new RpcError(-32601, `Method not found: ${method}`);

/** Creates the JSON-RPC error for a request with invalid params. */
export const createInvalidParamsError = (errors: ValidationError[]): RpcError =>
  new RpcError(-32602, `Invalid params: ${formatErrors(errors)}`, { errors });

/** Creates the JSON-RPC error for a value that is not a request. */
export const createInvalidRequestError = (errors: ValidationError[]): RpcError =>
  new RpcError(-32600, `Invalid request: ${formatErrors(errors)}`, { errors });

/** The default of `maxPendingRequests`. */
export const defaultMaxPendingRequests = 100_000;

/** Creates the error for an outgoing request that exceeds `maxPendingRequests`. */
export const createPendingLimitError = (method: string, limit: number): RangeError =>
  new RangeError(
    `Cannot send request "${method}": ${limit} requests are pending, which is the limit. ` +
      "Await or cancel some of them, or raise maxPendingRequests.",
  );

/** Creates the error for a request that its receiver ended with the `cancelledBy` message `cause`. */
export const createPeerCancellationError = (method: string, cause: { method: string }): InterruptedError =>
  new InterruptedError(`The peer cancelled request "${method}" with "${cause.method}".`, { cause });

/** Creates the error for a request or a wait whose `signal` aborted. */
export const createAbortError = (subject: string, signal: AbortSignal): InterruptedError =>
  new InterruptedError(`${subject} was cancelled: its signal aborted.`, { cause: signal.reason });

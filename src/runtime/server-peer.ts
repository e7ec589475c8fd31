import type { Call } from "./calls.js";
import { Connection, type Hooks, type Role } from "./connection.js";
import type { Decoded } from "./decoding.js";
import { createUncheckableError } from "./errors.js";
import type { Handler } from "./handlers.js";
import { type Dialect, isThenable, type Notification, decodeResponse, type Request, type WireId } from "./json-rpc.js";
import { stringifyJson } from "./json-text.js";
import { findExperimentalPaths, type Group, getMark, type OptInTable, removeExperimentalParts } from "./opt-in.js";
import { getValueAt } from "./paths.js";
import {
  ConnectionClosedError,
  createPeerCancellationError,
  InvalidMessageError,
  createMethodNotFoundError,
  PeerSilentError,
} from "./rpc-errors.js";
import { Backlog } from "./server-backlog.js";
import type { ServerLimits } from "./server-types.js";
import { type Subscriptions, getTopic } from "./subscriptions.js";
import type { Receiver, Transport } from "./transport.js";
import type { ServerRequests } from "./waits.js";
import type { CancellationTarget } from "./withdrawals.js";

/** The generated data that the server's side of a connection uses. */
export interface PeerTables extends Dialect {
  optInTable: OptInTable;
  optIn?: { request: string; path: readonly string[] };
  resultForConnection(method: string, result: unknown, connection: { experimental: boolean }): unknown;
}

interface PeerHost {
  tables: PeerTables;
  options: Hooks & ServerLimits;
  handlers: Map<string, Handler>;
  subscriptions: Subscriptions<Peer>;
  serverRequests: ServerRequests<Peer>;
  /** Sends `peer` the pending requests that it may now receive. */
  sendPendingRequests(peer: Peer): void;
  cancellations: Role["cancellations"];
  /** The peers whose connection has ended while one of their handlers is still running. */
  closedPeersWithHandlers: Set<Peer>;
  /** Returns `request`, `notify` and `restore` for one connection. */
  createSendMethods(peer: Peer): object;
}

/** The server's side of one connection. */
export class Peer implements Role {
  readonly pausesOnBackpressure = true;
  readonly connection: Connection;
  readonly backlog: Backlog;
  readonly cancellations: Role["cancellations"];
  readonly drainTimeoutMs: number | undefined;
  /** The connection object that user code receives. */
  readonly handle: object;
  experimental = false;
  /** Set once the client can send nothing more, so that it cannot respond to a request. */
  inputError: ConnectionClosedError | undefined;
  /** The opt-in requests that succeeded or are in progress. The last one applies. */
  #optInRequests: { experimental: boolean }[] = [];
  #runningHandlerCount = 0;
  readonly #host: PeerHost;

  constructor(transport: Transport, host: PeerHost) {
    const { tables, options, subscriptions } = (this.#host = host);
    let receiver: Receiver | undefined;
    const closed = (error?: Error) => {
      const lastReceiver = receiver;
      receiver = undefined;
      this.backlog.end();
      lastReceiver?.closed(error);
    };
    this.backlog = new Backlog(transport, options, (reason) => {
      closed(new PeerSilentError(reason));
      this.connection.runGuarded(() => (transport.destroy ? transport.destroy() : transport.close()));
    });
    const limitedTransport: Transport = {
      listen(listener) {
        receiver = listener;
        transport.listen({
          message: (text) => receiver?.message(text),
          inputEnded: async () => receiver?.inputEnded?.(),
          closed,
        });
      },
      send: (text) => this.backlog.send(text),
      close: (closeOptions) => transport.close(closeOptions),
      destroy: () => transport.destroy?.(),
      pause: () => transport.pause?.(),
      resume: () => transport.resume?.(),
    };
    const dialect: Dialect = {
      ...tables,
      decodeNotification: (message) => this.#decode(message as Notification, tables.decodeNotification),
      decodeRequest: (message) => this.#decode(message as Request, tables.decodeRequest),
    };
    subscriptions.addPeer(this);
    this.cancellations = host.cancellations;
    this.drainTimeoutMs = options.drainTimeoutMs;
    this.connection = new Connection(limitedTransport, dialect, this, options);
    const handle = {
      ...host.createSendMethods(this),
      subscribe: (scope: string, id: WireId) => {
        subscriptions.add(this, getTopic(scope, id));
        host.sendPendingRequests(this);
      },
      unsubscribe: (scope: string, id: WireId) => subscriptions.remove(this, getTopic(scope, id)),
      close: (closeOptions?: { timeoutMs?: number | undefined }) => this.connection.close(closeOptions),
      closed: this.connection.closed,
    };
    this.handle = Object.defineProperty(handle, "experimental", { get: () => this.experimental, enumerable: true });
  }

  isHidden({ method }: Notification): boolean {
    return !this.experimental && getMark(this.#host.tables.optInTable, "client", method) === true;
  }

  handleNotification({ method, params }: Notification): unknown {
    return this.#trackHandler(this.#host.handlers.get(method)?.(params, { connection: this.handle }));
  }

  handleRequest(message: Request, call: Call): unknown {
    const { method, params } = message;
    const handler = this.#host.handlers.get(method);
    if (!handler) throw createMethodNotFoundError(method);
    const context = {
      connection: this.handle,
      id: call.id,
      afterResponse: call.afterResponse,
      get signal() {
        return call.signal;
      },
    };
    if (method === this.#host.tables.optIn?.request) this.#applyOptIn(message, call);
    return this.#trackHandler(handler(params, context));
  }

  filterResult(method: string, result: unknown): unknown {
    const visibleResult = this.#host.tables.resultForConnection(method, result, this);
    if (visibleResult === undefined)
      throw new Error(
        `The result of the handler for "${method}" is experimental, and the client did not opt in. Check connection.experimental in the handler.`,
      );
    return visibleResult;
  }

  cancelRequest({ id, findCancellation }: CancellationTarget, message: Notification): void {
    const { serverRequests } = this.#host;
    const request = serverRequests.findRequest(this, id);
    if (!request || !findCancellation(request.method)) return;
    serverRequests.rejectRecipient(this, id, createPeerCancellationError(request.method, message));
  }

  onInputEnd(): void {
    this.inputError = new ConnectionClosedError("The peer closed the connection.");
    this.#host.serverRequests.removePeer(this, this.inputError);
  }

  onResponse(id: WireId, response: Record<string, unknown>): void {
    const { tables, options, serverRequests } = this.#host;
    const request = serverRequests.findRequest(this, id);
    if (!request) return;
    const outcome = decodeResponse(tables, request.method, response);
    let { error } = outcome;
    if (outcome.error === undefined) {
      const result = this.experimental
        ? outcome.result
        : this.#getStableValue("serverResults", request.method, outcome.result);
      if (result !== undefined) return serverRequests.resolve(this, id, result);
      error = new InvalidMessageError(
        [{ path: "/result", message: "is not allowed" }],
        `The response to "${request.method}"`,
      );
    }
    if (!(error instanceof InvalidMessageError)) return serverRequests.rejectRecipient(this, id, error!);
    serverRequests.rejectResponse(this, id, error);
    const { errors } = error;
    if (!options.onInvalid) throw error;
    this.connection.runGuarded(() => options.onInvalid!(errors, stringifyJson(response)));
  }

  onEnd(error: ConnectionClosedError): void {
    this.inputError = error;
    this.backlog.end();
    this.#host.subscriptions.removePeer(this);
    if (this.#runningHandlerCount > 0) this.#host.closedPeersWithHandlers.add(this);
    this.#host.serverRequests.removePeer(this, error);
  }

  /** Counts a handler as running until its `result` settles. */
  #trackHandler(result: unknown): unknown {
    if (!isThenable(result)) return result;
    const promise = Promise.resolve(result);
    const untrack = () => {
      if (--this.#runningHandlerCount === 0) this.#host.closedPeersWithHandlers.delete(this);
    };
    this.#runningHandlerCount++;
    if (this.connection.closedError) this.#host.closedPeersWithHandlers.add(this);
    promise.then(untrack, untrack);
    return promise;
  }

  /** Applies the flag immediately, since the next request may be pipelined. It is reverted if the request fails. */
  #applyOptIn(message: Request, call: Call): void {
    const optInRequest = { experimental: getValueAt(message, this.#host.tables.optIn!.path) === true };
    const setOptInRequests = (requests: (typeof optInRequest)[]) => {
      this.#optInRequests = requests;
      this.experimental = requests[requests.length - 1]?.experimental ?? false;
    };
    setOptInRequests([...this.#optInRequests, optInRequest]);
    call.afterResponse(() => {
      setOptInRequests(this.#optInRequests.slice(Math.max(0, this.#optInRequests.indexOf(optInRequest))));
      this.#host.sendPendingRequests(this);
    });
    call.onFailure = () => {
      if (!this.connection.closedError) setOptInRequests(this.#optInRequests.filter((other) => other !== optInRequest));
    };
  }

  #getStableValue<Value>(group: Group, method: string, value: Value): Value | undefined {
    const { optInTable } = this.#host.tables;
    return removeExperimentalParts(optInTable, getMark(optInTable, group, method), value);
  }

  /** Removes experimental parts before validation, so that an invalid one is ignored like an unknown field. */
  #decode<Message extends Notification>(
    message: Message,
    decode: (value: unknown) => Decoded<Message>,
  ): Decoded<Message> {
    const { optIn, optInTable } = this.#host.tables;
    const { method } = message;
    if (method === optIn?.request ? getValueAt(message, optIn.path) === true : this.experimental)
      return decode(message);
    try {
      const stable = this.#getStableValue("client", method, message);
      if (stable !== undefined) return decode(stable);
      const paths = findExperimentalPaths(optInTable, getMark(optInTable, "client", method), message);
      return { kind: "invalid", errors: [{ path: paths[0] ?? "", message: "is not allowed" }] };
    } catch (error) {
      return { kind: "invalid", errors: [createUncheckableError(error)] };
    }
  }
}

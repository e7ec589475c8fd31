import { type Hooks, reportError } from "./connection.js";
import { getOwn } from "./forms.js";
import { createHandlerTable } from "./handlers.js";
import { type Decode, type Id, isThenable, type Notification, type Request } from "./json-rpc.js";
import { parseJson, stringifyJson } from "./json-text.js";
import { prepareMessage, validateEvent } from "./outgoing.js";
import {
  ConnectionClosedError,
  createPendingLimitError,
  defaultMaxPendingRequests,
  InvalidMessageError,
} from "./rpc-errors.js";
import { RecipientResolver, type CallSite, type RoutingTables } from "./server-audience.js";
import { Peer, type PeerTables } from "./server-peer.js";
import type { ServerRequestOptions, ServerLimits, Suspended } from "./server-types.js";
import { globalTopic, Subscriptions } from "./subscriptions.js";
import type { Transport } from "./transport.js";
import { type Audience, type Wait, ServerRequests } from "./waits.js";
import { type CancellationTables, createWithdrawal, indexCancellations, type Withdrawal } from "./withdrawals.js";

/** The generated data about a protocol that a server uses at run time. */
export interface ServerTables extends PeerTables, RoutingTables {
  clientMethods: readonly string[];
  serverMethods: readonly string[];
  /** The `wait` of each server request. */
  waits: Readonly<Record<string, Wait>>;
  withdrawals: { client: CancellationTables; server: CancellationTables };
  /** The functions that `manual` must have. */
  manual: readonly string[];
  isDurable(msg: unknown, manual: unknown): boolean;
  project(event: unknown, context: unknown, manual: unknown): Notification[];
  forConnection(message: object, connection: { experimental: boolean }): unknown;
  decodeEvent: Decode<unknown>;
}

type StoredRequest = Request & { connectionOnly?: true };

interface Options extends Hooks, ServerLimits {
  handlers?: object;
  ignore?: readonly string[] | undefined;
  manual?: Record<string, unknown>;
  store?(event: unknown, context: unknown): unknown;
  suspended?: Suspended<StoredRequest>;
  envelope?: (() => object) | undefined;
}

type SentRequest = Request & { answer: Promise<unknown> };

/** A validated message and its recipients. */
interface Delivery {
  /** The JSON value to send, with its envelope. */
  framed: Notification;
  /** Set if the message is a request: the same message without its envelope. */
  request: Request | undefined;
  audience: Audience<Peer>;
}

/** The result of sending the messages of one call. */
interface Publication {
  sentRequests: SentRequest[];
  backpressure: Promise<void>[];
  errors: unknown[];
}

/** Calls `next` after `value` resolves, or synchronously if it is no promise, so that no other code can run between. */
const continueAfter = <Result>(value: unknown, next: () => Result | Promise<Result>): Result | Promise<Result> =>
  isThenable(value) ? Promise.resolve(value).then(next) : next();

/** Returns a random id, so that a response or stored request from before a restart cannot match a new request. */
function createRequestId(withdrawal: Withdrawal | undefined): Id {
  const words = crypto.getRandomValues(new Uint32Array(4));
  if (withdrawal?.idType === "number") return (words[0]! >>> 11) * 2 ** 32 + words[1]!;
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}

/** Creates an untyped server. The generated `createServer` adds the types. */
export function serve(tables: ServerTables, options: Options = {}) {
  const { manual, suspended, maxPendingRequests = defaultMaxPendingRequests } = options;
  const handlers = createHandlerTable(options, tables.clientMethods);
  const missingFunctions = tables.manual.filter((name) => typeof manual?.[name] !== "function");
  if (missingFunctions.length > 0)
    throw new TypeError(`createServer: options.manual lacks these functions: ${missingFunctions.join(", ")}.`);
  if (!suspended && Object.values(tables.waits).includes("suspend")) {
    throw new TypeError("createServer: options.suspended is required, because a request has wait: suspend.");
  }

  const serverMethods = new Set(tables.serverMethods);
  const subscriptions = new Subscriptions<Peer>();
  const recipientResolver = new RecipientResolver(tables, subscriptions);
  const serverRequests = new ServerRequests<Peer>({ withdraw, removeSuspended, getDefaultResult });
  const removals = new Set<Promise<void>>();
  let lastJob: Promise<void> | undefined;
  let serverClosedError: ConnectionClosedError | undefined;

  const cancellations = indexCancellations(tables.withdrawals.server, tables.withdrawals.client);
  const getWait = ({ method }: Notification) => getOwn(tables.waits, method);
  const getWithdrawal = ({ method }: Notification) => getOwn(tables.withdrawals.server.withdrawnBy, method);
  const frameMessage = <Message extends Notification>(message: Message): Message => ({
    ...(tables.jsonrpc && { jsonrpc: "2.0" }),
    ...options.envelope?.(),
    ...message,
  });

  /** Returns a function that sends `framed` to a peer and returns whether it did. Each view is serialized once. */
  function createSender(framed: Notification, onFailure = (error: unknown) => reportError(options, error)) {
    const texts = new Map<boolean, string | undefined>();
    const isRequest = getWait(framed) !== undefined;
    return ({ experimental, connection, inputError }: Peer): boolean => {
      if (connection.closedError || (isRequest && inputError)) return false;
      try {
        if (!texts.has(experimental)) {
          const view = tables.forConnection(framed, { experimental });
          texts.set(experimental, view === undefined ? undefined : stringifyJson(view));
        }
        const text = texts.get(experimental);
        if (text !== undefined) void connection.send(framed, text);
        return text !== undefined && !connection.closedError;
      } catch (error) {
        onFailure(error);
        return false;
      }
    };
  }

  function withdraw(peer: Peer, request: Request): void {
    peer.connection.runGuarded(() => {
      const withdrawal = getWithdrawal(request);
      const message = withdrawal && createWithdrawal(request, withdrawal, frameMessage, tables.decodeOwnNotification);
      if (message) createSender(message)(peer);
    });
  }

  function getDefaultResult({ method }: Request, otherwise: unknown): unknown {
    const copy = parseJson(stringifyJson(otherwise));
    const decoded = tables.decodeResult(method, copy);
    return decoded.kind === "ok" ? decoded.message : copy;
  }

  function removeSuspended(id: Id): Promise<void> {
    const removal: Promise<void> = (async () => void (await suspended!.remove(id)))()
      .catch((error) => reportError(options, error))
      .finally(() => removals.delete(removal));
    removals.add(removal);
    return removal;
  }

  function sendPendingRequests(peer: Peer): void {
    serverRequests.sendMissing(peer, (request, audience) => {
      let isSent = false;
      if (recipientResolver.includes(audience, peer))
        peer.connection.runGuarded(() => (isSent = createSender(frameMessage(request))(peer)));
      return isSent;
    });
  }

  function sendRequest(
    request: Request,
    { framed, audience }: Delivery,
    { signal }: ServerRequestOptions = {},
  ): SentRequest {
    const peers = recipientResolver.listPeers(audience);
    const answer = serverRequests.send(request, {
      wait: getWait(request)!,
      audience,
      peers,
      send: createSender(framed),
      signal,
    });
    return { ...request, answer };
  }

  /** Saves all of `requests`, or none. */
  async function saveSuspended(requests: StoredRequest[]): Promise<void> {
    for (const [index, request] of requests.entries()) {
      try {
        await suspended!.save(request);
      } catch (error) {
        await Promise.all(requests.slice(0, index).map(({ id }) => removeSuspended(id)));
        throw error;
      }
    }
  }

  /** Validates a message and chooses its recipients. Throws if it cannot be sent. */
  function prepareDelivery(message: Notification, site: CallSite): Delivery {
    const wait = getWait(message);
    if (!wait) {
      const framed = prepareMessage(frameMessage(message), tables.decodeOwnNotification);
      return { framed, request: undefined, audience: recipientResolver.resolve(framed, site, "notify", false) };
    }
    const id = createRequestId(getWithdrawal(message));
    const framed = prepareMessage(frameMessage({ ...message, id }), tables.decodeOwnRequest);
    const audience = recipientResolver.resolve(framed, site, "request", wait === "suspend");
    if (serverRequests.countPending(audience) >= maxPendingRequests) {
      throw createPendingLimitError(message.method, maxPendingRequests);
    }
    return { framed, request: { ...message, params: framed.params, id }, audience };
  }

  /** Sends the messages of one call. If one of them is invalid, none is saved or sent. */
  function publish(
    messages: Notification[],
    site: CallSite,
    callOptions?: ServerRequestOptions,
  ): Publication | Promise<Publication> {
    const deliveries = messages.map((message) => prepareDelivery(message, site));
    const requestsToSave: StoredRequest[] = [];
    for (const { request } of deliveries) {
      if (!request || getWait(request) !== "suspend") continue;
      requestsToSave.push(site.target ? { ...request, connectionOnly: true } : request);
    }
    return continueAfter(requestsToSave.length > 0 && saveSuspended(requestsToSave), () => {
      const publication: Publication = { sentRequests: [], backpressure: [], errors: [] };
      for (const delivery of deliveries) {
        if (delivery.request) {
          publication.sentRequests.push(sendRequest(delivery.request, delivery, callOptions));
          continue;
        }
        const send = createSender(delivery.framed, (error) => void publication.errors.push(error));
        const recipients = recipientResolver.listPeers(delivery.audience).filter(send);
        const backpressure = recipientResolver.findBackpressure(recipients, site);
        if (backpressure) publication.backpressure.push(backpressure);
      }
      return publication;
    });
  }

  /** Runs `job` after all earlier jobs. Then waits for backpressure, which blocks no other job and no response. */
  async function runInOrder(job: () => Publication | Promise<Publication>): Promise<SentRequest[]> {
    if (serverClosedError) throw serverClosedError;
    const previousJob = lastJob;
    let finishJob!: () => void;
    const currentJob = (lastJob = new Promise((resolve) => (finishJob = resolve)));
    if (previousJob) await previousJob;
    let publication;
    try {
      publication = job();
      if (publication instanceof Promise) publication = await publication;
    } finally {
      if (lastJob === currentJob) lastJob = undefined;
      finishJob();
    }
    const { sentRequests, backpressure, errors } = publication;
    // The caller needs the requests that were sent, so an error in another message goes to `onError`.
    if (sentRequests.length > 0) errors.forEach((error) => reportError(options, error));
    else if (errors.length > 0) throw errors[0];
    else if (backpressure.length > 0) await Promise.all(backpressure);
    return sentRequests;
  }

  /** Returns `notify`, `request` and `restore` for one connection or, without `target`, for the server. */
  function createSendMethods(target?: Peer) {
    function publishMessage(
      method: string,
      params: unknown,
      callOptions?: ServerRequestOptions,
    ): Promise<SentRequest[]> {
      const site = recipientResolver.captureCallSite(target);
      return runInOrder(() => {
        const closedError = getWait({ method }) ? target?.inputError : target?.connection.closedError;
        if (closedError) throw closedError;
        return publish([params === undefined ? { method } : { method, params }], site, callOptions);
      });
    }
    return {
      async notify(method: string, params?: unknown): Promise<void> {
        if (!serverMethods.has(method) || getWait({ method })) {
          throw new TypeError(
            `Method "${method}" is not a server notification. Pass one that the definition declares.`,
          );
        }
        await publishMessage(method, params);
      },
      async request(method: string, params?: unknown, callOptions?: ServerRequestOptions): Promise<unknown> {
        if (!getWait({ method }))
          throw new TypeError(`Method "${method}" is not a server request. Pass one that the definition declares.`);
        const [sentRequest] = await publishMessage(method, params, callOptions);
        return sentRequest!.answer;
      },
      restore: (stored: StoredRequest, callOptions?: ServerRequestOptions) => restore(stored, target, callOptions),
    };
  }

  function restore(
    { connectionOnly, ...stored }: StoredRequest,
    target: Peer | undefined,
    callOptions?: ServerRequestOptions,
  ): SentRequest {
    if (serverClosedError) throw serverClosedError;
    const framedAsStored = frameMessage(stored);
    const decoded = tables.decodeOwnRequest(framedAsStored);
    if (decoded.kind === "invalid") throw new InvalidMessageError(decoded.errors, "The stored request");
    if (decoded.kind === "unknown")
      throw new TypeError(`Cannot restore request ${stored.id}: its method "${decoded.name}" is not a server request.`);
    if (serverRequests.has(stored.id))
      throw new TypeError(`Cannot restore request ${stored.id}: it is already pending. Restore each request once.`);
    if (connectionOnly && !target) {
      throw new TypeError(`Request ${stored.id} was sent to one connection. Restore it with connection.restore.`);
    }
    const { method } = decoded.message;
    const request = { ...stored, method };
    const framed = { ...framedAsStored, method };
    const audience = recipientResolver.resolve(framed, recipientResolver.captureCallSite(target), "restore", true);
    return sendRequest(request, { framed, request, audience }, callOptions);
  }

  const { closedPeersWithHandlers } = recipientResolver;
  const host = {
    closedPeersWithHandlers,
    tables,
    options,
    handlers,
    subscriptions,
    serverRequests,
    sendPendingRequests,
    cancellations,
    createSendMethods,
  };

  return {
    ...createSendMethods(),
    accept(transport: Transport): object {
      if (serverClosedError) throw serverClosedError;
      const peer = new Peer(transport, host);
      if (!tables.optIn) sendPendingRequests(peer);
      return peer.handle;
    },
    emit(
      event: { msg: { type: string } },
      context: unknown,
      callOptions?: ServerRequestOptions,
    ): Promise<SentRequest[]> {
      const site = recipientResolver.captureCallSite();
      return runInOrder(() => {
        validateEvent(event.msg, tables.decodeEvent);
        const stored = options.store && tables.isDurable(event.msg, manual) && options.store(event, context);
        return continueAfter(stored, () => publish(tables.project(event, context, manual), site, callOptions));
      });
    },
    async close(callOptions?: { timeoutMs?: number | undefined }): Promise<void> {
      serverClosedError ??= new ConnectionClosedError("The server was closed.");
      if (lastJob) await lastJob;
      serverRequests.close(serverClosedError);
      const closePromises = subscriptions
        .getSubscribers(globalTopic)
        .map(({ connection }) => connection.close(callOptions));
      await Promise.allSettled([...closePromises, ...removals]);
    },
  };
}

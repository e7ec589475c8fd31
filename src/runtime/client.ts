import type { Call } from "./calls.js";
import { type UntilOptions, NotificationWatchers } from "./client-watches.js";
import { Connection, type Hooks, type Role } from "./connection.js";
import type { ValidationError } from "./errors.js";
import { getOwn } from "./forms.js";
import { type Handler, createHandlerTable } from "./handlers.js";
import { type Dialect, isThenable, type Notification, type Request } from "./json-rpc.js";
import { prepareMessage } from "./outgoing.js";
import { getValueAt, replaceValueAt } from "./paths.js";
import type { RequestOptions } from "./pending.js";
import { InvalidMessageError, createMethodNotFoundError } from "./rpc-errors.js";
import type { Transport } from "./transport.js";
import { type CancellationTables, createWithdrawal, indexCancellations } from "./withdrawals.js";

/** The generated data about a protocol that a client uses at run time. */
export interface ClientTables extends Dialect {
  requests: readonly string[];
  notifications: readonly string[];
  serverRequests: readonly string[];
  serverNotifications: readonly string[];
  experimentalClientMethods: readonly string[];
  experimentalServerMethods: readonly string[];
  keepalives: readonly string[];
  optIn?: { request: string; path: readonly string[] };
  withdrawals: { client: CancellationTables; server: CancellationTables };
}

interface Options extends Hooks {
  handlers?: object;
  ignore?: readonly string[] | undefined;
  experimental?: boolean | undefined;
  keepalives?: readonly string[] | undefined;
  timeoutMs?: number | undefined;
  envelope?: (() => object) | undefined;
}

/** Handles the messages that a client receives. */
class ClientRole implements Role {
  connection!: Connection;
  readonly watchers = new NotificationWatchers(() => this.#pendingCalls.size > 0);
  readonly cancellations: Role["cancellations"];
  readonly #pendingCalls = new Set<Call>();
  readonly #handlers: Map<string, Handler>;
  readonly #hiddenMethods: Set<string>;
  readonly #keepaliveMethods: Set<string>;

  constructor(tables: ClientTables, options: Options) {
    const optionalMethods = options.experimental ? [] : tables.experimentalServerMethods;
    this.#handlers = createHandlerTable(
      options,
      [...tables.serverNotifications, ...tables.serverRequests],
      optionalMethods,
    );
    this.#hiddenMethods = new Set(
      optionalMethods.filter((method) => !this.#handlers.has(method) && !options.ignore?.includes(method)),
    );
    this.#keepaliveMethods = new Set(options.keepalives ?? tables.keepalives);
    this.cancellations = indexCancellations(tables.withdrawals.client, tables.withdrawals.server);
  }

  isHidden({ method }: Notification): boolean {
    return this.#hiddenMethods.has(method);
  }

  handleNotification(message: Notification): unknown {
    this.#recordActivity(message.method);
    // Promise callbacks run later, so the handler is still called before `until` resolves.
    if (this.watchers.dispatch(message)) this.connection.yieldToCaller();
    return this.#handlers.get(message.method)?.(message.params, message);
  }

  handleRequest(message: Request, call: Call): unknown {
    this.#recordActivity(message.method);
    const handler = this.#handlers.get(message.method);
    if (!handler) throw createMethodNotFoundError(message.method);
    const result = handler(message.params, call);
    if (!isThenable(result) || this.#keepaliveMethods.has(message.method)) return result;
    this.#pendingCalls.add(call);
    const removePendingCall = () => this.#pendingCalls.delete(call) && this.watchers.recordActivity(false);
    call.signal.addEventListener("abort", removePendingCall);
    return Promise.resolve(result).finally(removePendingCall);
  }

  onResponse(_id: unknown, _response: unknown, method: string | undefined): void {
    if (method !== undefined) this.#recordActivity(method);
  }

  onInvalidMessage(method: string, errors: ValidationError[]): void {
    this.watchers.fail(new InvalidMessageError(errors, method), method);
  }

  onEnd(error: Error): void {
    this.watchers.fail(error);
  }

  #recordActivity(method: string): void {
    const isKeepalive = this.#keepaliveMethods.has(method);
    if (isKeepalive) this.connection.pending.keepaliveCount++;
    this.watchers.recordActivity(isKeepalive);
  }
}

/** Creates an untyped client. The generated `createClient` adds the types. */
export function connect(tables: ClientTables, transport: Transport, options: Options = {}) {
  const role = new ClientRole(tables, options);
  const connection = (role.connection = new Connection(transport, tables, role, options));
  const { experimental, timeoutMs, envelope } = options;
  const { optIn, experimentalClientMethods, experimentalServerMethods } = tables;

  function createMethodCheck(kind: string, methods: readonly string[], experimentalMethods: readonly string[]) {
    const availableMethods = new Set(methods.filter((method) => experimental || !experimentalMethods.includes(method)));
    return (method: string) => {
      if (availableMethods.has(method)) return;
      throw new TypeError(
        methods.includes(method)
          ? `Method "${method}" is experimental. Pass experimental: true to createClient.`
          : `Method "${method}" is not a ${kind}. Pass one that the definition declares.`,
      );
    };
  }
  const checkRequest = createMethodCheck("client request", tables.requests, experimentalClientMethods);
  const checkNotification = createMethodCheck("client notification", tables.notifications, experimentalClientMethods);
  const checkServerNotification = createMethodCheck(
    "server notification",
    tables.serverNotifications,
    experimentalServerMethods,
  );

  function frameMessage(message: Notification): Notification {
    return { ...(tables.jsonrpc && { jsonrpc: "2.0" }), ...envelope?.(), ...message };
  }

  function createMessage(method: string, params: unknown): Notification {
    const message = frameMessage(params === undefined ? { method } : { method, params });
    if (method !== optIn?.request) return message;
    if (experimental) return replaceValueAt(message, optIn.path, true) as Notification;
    if (!getValueAt(message, optIn.path)) return message;
    throw new TypeError(
      `Request "${method}" must not set ${optIn.path.join(".")}. To opt in, pass experimental: true to createClient.`,
    );
  }

  function getWithdrawalOptions(method: string) {
    const withdrawal = getOwn(tables.withdrawals.client.withdrawnBy, method);
    if (!withdrawal || (!experimental && experimentalClientMethods.includes(withdrawal.message))) return undefined;
    const withdraw = (request: Request) => {
      const message = createWithdrawal(request, withdrawal, frameMessage, tables.decodeOwnNotification);
      return message && connection.send(message);
    };
    return { withdraw, idType: withdrawal.idType };
  }

  async function until(method: string, callOptions: UntilOptions<unknown>): Promise<unknown> {
    checkServerNotification(method);
    if (connection.closedError) throw connection.closedError;
    return role.watchers.add(method, callOptions);
  }

  return {
    closed: connection.closed,
    close: (callOptions?: RequestOptions) => connection.close({ timeoutMs: callOptions?.timeoutMs ?? timeoutMs }),
    request(method: string, params?: unknown, callOptions?: RequestOptions): Promise<unknown> {
      try {
        checkRequest(method);
        if (timeoutMs !== undefined) callOptions = { ...callOptions, timeoutMs: callOptions?.timeoutMs ?? timeoutMs };
        return connection.request(createMessage(method, params), callOptions, getWithdrawalOptions(method));
      } catch (error) {
        return Promise.reject(error);
      }
    },
    async notify(method: string, params?: unknown): Promise<void> {
      checkNotification(method);
      return connection.send(prepareMessage(createMessage(method, params), tables.decodeOwnNotification));
    },
    until(method: string, callOptions: UntilOptions<unknown> = {}): Promise<unknown> {
      const params = until(method, callOptions);
      // `until` is often called before a request, and is never awaited if that request fails.
      params.catch(() => {});
      return params;
    },
  };
}

import type { Hooks } from "./connection.js";
import type { Id } from "./json-rpc.js";
import type { HandlerResult, Arguments, HandlerMap, MessageParams, RequestContext } from "./peer-types.js";
import type { BacklogLimits } from "./server-backlog.js";
import type { Transport } from "./transport.js";

/** A protocol's types, as a server sees them. Messages and results are tables by method. */
export interface ServerView {
  clientRequests: object;
  clientResults: object;
  clientNotifications: object;
  requests: object;
  results: object;
  notifications: object;
  event: unknown;
  context: unknown;
  route: { kind: string };
  envelope: object;
}

type Lookup<Table, Key> = Table[Key & keyof Table];

type Topic<Route> = Route extends { kind: infer Scope; id: infer Key }
  ? [scope: Scope, id: Key | (Key extends number ? bigint : never)]
  : never;

/** The limits that a server applies to each connection. */
export interface ServerLimits extends BacklogLimits {
  /** How long after a client's input ends the signals of its requests in progress abort. 3 seconds by default. */
  drainTimeoutMs?: number | undefined;
}

/** The server's handle for one connection. */
export interface ConnectionOf<View extends ServerView> {
  /** Sends a notification to this connection only, whatever its scope. Resolves when the connection is writable. */
  notify: ServerOf<View>["notify"];
  /** Sends a request to this connection only, whatever its scope, and resolves to the validated result. */
  request: ServerOf<View>["request"];
  /** Sends a suspended request to this connection only, and waits for its response again. */
  restore: ServerOf<View>["restore"];
  /** Whether the client opted in. */
  readonly experimental: boolean;
  /** Adds this connection to a scope, and sends it the pending requests of that scope. */
  subscribe(...topic: Topic<View["route"]>): void;
  unsubscribe(...topic: Topic<View["route"]>): void;
  /** Rejects with `PeerSilentError` if the client does not close within `timeoutMs`, which is 5000 by default. */
  close(options?: { timeoutMs?: number | undefined }): Promise<void>;
  /** Resolves when the connection ends: to `undefined` after a clean close, otherwise to the error. Never rejects. */
  readonly closed: Promise<Error | undefined>;
}

interface CallContext<View extends ServerView> extends RequestContext {
  readonly connection: ConnectionOf<View>;
  /** Runs `action` after the result has been sent, and never after an error response. */
  readonly afterResponse: (action: () => unknown) => void;
}

/** The handler type for each notification and request that a client sends. */
export type HandlersOf<View extends ServerView> = {
  [
    Method in keyof View["clientNotifications"] | keyof View["clientRequests"]
  ]: Method extends keyof View["clientRequests"]
    ? (
        params: MessageParams<View["clientRequests"][Method]>,
        context: CallContext<View>,
      ) => HandlerResult<Lookup<View["clientResults"], Method>>
    : (
        params: MessageParams<Lookup<View["clientNotifications"], Method>>,
        context: { readonly connection: ConnectionOf<View> },
      ) => unknown;
};

/** A request that the server sends, as plain JSON. */
export type StoredOf<View extends ServerView, Method = keyof View["requests"]> = Method extends unknown
  ? {
      id: Id;
      method: Method;
      params: MessageParams<Lookup<View["requests"], Method>>;
      /** Set if `connection.request` sent it. Only `connection.restore` accepts it then. */
      connectionOnly?: true;
    }
  : never;

/** A request that the server has sent, with the promise of its result. */
export type AskedOf<View extends ServerView, Method = keyof View["requests"]> = Method extends unknown
  ? StoredOf<View, Method> & { answer: Promise<Lookup<View["results"], Method>> }
  : never;

/** The storage for requests with `wait: suspend`. */
export interface Suspended<Request> {
  /** Awaited before the request is sent. */
  save(request: Request): unknown;
  /** Awaited before the request's `answer` settles. */
  remove(id: Id): unknown;
}

/** The options of `createServer`. */
export interface OptionsOf<View extends ServerView, Ignored extends readonly unknown[]> extends Hooks, ServerLimits {
  /** A handler for each notification and request of a client, unless `ignore` lists it. */
  handlers: HandlerMap<HandlersOf<View>, Ignored>;
  /** Methods that need no handler. An ignored request gets the error -32601. */
  ignore?: Ignored;
  /** Receives each durable event, and is awaited before its messages are sent. It must not await another `emit`. */
  store?: ((event: View["event"], context: View["context"]) => unknown) | undefined;
  /** Returns the members to send beside `method` and `params`. */
  envelope?: (() => View["envelope"]) | undefined;
}

/** The options of a request that the server sends. */
export interface ServerRequestOptions {
  /** Cancels the request, whose result then rejects with `InterruptedError`. */
  signal?: AbortSignal | undefined;
}

/** The server that `createServer` returns. */
export interface ServerOf<View extends ServerView> {
  accept(transport: Transport): ConnectionOf<View>;
  /** Stores, projects and sends an event, in call order. Resolves to the requests among its messages. */
  emit(event: View["event"], context: View["context"], options?: ServerRequestOptions): Promise<AskedOf<View>[]>;
  /** Sends a notification, and resolves when at least one recipient is writable. */
  notify<Method extends keyof View["notifications"]>(
    method: Method,
    ...rest: Arguments<Lookup<View["notifications"], Method>>
  ): Promise<void>;
  /** Sends a request, and resolves to the first valid result. */
  request<Method extends keyof View["requests"]>(
    method: Method,
    ...rest: Arguments<Lookup<View["requests"], Method>, [options?: ServerRequestOptions]>
  ): Promise<Lookup<View["results"], Method>>;
  /** Waits again for the response to a request that was suspended before a restart. */
  restore(request: StoredOf<View>, options?: ServerRequestOptions): AskedOf<View>;
  /** Completes the pending calls of `emit`, then closes every connection. Suspended requests stay stored. */
  close(options?: { timeoutMs?: number | undefined }): Promise<void>;
}

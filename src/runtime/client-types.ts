import type { UntilOptions } from "./client-watches.js";
import type { Hooks } from "./connection.js";
import type { HandlerResult, Arguments, HandlerMap, MessageParams, RequestContext, WithoutFlag } from "./peer-types.js";
import type { RequestOptions } from "./pending.js";

/** A protocol's types, as a client sees them. Messages and results are tables by method. */
export interface ClientView {
  requests: object;
  results: object;
  notifications: object;
  serverRequests: object;
  serverResults: object;
  serverNotifications: object;
  experimentalClientMethod: string;
  experimentalServerMethod: string;
  optIn: { request: string; path: readonly string[] };
  envelope: object;
}

type Lookup<Table, Key> = Table[Key & keyof Table];

/** The handler type for each notification and request that the server sends. */
export type HandlersOf<View extends ClientView> = {
  [
    Method in keyof View["serverNotifications"] | keyof View["serverRequests"]
  ]: Method extends keyof View["serverRequests"]
    ? (
        params: MessageParams<View["serverRequests"][Method]>,
        context: RequestContext,
      ) => HandlerResult<Lookup<View["serverResults"], Method>>
    : (
        params: MessageParams<Lookup<View["serverNotifications"], Method>>,
        message: Lookup<View["serverNotifications"], Method>,
      ) => unknown;
};

/** The options of `createClient`. */
export interface OptionsOf<
  View extends ClientView,
  Ignored extends readonly unknown[],
  Experimental extends boolean,
> extends Hooks {
  /** A handler for each notification and request of the server, unless `ignore` lists it. */
  handlers: HandlerMap<HandlersOf<View>, Ignored, true extends Experimental ? never : View["experimentalServerMethod"]>;
  /** Methods that need no handler. An ignored request gets the error -32601. */
  ignore?: Ignored;
  /** Opts in. The experimental methods can then be called, and must be handled. */
  experimental?: Experimental;
  /** Methods that do not reset `idleMs`. The default is those with the tag `keepalive`. */
  keepalives?: readonly (keyof HandlersOf<View> | keyof View["requests"])[] | undefined;
  /** The default timeout of `request` and `close`. */
  timeoutMs?: number | undefined;
  /** Returns the members to send beside `method` and `params`. */
  envelope?: (() => View["envelope"]) | undefined;
}

type AvailableMethod<Table, Hidden, Experimental> = Exclude<
  keyof Table,
  [Experimental] extends [true] ? never : Hidden
>;

type RequestType<View extends ClientView, Method, Experimental> = [Method, Experimental] extends [
  View["optIn"]["request"],
  false,
]
  ? WithoutFlag<Lookup<View["requests"], Method>, View["optIn"]["path"]>
  : Lookup<View["requests"], Method>;

/** The client that `createClient` returns. */
export interface ClientOf<View extends ClientView, Experimental extends boolean> {
  /** Sends a request, and resolves to the validated result. */
  request<Method extends AvailableMethod<View["requests"], View["experimentalClientMethod"], Experimental>>(
    method: Method,
    ...rest: Arguments<RequestType<View, Method, Experimental>, [options?: RequestOptions]>
  ): Promise<Lookup<View["results"], Method>>;
  /** Sends a notification, and resolves when the transport can accept more data. */
  notify<Method extends AvailableMethod<View["notifications"], View["experimentalClientMethod"], Experimental>>(
    method: Method,
    ...rest: Arguments<Lookup<View["notifications"], Method>>
  ): Promise<void>;
  /** Resolves to the params of the next matching notification, after its handler has been called. */
  until<Method extends AvailableMethod<View["serverNotifications"], View["experimentalServerMethod"], Experimental>>(
    method: Method,
    options?: UntilOptions<MessageParams<Lookup<View["serverNotifications"], Method>>>,
  ): Promise<MessageParams<Lookup<View["serverNotifications"], Method>>>;
  /** Rejects with `PeerSilentError` if the server does not close within `timeoutMs`, which is 5000 by default. */
  close(options?: { timeoutMs?: number | undefined }): Promise<void>;
  /** Resolves when the connection ends: to `undefined` after a clean close, otherwise to the error. Never rejects. */
  readonly closed: Promise<Error | undefined>;
}

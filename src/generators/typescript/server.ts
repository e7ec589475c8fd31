import { getMessages, getOperationsSentBy, type Program } from "../../ir/program.js";
import { getScopeKeyPointers, hasDeclaredScope } from "../../ir/routes.js";
import { getManualFunctions } from "../../projections/manual.js";
import { getWireSettings } from "./client.js";
import { emitLiteral } from "./syntax.js";

/** Emits `server.ts`, which binds the runtime's server to the protocol's types and tables. */
export function emitServerModule(program: Program): string {
  const requests = getMessages(program, ["serverRequests"]);
  const operations = getOperationsSentBy(program, "server");
  const manualNames = getManualFunctions(program).map(({ name }) => name);
  const tables = {
    ...getWireSettings(program),
    waits: Object.fromEntries(requests.map(({ name, wait = "block" }) => [name, wait])),
    manual: manualNames,
    unscopedMethods: operations.filter((operation) => !hasDeclaredScope(operation)).map(({ name }) => name),
    scopeKeys: getScopeKeyPointers(operations),
  };
  return `import { decodeClientNotification, decodeClientRequest, decodeClientResult, decodeEventMsg, decodeServerNotification, decodeServerRequest, decodeServerResult } from "./decoders.js";
import type { ClientNotification, ClientRequest, ClientResults, Event, ProjectionContext, ServerNotification, ServerRequest, ServerResults, WireEnvelope } from "./messages.js";
import { forConnection, optInTable, resultForConnection } from "./opt-in.js";
import { clientMethods, serverMethods } from "./peers.js";
import { isDurable, type ManualPersistence } from "./persistence.js";
import { type ManualProjections, project } from "./projections.js";
import { type Route, routeOf } from "./routing.js";
import type { ByMethod } from "./runtime/peer-types.js";
import type { AskedOf, ConnectionOf, HandlersOf, OptionsOf, ServerOf, StoredOf, Suspended } from "./runtime/server-types.js";
import { serve, type ServerTables } from "./runtime/server.js";
import { withdrawals } from "./withdrawals.js";

const tables = ${emitLiteral(tables)} as const;

interface ProtocolTypes {
clientRequests: ByMethod<ClientRequest>;
clientResults: ClientResults;
clientNotifications: ByMethod<ClientNotification>;
requests: ByMethod<ServerRequest>;
results: ServerResults;
notifications: ByMethod<ServerNotification>;
event: Event;
context: ProjectionContext;
route: Route;
envelope: Omit<WireEnvelope, "jsonrpc">;
}

type Methods = readonly (typeof clientMethods)[number][];

/** A server, which accepts connections and sends them projected events. */
export type Server = ServerOf<ProtocolTypes>;

/** The server's connection to one client. */
export type ServerConnection = ConnectionOf<ProtocolTypes>;

/** A handler for every method that a client sends. */
export type ServerHandlers = HandlersOf<ProtocolTypes>;

/** A server request in the form that \`suspended.save\` receives and \`restore\` accepts. */
export type StoredRequest = StoredOf<ProtocolTypes>;

/** A server request and its pending response. */
export type AskedRequest = AskedOf<ProtocolTypes>;

/** The options of \`createServer\`. */
export type ServerOptions<Ignored extends Methods = []> = OptionsOf<ProtocolTypes, Ignored> & {
manual${manualNames.length > 0 ? "" : "?"}: ManualProjections & ManualPersistence;
suspended${requests.some(({ wait }) => wait === "suspend") ? "" : "?"}: Suspended<StoredRequest>;
};

/** Creates a server. Throws unless \`options\` handles or ignores every client method. */
export function createServer<const Ignored extends Methods = []>(options: ServerOptions<Ignored>): Server;
export function createServer(options: object): unknown {
const serverTables: ServerTables = {
...tables, clientMethods, serverMethods, withdrawals, optInTable, isDurable, project, routeOf, forConnection, resultForConnection,
decodeNotification: decodeClientNotification, decodeRequest: decodeClientRequest, decodeResult: decodeServerResult,
decodeOwnNotification: decodeServerNotification, decodeOwnRequest: decodeServerRequest, decodeOwnResult: decodeClientResult,
decodeEvent: decodeEventMsg,
};
return serve(serverTables, options);
}
`;
}

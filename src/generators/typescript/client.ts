import { getMessages, getOperationsSentBy, type Message, type MessageGroup, type Program } from "../../ir/program.js";
import { emitLiteral } from "./syntax.js";

/** Returns the `wire` settings that the client and the server read at run time. */
export function getWireSettings({ wire: { jsonrpc, optIn } }: Program): object {
  return { jsonrpc, ...(optIn && { optIn: { request: optIn.request, path: optIn.path.split(".") } }) };
}

const getNames = (messages: readonly Message[]): string[] => messages.map(({ name }) => name);

function createClientTables(program: Program): object {
  const getMethods = (group: MessageGroup) => getNames(getMessages(program, [group]));
  const clientOperations = getOperationsSentBy(program, "client");
  const serverOperations = getOperationsSentBy(program, "server");
  return {
    ...getWireSettings(program),
    requests: getMethods("clientRequests"),
    notifications: getMethods("clientNotifications"),
    serverRequests: getMethods("serverRequests"),
    serverNotifications: getMethods("serverNotifications"),
    experimentalClientMethods: getNames(clientOperations.filter(({ experimental }) => experimental)),
    experimentalServerMethods: getNames(serverOperations.filter(({ experimental }) => experimental)),
    keepalives: getNames([...serverOperations, ...clientOperations].filter(({ tags }) => tags.includes("keepalive"))),
  };
}

/** Emits `peers.ts`, which binds the runtime's client to the protocol's types and tables. */
export const emitClientModule = (program: Program): string =>
  `import { decodeClientNotification, decodeClientRequest, decodeClientResult, decodeServerNotification, decodeServerRequest, decodeServerResult } from "./decoders.js";
import type { ClientNotification, ClientRequest, ClientResults, ServerNotification, ServerRequest, ServerResults, WireEnvelope } from "./messages.js";
import type { ClientOf, HandlersOf, OptionsOf } from "./runtime/client-types.js";
import { connect } from "./runtime/client.js";
import type { ByMethod } from "./runtime/peer-types.js";
import type { Transport } from "./runtime/transport.js";
import { withdrawals } from "./withdrawals.js";

const tables = ${emitLiteral(createClientTables(program))} as const;

/** The methods that the server sends. */
export const serverMethods = [...tables.serverNotifications, ...tables.serverRequests] as const;

/** The methods that a client sends. */
export const clientMethods = [...tables.notifications, ...tables.requests] as const;

interface ProtocolTypes {
requests: ByMethod<ClientRequest>;
results: ClientResults;
notifications: ByMethod<ClientNotification>;
serverRequests: ByMethod<ServerRequest>;
serverResults: ServerResults;
serverNotifications: ByMethod<ServerNotification>;
experimentalClientMethod: (typeof tables.experimentalClientMethods)[number];
experimentalServerMethod: (typeof tables.experimentalServerMethods)[number];
optIn: ${program.wire.optIn ? "typeof tables.optIn" : "{ request: never; path: [] }"};
envelope: Omit<WireEnvelope, "jsonrpc">;
}

type Methods = readonly (typeof serverMethods)[number][];

/** A connection to a server. With \`Experimental\`, it also has the experimental methods. */
export type Client<Experimental extends boolean = false> = ClientOf<ProtocolTypes, Experimental>;

/** A handler for every method that the server sends. */
export type ClientHandlers = HandlersOf<ProtocolTypes>;

/** The options of \`createClient\`. */
export type ClientOptions<Ignored extends Methods = [], Experimental extends boolean = false> = OptionsOf<ProtocolTypes, Ignored, Experimental>;

/** Creates a client on \`transport\`. Throws unless \`options\` handles or ignores every server method. */
export function createClient<const Ignored extends Methods = [], Experimental extends boolean = false>(transport: Transport, options: ClientOptions<Ignored, Experimental>): Client<Experimental>;
export function createClient(transport: Transport, options: object): unknown {
const decoders = { decodeNotification: decodeServerNotification, decodeRequest: decodeServerRequest, decodeResult: decodeClientResult, decodeOwnNotification: decodeClientNotification, decodeOwnRequest: decodeClientRequest, decodeOwnResult: decodeServerResult };
return connect({ ...tables, ...decoders, withdrawals }, transport, options);
}
`;

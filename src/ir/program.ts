import type { SourceLocation } from "../diagnostics/source-location.js";
import type { TypeGraph } from "./type-graph.js";
import type { TypeReference } from "./type-reference.js";
import type { WireBinding } from "./wire-binding.js";
import type { Json } from "../json-schema/json.js";
import type { History, Metric, ProtocolPromise } from "./promises.js";

/** The sender or receiver of a message. */
export type Side = "client" | "server";

/** The five groups of messages, by their key in the definition. */
export const messageGroups = {
  events: { typeName: "EventMsg", tag: "type", body: "payload", from: "server", isRequest: false },
  serverNotifications: {
    typeName: "ServerNotification",
    tag: "method",
    body: "params",
    from: "server",
    isRequest: false,
  },
  clientNotifications: {
    typeName: "ClientNotification",
    tag: "method",
    body: "params",
    from: "client",
    isRequest: false,
  },
  clientRequests: { typeName: "ClientRequest", tag: "method", body: "params", from: "client", isRequest: true },
  serverRequests: { typeName: "ServerRequest", tag: "method", body: "params", from: "server", isRequest: true },
} as const;

/** A section of the definition that declares messages. */
export type MessageGroup = keyof typeof messageGroups;
export const messageGroupKeys = Object.keys(messageGroups) as MessageGroup[];

export const targets = ["typescript", "tests", "schema", "docs", "rust", "python"] as const;
/** A kind of output that `gen` writes. */
export type Target = (typeof targets)[number];

/** Which connections receive a server message. */
export type Scope = { kind: "global" } | { kind: "todo" } | { kind: "scoped"; name: string; key: string[] };

/** What the server does until the client responds. */
export type Wait = "block" | "suspend" | { timeoutMs: number; otherwise: Json };

/** Whether an event is stored. */
export type Persistence = "durable" | "transient" | "manual" | "todo";

/** Where a wire field's value comes from: a path under `event`, `payload` or `context`, or a constant. */
export type ValueSource = string | { const: Json };

/** A projection that the compiler plans from the two types. */
export interface AutomaticProjection {
  kind: "automatic";
  to: string[];
  set: Readonly<Record<string, ValueSource>>;
  drop: readonly string[];
}

/** How an event becomes the server messages in `to`. */
export type Projection = { kind: "none" | "todo" | "manual"; to: string[] } | AutomaticProjection;

/** A message that cancels a request, and the path of the request's id in it. */
export interface Cancellation {
  message: string;
  id: string;
}

/** A cancellation by the sender of the request. */
export interface Withdrawal extends Cancellation {
  /** If set, the cancelled request still gets a response: its result, or an error with this code. */
  errorCode?: number;
}

interface MessageBase {
  name: string;
  /** The section of the definition that declares it. */
  group: MessageGroup;
  sender: Side;
  source: SourceLocation;
  /** The type of its `payload` or `params`, if it has any. */
  input: TypeReference | undefined;
  isInputRequired: boolean;
  description: string | undefined;
  /** Values of `input`. */
  examples: Json[];
  aliases: string[];
  experimental: boolean;
  deprecated: boolean | string;
  catalog: string | undefined;
  tags: string[];
}

/** A notification or a request. It knows nothing of the wire format: `WireBinding` gives its frames. */
export interface Operation extends MessageBase {
  kind: "notification" | "request";
  /** The type of a request's result. */
  output: TypeReference | undefined;
  scope: Scope | undefined;
  wait: Wait | undefined;
  withdrawnBy: Withdrawal | undefined;
  /** The notification with which the receiver of this request ends it without a response. */
  cancelledBy: Cancellation | undefined;
  persistence?: undefined;
  projection?: undefined;
}

/** A core event, which reaches a client only through its projection. */
export interface EventDefinition extends MessageBase {
  kind: "event";
  /** The whole event as it is stored: its payload and its tag. */
  type: TypeReference;
  persistence: Persistence | undefined;
  projection: Projection | undefined;
  output?: undefined;
  scope?: undefined;
  wait?: undefined;
  withdrawnBy?: undefined;
  cancelledBy?: undefined;
}

/** An event, a notification or a request. */
export type Message = Operation | EventDefinition;

/** The `generate` section, with its defaults filled in. */
export interface GenerateSettings {
  /** Paths are as written: relative to the definition. */
  out: string;
  targets: readonly Target[];
  projections: string;
  validators: "lazy" | "standalone";
  experimental: boolean;
}

/** `old-client` is an old client with a new server, and `old-server` a new client with an old server. */
export const pairings = ["old-client", "old-server"] as const;
/** One old side with one new side. */
export type Pairing = (typeof pairings)[number];

/** Whatever a change can break: a pairing, or the events that an earlier version stored. */
export const breakTargets = [...pairings, "history"] as const;
/** What a change can break. */
export type BreakTarget = (typeof breakTargets)[number];

/** One intended break. It quotes the change, so that it cannot cover another at the same path. */
export interface Approval {
  path: string;
  change: string;
  breaks: readonly BreakTarget[];
  reason: string;
}

/** A compiled definition. It exists also when there are errors, without the invalid parts. */
export interface Program {
  name: string;
  version: string | undefined;
  description: string | undefined;
  wire: {
    jsonrpc: boolean;
    optIn: { request: string; path: string } | undefined;
  };
  /** The wire format that `wire` selects. */
  binding: WireBinding;
  generate: GenerateSettings;
  consumers: string[];
  /** What the server knows, besides the event, when it projects one. */
  contextType: TypeReference;
  /** The default key path of each scope. */
  scopes: ReadonlyMap<string, string>;
  tags: ReadonlyMap<string, string>;
  catalogs: ReadonlyMap<string, { frozen?: string | null }>;
  compatibility: { fail: readonly Pairing[]; approved: readonly Approval[] };
  graph: TypeGraph;
  messages: {
    readonly [Group in MessageGroup]: ReadonlyMap<string, Group extends "events" ? EventDefinition : Operation>;
  };
  promises: ReadonlyMap<string, ProtocolPromise>;
  metrics: ReadonlyMap<string, Metric>;
  history: History | undefined;
}

/** Returns the messages of `groups`, in the order of the definition. */
export const getMessages = (program: Program, groups: readonly MessageGroup[] = messageGroupKeys): Message[] =>
  groups.flatMap((group): Message[] => [...program.messages[group].values()]);

/** Returns the events, in the order of the definition. */
export const getEvents = (program: Program): EventDefinition[] => [...program.messages.events.values()];

/** Returns the notifications and requests that `sender` sends. */
export const getOperationsSentBy = ({ messages }: Program, sender: Side): Operation[] => [
  ...messages[`${sender}Notifications`].values(),
  ...messages[`${sender}Requests`].values(),
];

/** Returns the notification or request `name` that `sender` sends. */
export const findOperation = ({ messages }: Program, sender: Side, name: string): Operation | undefined =>
  messages[`${sender}Notifications`].get(name) ?? messages[`${sender}Requests`].get(name);

/** Returns the operations that an event can become. */
export const getProjectionTargets = (program: Program, { projection }: Message): Operation[] =>
  projection?.to.flatMap((name) => findOperation(program, "server", name) ?? []) ?? [];

/** Returns the type of the whole message as it is sent or stored. */
export const getMessageType = (program: Program, message: Message): TypeReference =>
  message.kind === "event" ? message.type : program.binding.getFrameType(message);

/** Returns the input and output types that `message` has. */
export const getPartTypes = ({ input, output }: Message): TypeReference[] =>
  [input, output].filter((part) => part !== undefined);

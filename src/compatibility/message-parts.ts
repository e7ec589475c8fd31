import type { NodePath } from "../diagnostics/source-location.js";
import type { BreakTarget, Message, MessageGroup, Program, Side } from "../ir/program.js";
import type { TypeReference } from "../ir/type-reference.js";
import { mapSides, type VersionPair, type VersionSide } from "./version-pair.js";

/** The key that declares a part of a message in the definition. */
export type PartName = "params" | "result" | "payload";

/** The input or the output of a message that both versions have: a root of the type comparison. */
export interface MessagePart {
  name: PartName;
  /** The name of the message in the new version. */
  message: string;
  group: MessageGroup;
  /** The side that writes this part. */
  sender: Side;
  /** A side is `undefined` if that version declares no such part. */
  types: VersionPair<TypeReference | undefined>;
  /** The path that approvals quote, such as `turn/start.params`. */
  path: string;
  sourcePath: NodePath;
  /** Both versions let the sender omit the part. */
  isOptional: boolean;
  isExperimental: boolean;
  /** Whether each version stores the message. It applies only to events. */
  isStored: VersionPair<boolean>;
}

const emptyPayloadSchema = { type: "object", properties: {} } as const;

/** Whether `event` is written to history. An event whose `persistence` is undecided counts as durable. */
export const isStored = (event: Message): boolean => event.persistence !== "transient";

/** Returns the `payload` or `params` of a message. An event without a payload has an empty one. */
export function getInputPart(programs: VersionPair<Program>, messages: VersionPair<Message>): MessagePart {
  const { name: message, group, sender, kind, source, isInputRequired } = messages.new;
  const isEvent = kind === "event";
  const name = isEvent ? "payload" : "params";
  const getDefaultType = (side: VersionSide) =>
    isEvent ? programs[side].graph.getReference(emptyPayloadSchema) : undefined;
  return {
    name,
    message,
    group,
    sender,
    types: mapSides((side) => messages[side].input ?? getDefaultType(side)),
    path: `${message}.${name}`,
    sourcePath: [...source.path, isEvent || isInputRequired ? name : "params?"],
    isOptional: !isEvent && !messages.old.isInputRequired && !isInputRequired,
    isExperimental: messages.old.experimental,
    isStored: mapSides((side) => isStored(messages[side])),
  };
}

/** Returns the input of a message, followed by its result if it is a request. */
export function getMessageParts(programs: VersionPair<Program>, messages: VersionPair<Message>): MessagePart[] {
  const input = getInputPart(programs, messages);
  if (messages.new.kind !== "request") return [input];
  const output: MessagePart = {
    ...input,
    name: "result",
    sender: input.sender === "client" ? "server" : "client",
    types: mapSides((side) => messages[side].output),
    path: `${input.message}.result`,
    sourcePath: [...messages.new.source.path, "result"],
    isOptional: false,
  };
  return [input, output];
}

/** Returns required, stable `params` that no message declares, in order to compare an envelope or a named type. */
export const createSyntheticPart = (
  properties: Pick<MessagePart, "message" | "group" | "sender" | "types" | "path" | "sourcePath">,
): MessagePart => ({
  ...properties,
  name: "params",
  isOptional: false,
  isExperimental: false,
  isStored: { old: false, new: false },
});

/** Whether `peer` sends `part` over the wire. An event is stored, so no peer sends it. */
export const isSentBy = (part: MessagePart, peer: Side): boolean => part.group !== "events" && part.sender === peer;

/**
 * Returns what breaks when the `writer` version writes `part` and the other version cannot read it. After a rollback, an
 * old server reads the events that the new version stored.
 */
export function getBreakTarget(part: MessagePart, writer: VersionSide): BreakTarget | undefined {
  if (part.group === "events") {
    if (!part.isStored[writer]) return undefined;
    return writer === "old" ? "history" : "old-server";
  }
  const isClientOld = part.sender === "client" ? writer === "old" : writer === "new";
  return isClientOld ? "old-client" : "old-server";
}

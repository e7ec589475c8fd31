import { type MessageGroup, messageGroupKeys, messageGroups } from "../../ir/program.js";
import type { CombinedMessage, CombinedProtocol } from "../combine.js";
import type { RawMap } from "./long-form.js";
import type { WriteContext } from "./variants.js";
import { writeBody, writeFields, writeSchema } from "./write-schema.js";

/** An imported definition as a plain value. */
export type Definition = { format: 1; name: string; wire?: RawMap; types?: RawMap } & {
  [Group in MessageGroup]?: RawMap;
};

/** Converts `protocol` to a definition that uses the shorthands. Empty sections are omitted. */
export function writeDefinition(protocol: CombinedProtocol): Definition {
  const { name, types, messages } = protocol;
  const context: WriteContext = { types, hasMessages: messages.length > 0 };
  const definition: Definition = { format: 1, name };
  function addSection(key: "wire" | "types" | MessageGroup, entries: [string, unknown][]): void {
    if (entries.length > 0) definition[key] = Object.fromEntries(entries);
  }

  addSection("wire", Object.entries(writeWire(protocol, context)));
  addSection(
    "types",
    [...types].map(([typeName, schema]) => [typeName, writeSchema(schema, context)]),
  );
  for (const group of messageGroupKeys) {
    const groupMessages = messages.filter((message) => message.group === group);
    addSection(
      group,
      groupMessages.map((message) => [message.name, writeMessage(message, context)]),
    );
  }
  return definition;
}

function writeWire({ jsonrpc, envelopes, optIn }: CombinedProtocol, context: WriteContext): RawMap {
  const envelopeFields = envelopes.flatMap((schema) => Object.entries(writeFields(schema, context) ?? {}));
  return {
    ...(!jsonrpc && { jsonrpc }),
    ...(envelopeFields.length > 0 && { envelope: Object.fromEntries(envelopeFields) }),
    ...(optIn && { optIn: { ...optIn } }),
  };
}

function writeMessage(message: CombinedMessage, context: WriteContext): RawMap {
  const { group, description, deprecated, experimental, input, output, withdrawnBy, cancelledBy } = message;
  const inputKey = messageGroups[group].body + (message.isInputRequired ? "" : "?");
  return {
    ...(description !== undefined && { description }),
    ...(deprecated && { deprecated }),
    ...(experimental && { experimental }),
    ...(input !== undefined && { [inputKey]: writeBody(input, context) }),
    ...(output !== undefined && { result: writeBody(output, context) }),
    ...(group === "events" && { persistence: "todo", projection: "todo" }),
    ...(group === "serverRequests" && { wait: "block" }),
    ...(withdrawnBy && { withdrawnBy: { ...withdrawnBy } }),
    ...(cancelledBy && { cancelledBy: { ...cancelledBy } }),
  };
}

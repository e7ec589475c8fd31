import { getChildLocation, getKeyLocation } from "../../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { findField, getFieldNames } from "../../ir/fields.js";
import { type EventDefinition, getEvents, getOperationsSentBy, type Message } from "../../ir/program.js";
import { getSettingLocation, type Rule } from "./rule.js";

/** Reports each name or alias that two messages of one sender share, since a reader identifies a message by name alone. */
export const checkMessageNames: Rule = (program) =>
  [getEvents(program), getOperationsSentBy(program, "server"), getOperationsSentBy(program, "client")].flatMap(
    findDuplicateNames,
  );

function findDuplicateNames(messages: readonly Message[]): UnresolvedFinding[] {
  const names = messages.map((message) => ({ message, name: message.name, location: getKeyLocation(message.source) }));
  const aliases = messages.flatMap((message) =>
    message.aliases.map((name, index) => ({
      message,
      name,
      location: getChildLocation(message.source, "aliases", index),
    })),
  );
  const firstUses = new Map<string, (typeof names)[number]>();
  return [...names, ...aliases].flatMap((use) => {
    const firstUse = firstUses.getOrInsert(use.name, use);
    if (firstUse === use) return [];
    const text = `"${use.name}" already names ${firstUse.message.source.path.join(".")}.`;
    return createFinding("name-clash", use.location, text, { fix: "Rename one of the two." });
  });
}

/** Reports each payload field called `type`, which would overwrite the event's tag. */
export const checkEventTags: Rule = (program) =>
  getEvents(program)
    .filter(hasConflictingTag)
    .map(({ name, source }) => {
      const message = `The payload of "${name}" has a field "type", which holds the event's name.`;
      return createFinding("name-clash", getKeyLocation(source, "payload", "type"), message, {
        fix: "Rename the field.",
      });
    });

function hasConflictingTag({ input, name }: EventDefinition): boolean {
  const type = input && findField(input, ["type"])?.type.target;
  return type !== undefined && !(type.kind === "enum" && type.values.every((value) => value === name));
}

/** Reports each envelope member that the wire format uses itself. */
export const checkEnvelopeNames: Rule = (program) => {
  const { layout, envelope } = program.binding;
  const reservedNames = ["jsonrpc", layout.id, layout.name, layout.input, layout.output, layout.error];
  return getFieldNames(envelope)
    .filter((name) => reservedNames.includes(name))
    .map((name) => {
      const location = getKeyLocation(getSettingLocation(program, "wire", "envelope", name));
      return createFinding("name-clash", location, `"${name}" is a member of JSON-RPC itself.`, {
        fix: "Remove it from the envelope.",
      });
    });
};

/** Reports each scope whose name is a value of `scope` or a kind of route. */
export const checkScopeNames: Rule = (program) =>
  ["global", "todo", "invalid"]
    .filter((name) => program.scopes.has(name))
    .map((name) => {
      const location = getKeyLocation(getSettingLocation(program, "scopes", name));
      return createFinding("name-clash", location, `A scope cannot be called "${name}".`, { fix: "Rename the scope." });
    });

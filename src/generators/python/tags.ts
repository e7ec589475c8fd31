import { getEvents, getOperationsSentBy, type Message, type Program } from "../../ir/program.js";
import {
  createWriter,
  formatDict,
  formatItems,
  formatString,
  emitLiteralType,
  writeDefinitionSeparator,
} from "./syntax.js";

/** Returns a dict from each of `tags` to the names of the `messages` that have it. */
function emitTagTable(tags: readonly string[], messages: readonly Message[]): string {
  const entries = tags.map((tag) => {
    const taggedMessages = messages.filter((message) => message.tags.includes(tag));
    const names = new Set(taggedMessages.map(({ name }) => formatString(name)));
    return [tag, names.size > 0 ? formatItems("{", [...names], "}") : "set()"] as const;
  });
  return formatDict(entries);
}

/** Returns `tags.py`, which has `Tag` and `has_tag`. */
export function emitTagsModule(program: Program): string {
  const writer = createWriter("The classes of messages that the definition declares.");
  const tags = [...program.tags.keys()];
  const operations = [...getOperationsSentBy(program, "server"), ...getOperationsSentBy(program, "client")];
  writer.writeSection(`type Tag = ${tags.length > 0 ? emitLiteralType(writer, tags) : "rt.Never"}`);
  writer.writeSection(`_types: dict[Tag, set[str]] = ${emitTagTable(tags, getEvents(program))}`);
  writer.writeLine(`_methods: dict[Tag, set[str]] = ${emitTagTable(tags, operations)}`);
  writeDefinitionSeparator(writer);
  writer.writeLine(`def has_tag(message: rt.Model, tag: Tag) -> bool:
    """Whether an event or a wire message has \`tag\`. Tags are independent of persistence."""
    if isinstance(message, ${writer.referenceSymbol(".", "models")}.WireEnvelope):
        return getattr(message, "method", None) in _methods[tag]
    return getattr(message, "type", None) in _types[tag]`);
  return writer.toString();
}

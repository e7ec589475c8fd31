import {
  getMessages,
  getMessageType,
  type Message,
  messageGroupKeys,
  messageGroups,
  type Program,
} from "../ir/program.js";
import type { TypeReference } from "../ir/type-reference.js";

/**
 * Maps each type that a decoder checks, by table and name: the declared types, each group's messages, and each side's
 * results. `owner` is the message, or the name of the declared type.
 */
export function mapDecoderTables<Entry>(
  program: Program,
  createEntry: (reference: TypeReference, table: string, owner: string | Message) => Entry,
): Record<string, Record<string, Entry>> {
  const { graph } = program;
  const definitions = graph.declarationNames.map((name) => [
    name,
    createEntry(graph.getDeclaration(name), "definitions", name),
  ]);
  const tables: Record<string, Record<string, Entry>> = { definitions: Object.fromEntries(definitions) };
  for (const group of messageGroupKeys) {
    function addTable(table: string, getType: (message: Message) => TypeReference): void {
      const entries = getMessages(program, [group]).map((message) => [
        message.name,
        createEntry(getType(message), table, message),
      ]);
      tables[table] = Object.fromEntries(entries);
    }
    addTable(group, (message) => getMessageType(program, message));
    const { isRequest, from } = messageGroups[group];
    if (isRequest) addTable(`${from}Results`, ({ output }) => output ?? graph.any);
  }
  return tables;
}

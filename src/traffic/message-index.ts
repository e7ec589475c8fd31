import { getOperationsSentBy, type Message, type Operation, type Program, type Side } from "../ir/program.js";

/** The operations that each side sends, by name and by alias. */
export type OperationIndex = Record<Side, ReadonlyMap<string, Operation>>;

/** Maps each name and alias to its message. A name takes precedence over an alias. */
export function indexByNameAndAlias<Item extends Message>(messages: readonly Item[]): Map<string, Item> {
  const index = new Map<string, Item>();
  for (const message of messages) for (const alias of message.aliases) index.set(alias, message);
  for (const message of messages) index.set(message.name, message);
  return index;
}

const operationIndexes = new WeakMap<Program, OperationIndex>();

/** Returns the index of the operations of `program`, which is built once. */
export function getOperationIndex(program: Program): OperationIndex {
  return operationIndexes.getOrInsertComputed(program, () => ({
    client: indexByNameAndAlias(getOperationsSentBy(program, "client")),
    server: indexByNameAndAlias(getOperationsSentBy(program, "server")),
  }));
}

/** Whether `names` includes the name or an alias of `message`. */
export const isNamedIn = (message: Message, names: readonly string[]): boolean =>
  names.includes(message.name) || message.aliases.some((alias) => names.includes(alias));

import { type Message, messageGroupKeys, type Program } from "../ir/program.js";
import type { VersionPair } from "./version-pair.js";

/** One message in two versions. One side is absent if the message was added or removed. */
export type MessagePair = Partial<VersionPair<Message>>;

/** Whether both versions have the message. */
export const isInBothVersions = (pair: MessagePair): pair is VersionPair<Message> =>
  pair.old !== undefined && pair.new !== undefined;

/** Pairs the messages of each group by name, and the remaining ones by alias. Each message is in exactly one pair. */
export const pairMessages = (programs: VersionPair<Program>): MessagePair[] =>
  messageGroupKeys.flatMap((group) => pairGroup(programs.old.messages[group], programs.new.messages[group]));

function pairGroup(oldMessages: ReadonlyMap<string, Message>, newMessages: ReadonlyMap<string, Message>) {
  const removed = new Map([...oldMessages].filter(([name]) => !newMessages.has(name)));
  const oldNamesByAlias = new Map<string, string>();
  for (const { name, aliases } of removed.values()) for (const alias of aliases) oldNamesByAlias.set(alias, name);

  function findRenamedMessage({ name, aliases }: Message): Message | undefined {
    const oldName = aliases.find((alias) => removed.has(alias)) ?? oldNamesByAlias.get(name);
    return oldName === undefined ? undefined : removed.get(oldName);
  }

  const pairs: MessagePair[] = [];
  for (const newMessage of newMessages.values()) {
    const oldMessage = oldMessages.get(newMessage.name) ?? findRenamedMessage(newMessage);
    if (oldMessage) removed.delete(oldMessage.name);
    pairs.push(oldMessage ? { old: oldMessage, new: newMessage } : { new: newMessage });
  }
  for (const oldMessage of removed.values()) pairs.push({ old: oldMessage });
  return pairs;
}

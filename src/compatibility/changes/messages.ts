import { type BreakTarget, type Message, type MessageGroup, pairings } from "../../ir/program.js";
import type { Change } from "../change.js";
import type { MessagePair } from "../message-pairs.js";
import { isStored } from "../message-parts.js";
import { createChange } from "../verdict.js";

/** A change to a whole message, as it is passed to `createMessageChange`. */
export interface MessageDifference extends Pick<Change, "code" | "text" | "explanation" | "indirect"> {
  /** What it breaks. The default is nothing. */
  targets?: readonly BreakTarget[];
  /** The key of the new message that a finding marks. The default is the message itself. */
  key?: string;
  isUndecided?: boolean;
}

const groupNouns: Record<MessageGroup, string> = {
  events: "event",
  serverNotifications: "server notification",
  clientNotifications: "client notification",
  clientRequests: "client request",
  serverRequests: "server request",
};

/** Removing a request breaks its sender, and removing a notification its receiver. An old client's is ignored, too. */
const removalTargets: Record<MessageGroup, readonly BreakTarget[]> = {
  events: ["history"],
  serverNotifications: ["old-client"],
  clientNotifications: pairings,
  clientRequests: ["old-client"],
  serverRequests: ["old-server"],
};

/** Creates a change to a whole message. It is exempt if the message was experimental in the old version. */
export function createMessageChange(pair: MessagePair, difference: MessageDifference): Change {
  const { code, text, targets, key, isUndecided = false, ...details } = difference;
  const { name, group } = (pair.new ?? pair.old)!;
  const { experimental } = (pair.old ?? pair.new)!;
  const messagePath = pair.new?.source.path ?? [group];
  const sourcePath = key === undefined ? messagePath : [...messagePath, key];
  const change = createChange({ code, path: name, text, sourcePath, messages: [name], experimental }, targets);
  return { ...change, undecided: isUndecided && !experimental, ...details };
}

const isOperation = ({ kind }: Message) => kind !== "event";

/** Returns the messages that were added, removed, or moved to another group. */
export function findPresenceChanges(pairs: readonly MessagePair[]): Change[] {
  const added = new Set(pairs.flatMap((pair) => (pair.old ? [] : pair.new!)));
  const removed = pairs.flatMap((pair) => (pair.new ? [] : pair.old!));
  const addedOperations = new Map([...added].filter(isOperation).map((operation) => [operation.name, operation]));
  const changes: Change[] = [];
  for (const oldMessage of removed) {
    const newMessage = isOperation(oldMessage) ? addedOperations.get(oldMessage.name) : undefined;
    const isMoved = newMessage !== undefined && added.delete(newMessage);
    changes.push(isMoved ? createMove(oldMessage, newMessage) : createRemoval(oldMessage));
  }
  return [...changes, ...added.values().map(createAddition)];
}

function createMove(oldMessage: Message, newMessage: Message): Change {
  const text = `The ${groupNouns[oldMessage.group]} became a ${groupNouns[newMessage.group]}.`;
  return createMessageChange({ old: oldMessage, new: newMessage }, { code: "message-moved", text, targets: pairings });
}

function createRemoval(message: Message): Change {
  const text = `The ${groupNouns[message.group]} was removed.`;
  const targets = isOperation(message) || isStored(message) ? removalTargets[message.group] : [];
  return createMessageChange({ old: message }, { code: "message-removed", text, targets });
}

function createAddition(message: Message): Change {
  const difference: MessageDifference = { code: "message-added", text: `New ${groupNouns[message.group]}.` };
  if (message.group === "serverRequests") difference.text += ' An old client answers it with "method not found".';
  if (message.kind === "event" && isStored(message)) {
    difference.targets = ["old-server"];
    difference.explanation = "It is stored, and the old version cannot read it after a rollback.";
  }
  return createMessageChange({ new: message }, difference);
}

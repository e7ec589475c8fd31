import { hash } from "node:crypto";
import { getMessages, getMessageType, type Message, type Program } from "../ir/program.js";
import { toCanonicalJson } from "../json-schema/json.js";
import { computeCanonicalForm } from "./canonical-form.js";

/** The version of the canonical form. It starts with a letter, so YAML never parses a digest as a number. */
const formVersion = "c1";

const digestPattern = new RegExp(`^${formVersion}-[0-9a-f]{8}-[0-9a-f]{32}$`);

/** Whether `text` has the syntax of a digest that this release computes. */
export const isCatalogDigest = (text: string): boolean => digestPattern.test(text);

/** Whether two digests cover messages with the same names, whatever their types. */
export const haveSameMessages = (leftDigest: string, rightDigest: string): boolean =>
  leftDigest.split("-")[1] === rightDigest.split("-")[1];

const getMessageKey = ({ group, name }: Message) => `${group} ${name}`;

/** Returns the messages of `catalog`, sorted by group and name. */
export const getCatalogMessages = (program: Program, catalog: string): Message[] =>
  getMessages(program)
    .filter((message) => message.catalog === catalog)
    .sort((left, right) => (getMessageKey(left) < getMessageKey(right) ? -1 : 1));

/** Returns the digest that freezes `catalog`. Users store it, so the result for a definition must never change. */
export const computeCatalogDigest = (program: Program, catalog: string): string =>
  computeMessagesDigest(program, getCatalogMessages(program, catalog));

/** Returns the form's version, a hash of the names of `messages`, and a hash of their types and settings. */
export function computeMessagesDigest(program: Program, messages: readonly Message[]): string {
  const roots = messages.flatMap((message) => [getMessageType(program, message), message.output ?? program.graph.any]);
  const { numbers, descriptions } = computeCanonicalForm(roots);
  const nameHash = computeHash(messages.map(getMessageKey), 8);
  const contentHash = computeHash([messages.map(describeSettings), numbers, descriptions], 32);
  return `${formVersion}-${nameHash}-${contentHash}`;
}

const computeHash = (value: unknown, length: number) => hash("sha256", toCanonicalJson(value)).slice(0, length);

/** Lists each setting explicitly, so that a member added to the IR cannot change a digest. */
function describeSettings(message: Message): unknown[] {
  const { aliases, experimental, scope, persistence, projection, wait, withdrawnBy, cancelledBy } = message;
  const settings: unknown[] = [
    getMessageKey(message),
    aliases.toSorted(),
    experimental,
    scope?.kind === "scoped" ? [scope.name, scope.key] : scope?.kind,
    persistence,
    projection?.to.toSorted(),
    typeof wait === "object" ? [wait.timeoutMs, wait.otherwise] : wait,
    withdrawnBy && [withdrawnBy.message, withdrawnBy.id],
  ];
  // These are listed only when they are set, so a definition without them keeps its digest.
  if (withdrawnBy?.errorCode !== undefined) settings.push(["errorCode", withdrawnBy.errorCode]);
  if (cancelledBy) settings.push(["cancelledBy", cancelledBy.message, cancelledBy.id]);
  return settings;
}

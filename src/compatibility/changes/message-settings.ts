import type { Message, Program, Scope, Wait } from "../../ir/program.js";
import { isSameJson } from "../../json-schema/json.js";
import type { Change } from "../change.js";
import { getBreakTarget, getInputPart, isStored } from "../message-parts.js";
import { getOtherSide, mapSides, type VersionPair, versionSides } from "../version-pair.js";
import { createMessageChange, type MessageDifference } from "./messages.js";

type CompareSetting = (messages: VersionPair<Message>, programs: VersionPair<Program>) => MessageDifference[];

/** An alias is read but never written, so it helps only the reader that declares it. */
const compareNames: CompareSetting = (messages, programs) => {
  if (messages.old.name === messages.new.name) return [];
  const input = getInputPart(programs, messages);
  const targets = versionSides
    .filter((writer) => !messages[getOtherSide(writer)].aliases.includes(messages[writer].name))
    .flatMap((writer) => getBreakTarget(input, writer) ?? []);
  const text = `Renamed from ${messages.old.name}.`;
  return [{ code: "message-renamed", text, targets, indirect: messages.new.kind === "event" ? ["old-server"] : [] }];
};

/** The old version never sent an alias, but its history may have events from before the rename. */
const compareAliases: CompareSetting = (messages) => {
  const unmatchedAliases = mapSides((side) => {
    const { name, aliases } = messages[getOtherSide(side)];
    return messages[side].aliases.filter((alias) => alias !== name && !aliases.includes(alias));
  });
  const removals = unmatchedAliases.old.map((alias): MessageDifference => {
    const hasHistory = messages.old.kind === "event" && isStored(messages.old);
    const text = `No longer read under the name ${alias}.`;
    return { code: "alias-removed", text, targets: hasHistory ? ["history"] : [] };
  });
  const additions = unmatchedAliases.new.map((alias) => ({
    code: "alias-added",
    text: `Also read under the name ${alias}.`,
    key: "aliases",
  }));
  return [...removals, ...additions];
};

/** Returns `undefined` for a scope that is absent or `todo`. */
function formatScope(scope: Scope | undefined): string | undefined {
  if (scope?.kind === "scoped") return `${scope.name} (${scope.key.join(".")})`;
  return scope?.kind === "global" ? "global" : undefined;
}

const compareScopes: CompareSetting = (messages) => {
  const scopes = mapSides((side) => formatScope(messages[side].scope));
  if (scopes.old && messages.new.scope === undefined) {
    return [{ code: "scope-removed", text: `Its scope was ${scopes.old} and is absent.`, targets: ["old-client"] }];
  }
  if (!scopes.old || !scopes.new || scopes.old === scopes.new) return [];
  const text = `Its scope was ${scopes.old} and is ${scopes.new}.`;
  return [{ code: "scope-changed", text, targets: ["old-client"], key: "scope" }];
};

const comparePersistence: CompareSetting = (messages) => {
  const values = mapSides((side) => messages[side].persistence ?? "todo");
  if (values.old === values.new || values.old === "todo" || values.new === "todo") return [];
  const storesFewerEvents = values.old === "durable" || values.new === "transient";
  return [
    {
      code: "persistence-changed",
      text: `Was ${values.old} and is ${values.new}.`,
      targets: storesFewerEvents ? ["history"] : [],
      key: "persistence",
      isUndecided: storesFewerEvents && values.new === "manual",
    },
  ];
};

const compareStability: CompareSetting = ({ old: oldMessage, new: newMessage }) => {
  if (oldMessage.experimental === newMessage.experimental) return [];
  if (oldMessage.experimental) return [{ code: "message-stabilised", text: "No longer experimental." }];
  const difference = { code: "message-experimental", text: "Became experimental.", key: "experimental" };
  if (oldMessage.kind !== "event") return [{ ...difference, targets: ["old-client"] }];
  return [{ ...difference, targets: isStored(oldMessage) ? ["history"] : [] }];
};

const compareDeprecation: CompareSetting = (messages) => {
  const { deprecated } = messages.new;
  if (Boolean(messages.old.deprecated) === Boolean(deprecated)) return [];
  if (!deprecated) return [{ code: "message-undeprecated", text: "No longer deprecated." }];
  const text = deprecated === true ? "Deprecated." : `Deprecated: ${deprecated}`;
  return [{ code: "message-deprecated", text, key: "deprecated" }];
};

const getTimeoutMs = (wait: Wait) => (typeof wait === "object" ? wait.timeoutMs : Infinity);

const formatWait = (wait: Wait) =>
  typeof wait === "object" ? `${wait.timeoutMs} ms, then ${JSON.stringify(wait.otherwise)}` : wait;

/** With a shorter timeout, a response that used to be in time may be too late. */
const compareWaits: CompareSetting = ({ old: { wait: oldWait }, new: { wait: newWait } }) => {
  if (oldWait === undefined || newWait === undefined || isSameJson(oldWait, newWait)) return [];
  const text = `Its wait was ${formatWait(oldWait)} and is ${formatWait(newWait)}.`;
  const isShorter = getTimeoutMs(newWait) < getTimeoutMs(oldWait);
  return [{ code: "wait-changed", text, targets: isShorter ? ["old-client"] : [], key: "wait" }];
};

const settingComparisons = [
  compareNames,
  compareAliases,
  compareScopes,
  comparePersistence,
  compareStability,
  compareDeprecation,
  compareWaits,
];

/** Returns the changes to each message's name, aliases, scope, persistence, stability, deprecation and wait. */
export function findSettingChanges(programs: VersionPair<Program>, pairs: readonly VersionPair<Message>[]): Change[] {
  return pairs.flatMap((pair) => {
    const differences = settingComparisons.flatMap((compareSetting) => compareSetting(pair, programs));
    return differences.map((difference) => createMessageChange(pair, difference));
  });
}

import { type Message, pairings, type Program } from "../../ir/program.js";
import { isSameJson } from "../../json-schema/json.js";
import type { Change } from "../change.js";
import { createSyntheticPart } from "../message-parts.js";
import { classifyTypeChanges } from "../types/classify-changes.js";
import { compareParts } from "../types/compare-parts.js";
import { createChange } from "../verdict.js";
import { mapSides, type VersionPair } from "../version-pair.js";

/** Returns the changes under `wire`, which affect every operation that both versions have. */
export function findWireChanges(programs: VersionPair<Program>, pairs: readonly VersionPair<Message>[]): Change[] {
  const operations = pairs.map((pair) => pair.new).filter(({ kind }) => kind !== "event");
  if (operations.length === 0) return [];
  const messages = [...new Set(operations.map(({ name }) => name))];
  const envelopeChanges = findEnvelopeChanges(programs, operations).map((change) => ({ ...change, messages }));
  return [...envelopeChanges, ...findVersionMemberChanges(programs, messages), ...findOptInChanges(programs)];
}

const getSettingLocation = (key: string) => ({ path: `wire.${key}`, sourcePath: ["wire", key] });

function findVersionMemberChanges(programs: VersionPair<Program>, messages: string[]): Change[] {
  const { jsonrpc } = programs.new.wire;
  if (programs.old.wire.jsonrpc === jsonrpc) return [];
  const text = `"jsonrpc": "2.0" is ${jsonrpc ? "now" : "no longer"} sent and expected.`;
  const location = getSettingLocation("jsonrpc");
  return [createChange({ ...location, messages, experimental: false, code: "jsonrpc-changed", text }, pairings)];
}

function findOptInChanges(programs: VersionPair<Program>): Change[] {
  const oldOptIn = programs.old.wire.optIn;
  const newOptIn = programs.new.wire.optIn;
  if (isSameJson(oldOptIn, newOptIn)) return [];
  const { request, path } = (newOptIn ?? oldOptIn)!;
  const description = { ...getSettingLocation("optIn"), messages: [request], experimental: true };
  if (oldOptIn && newOptIn) {
    const text = `Clients opted in at ${oldOptIn.path} of ${oldOptIn.request}, and now do at ${path} of ${request}.`;
    return [createChange({ ...description, code: "opt-in-changed", text }, pairings)];
  }
  const code = newOptIn ? "opt-in-added" : "opt-in-removed";
  const text = `Clients ${newOptIn ? "now" : "no longer"} opt in at ${path} of ${request}.`;
  return [createChange({ ...description, code, text }, [newOptIn ? "old-client" : "old-server"])];
}

/** Compares the envelope as the input of one message in each group that has `operations`. */
function findEnvelopeChanges(programs: VersionPair<Program>, operations: readonly Message[]): Change[] {
  const message = operations[0]!.name;
  const types = mapSides((side) => programs[side].binding.envelope);
  const location = getSettingLocation("envelope");
  const sendersByGroup = new Map(operations.map(({ group, sender }) => [group, sender]));
  const parts = [...sendersByGroup].map(([group, sender]) =>
    createSyntheticPart({ message, group, sender, types, ...location }),
  );
  const changes = classifyTypeChanges(compareParts(parts));
  for (const change of changes) {
    if (change.sourcePath[0] !== "types") change.sourcePath = location.sourcePath;
    if (change.witness) change.witness.part = "envelope";
  }
  return changes;
}

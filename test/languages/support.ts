import { readdirSync, readFileSync } from "node:fs";
import { getAlternatives } from "../../src/ir/alternatives.js";
import { getDeclaredType } from "../../src/ir/declared-type.js";
import { isRecord } from "../../src/json-schema/json.js";
import { isValidValue } from "../../src/validation/is-valid-value.js";
import { getCorpusPath } from "../support/corpus.js";

/** Returns each notification in the recorded traces of Codex 0.154.0. */
export const loadRecordedNotifications = () =>
  readdirSync(getCorpusPath("codex/0.154.0/traces"))
    .filter((name) => name.endsWith(".jsonl") && !name.includes("rollout"))
    .flatMap((name) => readFileSync(getCorpusPath("codex/0.154.0/traces", name), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line))
    .filter(({ from, message }) => from === "server" && "method" in message && !("id" in message))
    .map(({ message }) => message);

/** Whether Rust holds a value of `type` whole, with all its keys. */
function keepsAllKeys(type) {
  if (type.kind !== "object") return type.kind === "any" || type.kind === "enum";
  return type.fields.size === 0 && (!type.rest || type.rest.isForbidden);
}

/** Returns the type that `type` declares for the item or property `key`, if any. */
function findChildType(graph, type, key) {
  if (type.kind === "array") return type.prefix[key] ?? type.items;
  if (type.kind !== "object") return undefined;
  return type.fields.get(key)?.type ?? type.rest ?? (type.patterns.length > 0 ? graph.any : undefined);
}

/** Returns a valid `value` without the fields that no matching alternative of `reference` declares. */
export function removeUndeclaredFields(reference, value) {
  if (typeof value !== "object" || value === null) return value;
  const { graph } = reference;
  const types = getAlternatives(reference)
    .filter((alternative) => isValidValue(alternative.reference, value))
    .map(({ type }) => (type.kind === "object" ? getDeclaredType(graph, type) : type));
  if (types.length === 0 || types.some(keepsAllKeys)) return value;
  const entries = Object.entries(value).flatMap(([key, child]) => {
    const childTypes = types.flatMap((type) => findChildType(graph, type, key) ?? []);
    return childTypes.length === 0 ? [] : [[key, removeUndeclaredFields(graph.createUnion(childTypes), child)]];
  });
  return isRecord(value) ? Object.fromEntries(entries) : entries.map(([, child]) => child);
}

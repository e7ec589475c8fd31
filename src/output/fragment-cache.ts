import type { Memoize } from "../generators/generator.js";
import type { Message, Program } from "../ir/program.js";
import { getMessages, getMessageType, getPartTypes, getProjectionTargets } from "../ir/program.js";
import { collectReferencedNames } from "../json-schema/schema.js";
import { computeDigest } from "./digest.js";

/** The generated fragments of one type or message. */
interface Entry {
  /** The digest of the type or message. */
  digest: string;
  /** The keys of the entries that it refers to. */
  dependencies: string[];
  fragmentsByKind: Record<string, unknown>;
}

/** The fragments of one version of a definition. An entry is valid only together with its dependencies. */
export interface FragmentCache {
  settingsDigest: string;
  entries: [string, Entry][];
}

/** The name of a type, or a message. */
type Owner = string | Message;

const getKey = (owner: Owner) => (typeof owner === "string" ? `types ${owner}` : `${owner.group} ${owner.name}`);

/** JSON serializes an infinity as `null`. A replacer is slow, so it is used only if the JSON has a `null`. */
function computeExactDigest(value: unknown): string {
  const json = JSON.stringify(value);
  if (!/[:,[]null/.test(json)) return computeDigest(json);
  return computeDigest(json + JSON.stringify(value, (_key, item) => (typeof item === "number" ? `${item}` : item)));
}

/**
 * Keeps each fragment of `previous` whose owner and transitive dependencies are unchanged in `program`.
 * `memoize` returns a kept fragment, or computes one and adds it to `fragments`.
 */
export function reuseFragments(
  program: Program,
  previous: FragmentCache | undefined,
): { fragments: FragmentCache; memoize: Memoize } {
  const { wire, binding, generate, contextType, graph } = program;
  const settingsDigest = computeExactDigest([wire, binding.envelope, generate, contextType]);
  const previousEntries = new Map(previous?.settingsDigest === settingsDigest ? previous.entries : []);
  const entries = new Map<string, Entry>();
  const changedKeys = new Set<string>();

  function addEntry(owner: Owner, content: unknown, getDependencies: () => Owner[]): void {
    const key = getKey(owner);
    const digest = computeExactDigest(content);
    const previousEntry = previousEntries.get(key);
    if (previousEntry?.digest === digest) {
      entries.set(key, previousEntry);
    } else {
      entries.set(key, { digest, dependencies: getDependencies().map(getKey), fragmentsByKind: {} });
      changedKeys.add(key);
    }
  }

  for (const name of graph.declarationNames) {
    addEntry(name, graph.getSchema(name), () => [...graph.getDependencies(name)]);
  }
  for (const message of getMessages(program)) {
    const targets = getProjectionTargets(program, message);
    addEntry(message, [message, targets.map(getKey)], () => {
      const types = [getMessageType(program, message), ...getPartTypes(message), binding.envelope, contextType];
      return [...collectReferencedNames({ allOf: types.map((type) => type.schema) }), ...targets];
    });
  }
  invalidateDependents(entries, changedKeys);

  const memoize: Memoize = (kind, owner, compute) => {
    const { fragmentsByKind } = entries.get(getKey(owner))!;
    return (fragmentsByKind[kind] ??= compute()) as never;
  };
  return { fragments: { settingsDigest, entries: [...entries] }, memoize };
}

/** Clears the fragments of every entry that depends transitively on one of `changedKeys`. */
function invalidateDependents(entries: ReadonlyMap<string, Entry>, changedKeys: ReadonlySet<string>): void {
  const dependentsByKey = new Map<string, string[]>();
  for (const [key, { dependencies }] of entries) {
    for (const dependency of dependencies) dependentsByKey.getOrInsert(dependency, []).push(key);
  }
  const invalidKeys = new Set(changedKeys);
  for (const key of invalidKeys) {
    entries.get(key)!.fragmentsByKind = {};
    for (const dependent of dependentsByKey.get(key) ?? []) invalidKeys.add(dependent);
  }
}

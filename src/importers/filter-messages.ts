import { Failure } from "../diagnostics/failure.js";
import { findClosestName, formatList } from "../diagnostics/format-text.js";
import { type MessageGroup, messageGroupKeys } from "../ir/program.js";
import { mapValues } from "../json-schema/json.js";
import { toRawMap, type RawMap } from "./shorthands/long-form.js";
import { getBodies, getReachableTypeNames } from "./shorthands/reachability.js";
import type { Definition } from "./shorthands/write-definition.js";

const cancellationKeys = new Set(["withdrawnBy", "cancelledBy"]);

/**
 * Returns `definition` with only the messages that match `patternLists`, and the types that they reach. Each list is
 * separated by commas. In a pattern, `*` matches any text, and a leading `!` excludes.
 */
export function filterMessages(definition: Definition, patternLists: readonly string[]): Definition {
  const allNames = messageGroupKeys.flatMap((group) => Object.keys(definition[group] ?? {}));
  const selectedNames = selectNames(allNames, patternLists);

  const result = { ...definition };
  function filterSection(section: "types" | MessageGroup, names: ReadonlySet<string>): void {
    const entries = Object.entries(definition[section] ?? {}).filter(([name]) => names.has(name));
    if (entries.length > 0) result[section] = Object.fromEntries(entries);
    else delete result[section];
  }
  for (const group of messageGroupKeys) {
    filterSection(group, selectedNames);
    const messages = result[group];
    if (messages) result[group] = mapValues(messages, (message) => filterCancellations(message, selectedNames));
  }
  const { optIn, ...otherWireKeys } = definition.wire ?? {};
  if (optIn && !selectedNames.has(String(toRawMap(optIn)["request"]))) result.wire = otherWireKeys;
  filterSection("types", getReachableTypeNames(definition.types ?? {}, getBodies(result)));
  return result;
}

function selectNames(names: readonly string[], patternLists: readonly string[]): Set<string> {
  const patterns = patternLists.flatMap((list) => list.split(",").map((pattern) => pattern.trim())).filter(Boolean);
  if (patterns.length === 0) throw new Failure('--only needs a pattern, such as "thread/*".');
  const includes = patterns.filter((pattern) => !pattern.startsWith("!"));
  const excludes = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const findMatches = (pattern: string) => names.filter((name) => matchesPattern(pattern, name));

  const unmatched = [...includes, ...excludes].filter((pattern) => findMatches(pattern).length === 0);
  if (unmatched.length > 0) {
    throw new Failure(unmatched.map((pattern) => formatUnmatchedPattern(pattern, names)).join("\n"));
  }
  const includedNames = new Set(includes.length > 0 ? includes.flatMap(findMatches) : names);
  const selectedNames = includedNames.difference(new Set(excludes.flatMap(findMatches)));
  if (selectedNames.size === 0) {
    throw new Failure(`--only "${patterns.join()}" excludes every message. Remove a pattern that starts with "!".`);
  }
  return selectedNames;
}

/** Removes the cancellations of `message` that name a message which is not in `selectedNames`. */
function filterCancellations(message: unknown, selectedNames: ReadonlySet<string>): RawMap {
  const entries = Object.entries(toRawMap(message)).filter(
    ([key, value]) => !cancellationKeys.has(key) || selectedNames.has(String(toRawMap(value)["message"])),
  );
  return Object.fromEntries(entries);
}

/** Unlike in a glob, `*` also matches `/`. A regular expression would backtrack on a pattern with many of them. */
function matchesPattern(pattern: string, name: string): boolean {
  const [prefix = "", ...infixes] = pattern.split("*");
  const suffix = infixes.pop();
  if (suffix === undefined) return name === pattern;
  if (!name.startsWith(prefix) || !name.endsWith(suffix)) return false;
  let offset = prefix.length;
  for (const infix of infixes) {
    const index = name.indexOf(infix, offset);
    if (index < 0) return false;
    offset = index + infix.length;
  }
  return offset <= name.length - suffix.length;
}

function formatUnmatchedPattern(pattern: string, names: readonly string[]): string {
  if (names.length === 0) return `--only "${pattern}" matches nothing: the schema has types but no messages.`;
  const prefixPatterns = names.flatMap((name) =>
    [...name.matchAll(/[/_.]/g)].map(({ index }) => `${name.slice(0, index + 1)}*`),
  );
  const candidates = pattern.includes("*") ? [...prefixPatterns, ...names] : [...names, ...prefixPatterns];
  const closest = findClosestName(pattern, candidates);
  const hint = closest === undefined ? `The schema has ${formatList(names, "and")}.` : `Did you mean "${closest}"?`;
  return `--only "${pattern}" matches no message. ${hint}`;
}

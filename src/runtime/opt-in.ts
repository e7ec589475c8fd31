import { toCanonicalText } from "./comparisons.js";
import { type Form, type Forms, includesJson, isRecord, getMatchScore, getOwn } from "./forms.js";

/** `true`: the whole value is experimental. `false`: none of it is. A string: the rule that says which parts are. */
export type Mark = boolean | string;

/** The marks for the properties of an object. */
export interface ObjectRule {
  kind: "object";
  fields: Readonly<Record<string, Mark>>;
  /** If one of these fields is removed, the whole object is. */
  required?: readonly string[];
  /** Each key here is removed if one of the keys that it requires is. */
  dependencies?: Readonly<Record<string, readonly string[]>>;
  patterns?: readonly { pattern: string; mark: Mark }[];
  /** Keys that neither `fields` nor `patterns` names. */
  rest?: Mark;
  min?: number;
}

/** The marks for the elements of an array. */
export interface ArrayRule {
  kind: "array";
  prefix?: readonly Mark[];
  items: Mark;
  min?: number;
  unique?: boolean;
}

/** Locates the experimental parts in the values of one type. */
export type Rule =
  | ObjectRule
  | ArrayRule
  | { kind: "enum"; experimental: readonly unknown[] }
  | { kind: "tagged"; tag: string; variants: Readonly<Record<string, Mark>> }
  /** A value belongs to the member with the highest match score. The first one wins a tie. */
  | { kind: "union"; members: readonly { forms: readonly Form[]; mark: Mark }[] };

/** The messages that a side sends, or the results of its requests. */
export type Group = "client" | "server" | "clientResults" | "serverResults";

/** Locates the experimental parts of a protocol. Anything that it does not list is stable. */
export interface OptInTable extends Partial<Record<Group, Readonly<Record<string, Mark>>>> {
  /** For a message that has no entry of its own. */
  envelope?: Mark;
  rules?: Readonly<Record<string, Rule>>;
  forms?: Forms;
}

/** The state of a connection that determines which parts it receives. */
export interface Connection {
  /** Whether the client opted in. */
  experimental: boolean;
}

/** Returns the mark for the message or result `method` in `group`. */
export function getMark(table: OptInTable, group: Group, method: string): Mark {
  const isMessage = group === "client" || group === "server";
  return getOwn(table[group], method) ?? (isMessage && (table.envelope ?? false));
}

/** Returns `value` without its experimental parts, or `undefined` if the remainder is invalid. Unchanged parts are shared. */
export const removeExperimentalParts = <Value>(table: OptInTable, mark: Mark, value: Value): Value | undefined =>
  stripValue({ table, path: [] }, mark, value) as Value | undefined;

/** Returns JSON Pointers to the experimental parts of `value`. `""` is the value itself. */
export function findExperimentalPaths(table: OptInTable, mark: Mark, value: unknown): string[] {
  const removedPaths: string[] = [];
  stripValue({ table, path: [], removedPaths }, mark, value);
  return removedPaths;
}

interface StripContext {
  table: OptInTable;
  path: string[];
  removedPaths?: string[];
}

function stripValue(context: StripContext, mark: Mark, value: unknown): unknown {
  if (mark === false || value === undefined) return value;
  if (mark === true) {
    context.removedPaths?.push(context.path.map((key) => `/${key.replace(/~/g, "~0").replace(/\//g, "~1")}`).join(""));
    return undefined;
  }
  const rule = getOwn(context.table.rules, mark)!;
  switch (rule.kind) {
    case "object":
      return isRecord(value) ? stripObject(context, rule, value) : value;
    case "array":
      return Array.isArray(value) ? stripArray(context, rule, value) : value;
    case "enum":
      return stripValue(context, includesJson(rule.experimental, value), value);
    case "tagged": {
      const name = isRecord(value) && getOwn(value, rule.tag);
      return stripValue(context, typeof name === "string" && (getOwn(rule.variants, name) ?? false), value);
    }
    case "union": {
      const scores = rule.members.map(({ forms }) => getMatchScore(context.table.forms ?? {}, forms, value));
      return stripValue(context, rule.members[scores.indexOf(Math.max(0, ...scores))]?.mark ?? false, value);
    }
  }
}

function stripChild(context: StripContext, key: string, marks: readonly Mark[], value: unknown): unknown {
  context.path.push(key);
  const remaining = marks.reduce((stableValue, mark) => stripValue(context, mark, stableValue), value);
  context.path.pop();
  return remaining;
}

function getPropertyMarks({ fields, patterns = [], rest = false }: ObjectRule, key: string): Mark[] {
  const fieldMark = getOwn(fields, key);
  if (fieldMark !== undefined) return [fieldMark];
  const matching = patterns.filter(({ pattern }) => new RegExp(pattern, "u").test(key));
  return matching.length > 0 ? matching.map(({ mark }) => mark) : [rest];
}

function stripObject(context: StripContext, rule: ObjectRule, value: Record<string, unknown>): unknown {
  const entries = Object.entries(value).map(
    ([key, child]) => [key, stripChild(context, key, getPropertyMarks(rule, key), child)] as const,
  );
  const changed = entries.filter(([key, child]) => !Object.is(child, value[key]));
  if (changed.length === 0) return value;
  const removedKeys = new Set(changed.filter(([, child]) => child === undefined).map(([key]) => key));
  // `forEach` also visits the keys that are added while it runs.
  removedKeys.forEach((removedKey) => {
    for (const [key, requiredKeys] of Object.entries(rule.dependencies ?? {})) {
      if (requiredKeys.includes(removedKey) && getOwn(value, key) !== undefined) removedKeys.add(key);
    }
  });
  if (rule.required?.some((key) => removedKeys.has(key))) return undefined;
  const remaining = entries.filter(([key, child]) => child !== undefined && !removedKeys.has(key));
  return remaining.length < (rule.min ?? 0) ? undefined : Object.fromEntries(remaining);
}

function stripArray(
  context: StripContext,
  { prefix = [], items, min = 0, unique }: ArrayRule,
  value: unknown[],
): unknown {
  const strippedItems = value.map((item, index) => stripChild(context, String(index), [prefix[index] ?? items], item));
  if (strippedItems.every((item, index) => Object.is(item, value[index]))) return value;
  // The indexes of a tuple are significant, so it is truncated at a removed element.
  const removedIndex = strippedItems.slice(0, prefix.length).indexOf(undefined);
  const stableItems =
    removedIndex === -1 ? strippedItems.filter((item) => item !== undefined) : strippedItems.slice(0, removedIndex);
  const remaining = unique
    ? [...new Map(stableItems.map((item) => [toCanonicalText(item), item])).values()]
    : stableItems;
  return remaining.length < min ? undefined : remaining;
}

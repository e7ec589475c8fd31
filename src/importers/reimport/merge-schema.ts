import { isRecord, isSameJson, toCanonicalJson } from "../../json-schema/json.js";
import { isAnnotation } from "../../json-schema/schema.js";
import {
  getApplicatorKind,
  getChildRole,
  type RawMap,
  type SchemaRole,
  toLongForm,
  toShortForm,
} from "../shorthands/long-form.js";
import { matchMembers } from "./match-members.js";
import { mergeAtom, mergeMaps, type MergeNode, mergeOrder } from "./three-way.js";

/** The indexes that one member of a list has in the three versions. */
interface MemberIndexes {
  base?: number | undefined;
  ours?: number | undefined;
  theirs?: number | undefined;
}

const unionKeywords = ["variants", "enum", "oneOf", "anyOf"];
const structureKeywords = [...unionKeywords, "fields", "const", "allOf", "$ref"];

/** Whether the user's value of `keyword` takes precedence in a conflict. */
const isUserKeyword = (keyword: string) => keyword === "open" || isAnnotation(keyword);

const isUnion = (keywords: RawMap) =>
  unionKeywords.some((keyword) => keyword in keywords) || String(keywords["type"]).includes("|");

const haveSameStructure = (first: RawMap, second: RawMap) =>
  structureKeywords.every((keyword) => keyword in first === keyword in second);

function haveSameConstraints(first: RawMap, second: RawMap): boolean {
  const getConstraints = (keywords: RawMap) => Object.entries(keywords).filter(([keyword]) => !isUserKeyword(keyword));
  return isSameJson(getConstraints(first), getConstraints(second));
}

/** Merges a schema. In a conflict, it takes the constraints of the import and the annotations of the user. */
export function mergeSchema(node: MergeNode, role: SchemaRole): unknown {
  if (node.ours === undefined || node.theirs === undefined) return mergeAtom(node, "theirs");
  if (isSameJson(node.ours, node.theirs)) return node.ours;
  const ours = toLongForm(node.ours, role);
  const theirs = toLongForm(node.theirs, role);
  let base = node.base === undefined ? undefined : toLongForm(node.base, role);
  const isChangedByImport = !base || !haveSameConstraints(base, theirs);
  // The user wrote a different kind of schema, and mixing its keywords with the new ones would match neither.
  if (base && isChangedByImport && !haveSameStructure(base, ours)) base = undefined;

  const isNoLongerUnion = isChangedByImport && isUnion(ours) && !isUnion(theirs);
  const merged = mergeMaps({ ...node, base, ours, theirs }, (child, keyword) => {
    if (keyword === "open" && isNoLongerUnion) return mergeAtom({ ...child, isRecorded: false }, "theirs");
    return isUserKeyword(keyword)
      ? mergeAtom(child, "ours")
      : mergeKeyword(child, keyword, getChildRole(keyword, theirs));
  });
  const isReplaced = isSameJson(merged, theirs) && !isSameJson(merged, ours);
  const areBothMaps = isRecord(node.ours) && isRecord(node.theirs);
  return isReplaced && !areBothMaps ? node.theirs : toShortForm(merged, role, node.ours);
}

/** Merges a field, variant or union member. One that the user deleted is restored, since a peer can still send it. */
export const mergeMember = (node: MergeNode, role: SchemaRole): unknown =>
  mergeSchema(node.ours === undefined ? { ...node, base: undefined } : node, role);

function mergeKeyword(node: MergeNode, keyword: string, role: SchemaRole): unknown {
  const { base, ours, theirs } = node;
  const kind = getApplicatorKind(keyword);
  if (kind === "one") return mergeSchema(node, role);
  if (kind === "map" && isRecord(ours) && isRecord(theirs)) {
    const maps = { ...node, base: isRecord(base) ? base : undefined, ours, theirs };
    return mergeMaps(maps, (child) => mergeMember(child, role), keyword === "fields");
  }
  if ((kind === "list" || keyword === "enum") && Array.isArray(ours) && Array.isArray(theirs)) {
    const isRecorded = Array.isArray(base);
    const lists = { ...node, base: isRecorded ? base : undefined, ours, theirs, isRecorded };
    const merged = keyword === "enum" ? mergeEnumValues(lists) : mergeSchemaLists(lists, keyword === "prefixItems");
    return isSameJson(base, ours) ? theirs : merged;
  }
  return mergeAtom(node, "theirs");
}

/** `1.1` and `1.10` parse to one number, but both are members, so a repeated value gets a distinct key. */
function indexValues(values: readonly unknown[] = []): Map<string, unknown> {
  const valuesByKey = new Map<string, unknown>();
  for (const value of values) {
    const text = toCanonicalJson(value);
    valuesByKey.set(valuesByKey.has(text) ? `${text} ${valuesByKey.size}` : text, value);
  }
  return valuesByKey;
}

function mergeEnumValues(node: MergeNode<unknown[]>): unknown[] {
  const baseValues = indexValues(node.base);
  const ourValues = indexValues(node.ours);
  const theirValues = indexValues(node.theirs);
  const values = mergeOrder([...ourValues.keys()], [...theirValues.keys()]).map((key) => {
    const base = ourValues.has(key) ? baseValues.get(key) : undefined;
    return mergeAtom({ ...node, base, ours: ourValues.get(key), theirs: theirValues.get(key) }, "theirs");
  });
  return values.filter((value) => value !== undefined);
}

function mergeSchemaLists(node: MergeNode<unknown[]>, isPositional: boolean): unknown[] {
  const getItem = (list: unknown[] | undefined, index: number | undefined) =>
    index === undefined ? undefined : list?.[index];
  const members = alignMembers(node, isPositional).map((indexes) => {
    const base = getItem(node.base, indexes.base);
    const ours = getItem(node.ours, indexes.ours);
    const theirs = getItem(node.theirs, indexes.theirs);
    const path = [...node.path, String(indexes.theirs ?? indexes.ours)];
    return mergeMember({ ...node, base, ours, theirs, path }, "schema");
  });
  return members.filter((member) => member !== undefined);
}

/** Returns the indexes of each member of the merged list. Matches by way of `base` precede direct matches. */
function alignMembers({ base = [], ours, theirs }: MergeNode<unknown[]>, isPositional: boolean): MemberIndexes[] {
  const matchLists = (from: unknown[], to: unknown[]) =>
    isPositional ? from.map((_, index) => (index < to.length ? index : undefined)) : matchMembers(from, to);
  const baseToTheirs = matchLists(base, theirs);
  const oursToTheirs = matchLists(ours, theirs);
  const unclaimedIndexes = new Set(theirs.keys());
  const claimIndex = (index: number | undefined) =>
    index !== undefined && unclaimedIndexes.delete(index) ? index : undefined;

  const ourMembers: MemberIndexes[] = matchLists(ours, base).map((baseIndex, index) => ({
    base: baseIndex,
    ours: index,
  }));
  for (const member of ourMembers) if (member.base !== undefined) member.theirs = claimIndex(baseToTheirs[member.base]);
  for (const member of ourMembers)
    if (member.base === undefined) member.theirs = claimIndex(oursToTheirs[member.ours!]);
  const membersByTheirIndex = new Map(ourMembers.map((member) => [member.theirs, member]));
  const theirMembers = theirs.map((_, index) => membersByTheirIndex.get(index) ?? { theirs: index });
  return mergeOrder(ourMembers, theirMembers);
}

import type { TypeReference } from "../../ir/type-reference.js";
import type { ObjectType } from "../../ir/types.js";
import type { Json } from "../../json-schema/json.js";
import { generateMapKeys } from "../../samples/create-sample.js";
import { getOtherSide, mapSides, type VersionPair, type VersionSide, versionSides } from "../version-pair.js";
import { mergeCandidates, mapCandidates, type WitnessCandidates } from "../witnesses/candidates.js";
import { createObject } from "../witnesses/values.js";
import { compareAnnotations, compareExperimentalFlags } from "./annotations.js";
import { formatEditHash } from "./descriptions.js";
import { extendLocation, type TypeComparison } from "./type-comparison.js";

/** The type of the undeclared keys that match `pattern`, or of all remaining keys if there is no `pattern`. */
interface KeyRule {
  pattern: string | undefined;
  type: TypeReference;
}

const getKeyRules = ({ patterns, rest }: ObjectType): KeyRule[] =>
  rest ? [...patterns, { pattern: undefined, type: rest }] : patterns;

/** Compares what two object types allow beside their fields: `patternProperties` and `additionalProperties`. */
export function compareMapEntries(comparison: TypeComparison, objects: VersionPair<ObjectType>): void {
  const { types } = comparison;
  const rules = mapSides((side) => getKeyRules(objects[side]));

  const findCounterpart = (side: VersionSide, rule: KeyRule) =>
    rules[getOtherSide(side)].find(({ pattern }) => pattern === rule.pattern);

  const findRuleForKey = (side: VersionSide, key: string) =>
    rules[side].find(({ pattern = "" }) => new RegExp(pattern, "u").test(key));

  /** Whether both versions allow the keys of `rule`, so that their value types are compared as children. */
  const isAllowedInBoth = (side: VersionSide, rule: KeyRule) =>
    !rule.type.isForbidden && findCounterpart(side, rule)?.type.isForbidden === false;

  /** Creates an object that has `value` under a key which `writerRule`, and `readerRule` if it is set, applies to. */
  function createMap(writer: VersionSide, value: Json, writerRule: KeyRule, readerRule?: KeyRule): Json | undefined {
    const reader = getOtherSide(writer);
    const key = [writer, reader]
      .flatMap((side) => [...generateMapKeys(types[side].graph, objects[side])])
      .filter((candidate) => !objects.old.fields.has(candidate) && !objects.new.fields.has(candidate))
      .filter((candidate) => findRuleForKey(writer, candidate) === writerRule)
      .find((candidate) => !readerRule || findRuleForKey(reader, candidate) === readerRule);
    return key === undefined ? undefined : createObject(types[writer], key, value);
  }

  /** Whether a key that is written under `writerRule` can be read under `readerRule`, and no child comparison covers it. */
  function canOverlap(writer: VersionSide, writerRule: KeyRule, readerRule: KeyRule): boolean {
    if (readerRule.pattern === writerRule.pattern) return !isAllowedInBoth(writer, writerRule);
    if (readerRule.pattern === undefined) return !findCounterpart(writer, writerRule);
    return !findCounterpart(getOtherSide(writer), readerRule);
  }

  function findCandidates(writer: VersionSide): WitnessCandidates | undefined {
    const candidates: (WitnessCandidates | undefined)[] = [];
    for (const writerRule of rules[writer]) {
      for (const readerRule of rules[getOtherSide(writer)]) {
        if (!canOverlap(writer, writerRule, readerRule)) continue;
        const values = comparison.findRejectedValues(writer, writerRule.type, readerRule.type);
        candidates.push(mapCandidates(values, (value) => createMap(writer, value, writerRule, readerRule)));
      }
    }
    return mergeCandidates(candidates);
  }

  for (const newRule of rules.new) {
    if (!isAllowedInBoth("new", newRule)) continue;
    const rulePair = { old: findCounterpart("new", newRule)!, new: newRule };
    const keys = newRule.pattern === undefined ? ["additionalProperties"] : ["patternProperties", newRule.pattern];
    const location = extendLocation(comparison.location, ".*", ...keys);
    const valueTypes = mapSides((side) => rulePair[side].type);
    compareExperimentalFlags(comparison, valueTypes, location);
    compareAnnotations(comparison, valueTypes, location);
    comparison.compareChild(valueTypes, location, {
      wrap: (writer, value) => createMap(writer, value, rulePair[writer]),
    });
  }

  const allowsSameKeys = versionSides.every((side) =>
    rules[side].every((rule) => findCounterpart(side, rule)?.type.isForbidden === rule.type.isForbidden),
  );
  if (allowsSameKeys) return;
  const schemas = mapSides((side) =>
    rules[side].map(({ pattern = "", type }) => ({ patternProperties: { [pattern]: type.schema } })),
  );
  const text = `What it allows besides its fields changed (${formatEditHash(schemas)}).`;
  comparison.report({ code: "other-keys-changed", text, findCandidates });
}

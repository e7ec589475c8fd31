import {
  type NodePath,
  type NodeLocation,
  type UnresolvedFinding,
  createFinding,
} from "../diagnostics/unresolved-finding.js";
import { findClosestName } from "../diagnostics/format-text.js";
import type { SchemaObject } from "../json-schema/schema.js";
import { isKeyword, unsupportedKeywords } from "./keywords.js";
import { keywordValidators } from "./structure-validators.js";
import { checkStructure } from "./check-structure.js";

type SchemaNode = Readonly<Record<string, unknown>>;

/** Whether `key` is a keyword that can have `value`. */
export const isValidKeywordValue = (key: string, value: unknown): boolean =>
  keywordValidators.get(key)?.(value) ?? isKeyword(key);

/** Reports the unknown keywords and invalid values of one schema, without its subschemas. */
export function checkKeywords(node: SchemaNode, path: NodePath): UnresolvedFinding[] {
  const findings: UnresolvedFinding[] = [];
  for (const key in node) {
    const value = node[key];
    if (!isValidKeywordValue(key, value)) {
      const check = keywordValidators.get(key);
      if (!check) findings.push(createUnknownKeywordFinding(node, key, path));
      else for (const finding of checkStructure(check, value, [...path, key])) findings.push(finding);
    } else if (key === "pattern") findings.push(...checkPattern(value as string, [...path, key]));
    else if (key === "patternProperties") {
      for (const pattern in value as SchemaNode)
        findings.push(...checkPattern(pattern, { keyOf: [...path, key, pattern] }));
    }
  }
  return findings;
}

function createUnknownKeywordFinding(node: SchemaNode, key: string, path: NodePath): UnresolvedFinding {
  const location = { keyOf: [...path, key] };
  const replacement = unsupportedKeywords.get(key);
  if (replacement)
    return createFinding("unsupported-keyword", location, `The keyword ${key} is not supported.`, { fix: replacement });
  const unused = [...keywordValidators.keys()].filter((keyword) => !Object.hasOwn(node, keyword));
  const fix = "If it is a field, put it under fields. Keywords of your own begin with x-.";
  return createFinding("unknown-key", location, `"${key}" is not a schema keyword.`, {
    fix,
    nearest: findClosestName(key, unused),
  });
}

function checkPattern(pattern: string, location: NodeLocation): UnresolvedFinding[] {
  const error = getPatternError(pattern);
  const fix = "Write it as JavaScript reads it with the u flag.";
  return error === undefined ? [] : [createFinding("invalid-value", location, `${error}.`, { fix })];
}

/** Returns JavaScript's syntax error for `pattern`, if it has one. */
export function getPatternError(pattern: string): string | undefined {
  try {
    RegExp(pattern, "u");
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

/** Reports `tag` or `open` on a schema that is not a union, where they would have no effect. */
export function checkUnionKeywords(schema: SchemaObject, path: NodePath): UnresolvedFinding[] {
  if (schema.oneOf || schema.anyOf) return [];
  if (schema.tag !== undefined) {
    const fix = "Add variants, or remove tag.";
    return [createFinding("missing-key", { keyOf: [...path, "variants"] }, 'A tag has no "variants".', { fix })];
  }
  if (!schema.open || schema.enum) return [];
  const fix = "Put it beside the enum, variants, oneOf or anyOf.";
  return [
    createFinding("invalid-value", { keyOf: [...path, "open"] }, "Only an enum or a union can be open.", { fix }),
  ];
}

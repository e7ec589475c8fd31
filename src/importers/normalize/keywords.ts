import { checkKeywords } from "../../compiler/check-keywords.js";
import { isKeyword } from "../../compiler/keywords.js";
import { createFinding, type NodePath, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { formatList } from "../../diagnostics/format-text.js";
import { isRecord, mapValues } from "../../json-schema/json.js";
import { isAnnotation, type SchemaObject, typeKeywords } from "../../json-schema/schema.js";
import { upgradeKeywords } from "./drafts.js";
import { normalizePattern, translatePattern } from "./patterns.js";

/** The reference keywords whose target can depend on the evaluation path. */
export const dynamicKeywords = ["$dynamicRef", "$recursiveRef"];

/** Keywords that only identify or locate schemas, and are dropped after references are resolved. */
const coreKeywords = new Set([
  "$schema",
  "$vocabulary",
  "$id",
  "id",
  "definitions",
  "$defs",
  "$anchor",
  "$dynamicAnchor",
  "$recursiveAnchor",
  ...dynamicKeywords,
]);

/** Keywords that JSON Schema ignores but a definition acts on. */
const definitionKeywords = new Set([
  "fields",
  "tag",
  "variants",
  "open",
  "experimental",
  "secret",
  "bigint",
  "lenient",
]);

/** The fix for each boolean keyword of other dialects that has no effect in JSON Schema. */
const fixesByForeignFlag = new Map([
  ["nullable", "If null is allowed, add | null to the type in the definition."],
  ["required", "If the field is required, remove the ? from its name in the definition."],
]);

/**
 * Converts the keywords of `schema` itself to those of a definition. An invalid keyword is dropped and added to
 * `findings`, and an unknown one gets the prefix `x-`. Subschemas are unchanged.
 */
export function normalizeKeywords(
  schema: Record<string, unknown>,
  path: NodePath,
  findings: UnresolvedFinding[],
): { normalized: SchemaObject; originalNames: ReadonlyMap<string, string> } {
  const { keywords, originalNames } = upgradeKeywords(schema);
  const normalized: SchemaObject = {};
  for (const keyword in keywords) {
    const value = keywords[keyword];
    if (coreKeywords.has(keyword) || (keyword === "title" && isGeneratedTitle(value))) continue;
    if (keyword === "type" && !isValidTypeValue(value)) {
      const message = `"type" must be ${formatList(typeKeywords)}, or a list of those.`;
      findings.push(createFinding("invalid-value", [...path, keyword], message));
    } else if (typeof value === "boolean" && fixesByForeignFlag.has(keyword)) {
      normalized[`x-${keyword}`] = value;
      const message = `"${keyword}: true" has no effect in JSON Schema, so it is not checked.`;
      const options = { fix: fixesByForeignFlag.get(keyword)!, severity: "warning" } as const;
      if (value) findings.push(createFinding("import-guess", { keyOf: [...path, keyword] }, message, options));
    } else {
      const isStandard = isKeyword(keyword) && !definitionKeywords.has(keyword);
      normalized[isStandard ? keyword : `x-${keyword}`] = normalizeValue(keyword, value);
    }
  }
  for (const finding of checkKeywords(normalized, path)) {
    const [segment, key] = finding.location.path.slice(path.length);
    const keyword = String(segment);
    // A malformed annotation does not affect validation, so it does not fail the import.
    if (isAnnotation(keyword) || keyword === "format") normalized[`x-${keyword}`] ??= normalized[keyword];
    else if (keyword === "pattern") findings.push(addTranslationReason(finding, normalized.pattern));
    else if (keyword === "patternProperties") findings.push(addTranslationReason(finding, key));
    else findings.push(finding);
    delete normalized[keyword];
  }
  return { normalized, originalNames };
}

/** Replaces `finding` with one that says why `pattern` cannot be translated, if that is its cause. */
function addTranslationReason(finding: UnresolvedFinding, pattern: unknown): UnresolvedFinding {
  const translation = typeof pattern === "string" && translatePattern(pattern);
  if (!translation || !("reason" in translation)) return finding;
  const message = `The pattern ${JSON.stringify(pattern)} cannot be translated to JavaScript: ${translation.reason}.`;
  const fix = "Rewrite it in JavaScript's syntax for the u flag.";
  return createFinding("invalid-value", finding.location, message, { fix });
}

/** Returns an equivalent `value` that a definition accepts: lists without duplicates, and patterns for the `u` flag. */
function normalizeValue(keyword: string, value: unknown): unknown {
  if (keyword === "required") return removeDuplicates(value);
  if (keyword === "dependentRequired" && isRecord(value)) return mapValues(value, removeDuplicates);
  if (keyword === "pattern" && typeof value === "string") return normalizePattern(value);
  if (keyword !== "patternProperties" || !isRecord(value)) return value;
  const schemas = new Map<string, unknown>();
  for (const [source, schema] of Object.entries(value)) {
    const pattern = normalizePattern(source);
    schemas.set(schemas.has(pattern) ? `(?:${pattern})` : pattern, schema);
  }
  return Object.fromEntries(schemas);
}

const removeDuplicates = (names: unknown) => (Array.isArray(names) ? [...new Set(names)] : names);

const isTypeKeyword = (value: unknown) => (typeKeywords as unknown[]).includes(value);
const isValidTypeValue = (value: unknown) =>
  Array.isArray(value) ? value.length > 0 && value.every(isTypeKeyword) : isTypeKeyword(value);

/** A title without spaces is an identifier that a schema generator copied from source code. */
const isGeneratedTitle = (title: unknown) => typeof title === "string" && !/\s/.test(title);

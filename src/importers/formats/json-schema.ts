import { kebabCase, pascalCase } from "change-case";
import { isKeyword } from "../../compiler/keywords.js";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { isRecord } from "../../json-schema/json.js";
import { isAnnotation, typeKeywords } from "../../json-schema/schema.js";
import type { ForeignType, ImportFormat } from "../imported-protocol.js";
import { parseDraft } from "../normalize/drafts.js";

type Keywords = Record<string, unknown>;

/** The keywords that hold named schemas. In a name conflict, the earlier keyword takes precedence. */
const definitionKeywords = ["$defs", "definitions"];

/** The standard drafts, and the dialects that only add annotations to one. */
const supportedDialectPattern =
  /json-schema\.org\/|spec\.openapis\.org\/oas\/3\.[1-9]\/dialect\/|meta\.json-schema\.tools/;

/** Keywords of a definition that are no evidence of a JSON Schema. */
const ambiguousKeywords = new Set(["fields", "tag", "variants", "open", "format"]);

/** JSON Schema from draft-04 to 2020-12. It has types and no messages. */
export const jsonSchemaFormat: ImportFormat = {
  title: "a JSON Schema",
  read(root) {
    const types = getDefinitions(root);
    const hasRootConstraints = Object.entries(root).some(([keyword, value]) => isConstraint(keyword, value));
    const namesDraft = String(root["$schema"]).includes("json-schema.org/");
    if (!hasRootConstraints && types.length === 0 && !namesDraft) return undefined;
    const title = getSchemaTitle(root);
    if (hasRootConstraints || types.length === 0) {
      types.push({
        name: getRootName(title),
        schema: root,
        path: [],
        qualifier: "Root",
        rank: definitionKeywords.length,
      });
    }
    const name = kebabCase(title ?? "") || "schema";
    return { name, jsonrpc: true, envelopes: [], types, messages: [], findings: checkDialect(root["$schema"]) };
  },
};

/** Returns the named schemas of the document `root`. */
export const getDefinitions = (root: Keywords): ForeignType[] =>
  definitionKeywords.flatMap((keyword, rank) =>
    Object.entries(isRecord(root[keyword]) ? root[keyword] : {})
      .filter(([name, schema]) => name !== "$comment" || typeof schema !== "string")
      .map(([name, schema]) => ({ name, schema, path: [keyword, name], qualifier: "Other", rank })),
  );

/** Reports a custom meta-schema, since it can change the meaning of any keyword. */
function checkDialect(uri: unknown): UnresolvedFinding[] {
  if (typeof uri !== "string" || (supportedDialectPattern.test(uri) && (parseDraft(uri) ?? 4) >= 4)) return [];
  const message = `This "$schema" is not supported: ${uri} is not a draft from 04 to 2020-12.`;
  const fix = 'If its keywords have the same meaning as in one of those drafts, set "$schema" to that draft.';
  return [createFinding("unsupported-keyword", ["$schema"], message, { fix })];
}

/** A package.json also has `type` and `dependencies`, so those keywords count only with a schema's kind of `value`. */
function isConstraint(keyword: string, value: unknown): boolean {
  if (keyword === "type") return [value].flat().some((type) => (typeKeywords as unknown[]).includes(type));
  if (keyword === "dependencies")
    return isRecord(value) && Object.values(value).some((item) => typeof item !== "string");
  if (keyword === "$dynamicRef" || keyword === "$recursiveRef") return true;
  return isKeyword(keyword) && !isAnnotation(keyword) && !ambiguousKeywords.has(keyword);
}

/** Returns the `title` of a schema, or the stem of its `$id`. The file name is not used, as it can differ by version. */
export function getSchemaTitle({ title, $id, id }: Keywords): string | undefined {
  if (typeof title === "string") return title;
  const uri = $id ?? id;
  return typeof uri === "string" ? getFileStem(uri) : undefined;
}

/** Returns the last segment of a path or URI, without its schema extension. */
export function getFileStem(pathOrUri: string): string {
  const segments = pathOrUri.replace(/[#?].*/, "").split(/[/:\\]/);
  const fileName = segments.findLast(Boolean) ?? "";
  return fileName.replace(/([.-]schema)?\.(json|ya?ml)$/i, "");
}

/** Returns the type name for a root schema that has `title`. */
export const getRootName = (title = ""): string => (/^[A-Z]\w*$/.test(title) ? title : pascalCase(title) || "Root");

import { unescape } from "node:querystring";
import { pathToFileURL } from "node:url";
import type { NodePath, UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import { getOwn, isRecord, parsePointer } from "../../json-schema/json.js";
import { applicators } from "../../json-schema/schema.js";
import type { SourceDocument } from "../../source/document.js";
import { isRefExclusive, parseDraft } from "../normalize/drafts.js";

/** What a schema inherits from the schemas that contain it. */
export interface Scope {
  /** The URI that its references are resolved against. */
  baseUri: string;
  /** The path of the schema that has this URI. */
  resourcePath: NodePath;
  draft: number | undefined;
}

/** The URIs, dynamic anchors and references in a file. */
interface SchemaIndex {
  /** The URI of an anchor ends in `#name`. */
  pathsByUri: Map<string, NodePath>;
  dynamicAnchors: { name: string; path: NodePath }[];
  references: { reference: string; scope: Scope }[];
}

const dataKeywords = new Set(["const", "enum", "default", "examples", "example"]);
const schemaMapKeywords = new Set([
  "properties",
  "patternProperties",
  "definitions",
  "$defs",
  "dependencies",
  "dependentSchemas",
]);

/** The name that the `$recursiveAnchor` of 2019-09 has among the dynamic anchors. */
export const recursiveAnchorName = "";

/** A parsed document of foreign schemas, with the scopes and URIs that `$id` and anchors define in it. */
export class SchemaFile {
  findings: UnresolvedFinding[] = [];
  readonly rootScope: Scope;
  #index: SchemaIndex | undefined;

  constructor(
    readonly document: SourceDocument,
    readonly root: unknown,
  ) {
    const fileScope = { baseUri: pathToFileURL(document.file).href, resourcePath: [], draft: undefined };
    this.rootScope = enterScope(fileScope, root, []);
  }

  getNode(path: NodePath): unknown {
    return path.reduce(getChild, this.root);
  }

  getScope(path: NodePath): Scope {
    let scope = this.rootScope;
    let node = this.root;
    for (const [index, segment] of path.entries()) {
      node = getChild(node, segment);
      if (isRecord(node) && hasId(node)) scope = enterScope(scope, node, path.slice(0, index + 1));
    }
    return scope;
  }

  /** Built on first use, because the references in most files are pointers, which need no index. */
  get index(): SchemaIndex {
    return (this.#index ??= buildIndex(this.root, this.rootScope));
  }
}

/** Whether `schema` has an `$id` or `id`, and so can start a new scope. */
export const hasId = (schema: Record<string, unknown>): boolean => Boolean(schema["$id"] ?? schema["id"]);

const getChild = (parent: unknown, key: string | number): unknown =>
  typeof parent === "object" && parent !== null ? getOwn(parent as Record<string, unknown>, String(key)) : undefined;

/** Draft-04 has `id` in place of `$id`. Later drafts ignore `id`. */
function getId(schema: Record<string, unknown>, draft = 4): string {
  const id = schema["$id"] ?? (draft === 4 ? schema["id"] : undefined);
  return typeof id === "string" ? id : "";
}

function enterScope(parentScope: Scope, schema: unknown, path: NodePath): Scope {
  if (!isRecord(schema)) return parentScope;
  const draft = parseDraft(schema["$schema"]) ?? parentScope.draft;
  const isIdIgnored = path.length > 0 && "$ref" in schema && isRefExclusive(draft);
  const baseUri = isIdIgnored ? undefined : resolveUri(getId(schema, draft), parentScope.baseUri);
  if (baseUri !== undefined && baseUri !== parentScope.baseUri) return { baseUri, resourcePath: path, draft };
  return path.length === 0 ? { ...parentScope, draft } : parentScope;
}

function buildIndex(root: unknown, rootScope: Scope): SchemaIndex {
  const index: SchemaIndex = { pathsByUri: new Map([[rootScope.baseUri, []]]), dynamicAnchors: [], references: [] };
  // The value of an unknown keyword might not be a schema. It is queued, so that a real schema gets a URI first.
  const queue = [{ node: root, path: [] as NodePath, scope: rootScope }];

  function visitNode(node: unknown, path: NodePath, parentScope: Scope): void {
    if (Array.isArray(node)) node.forEach((item, itemIndex) => visitNode(item, [...path, itemIndex], parentScope));
    if (!isRecord(node)) return;
    const scope = path.length === 0 ? parentScope : enterScope(parentScope, node, path);
    if (scope !== parentScope) index.pathsByUri.getOrInsert(scope.baseUri, path);
    indexKeywords(index, node, path, scope);
    for (const [keyword, value] of Object.entries(node)) {
      if (schemaMapKeywords.has(keyword) && isRecord(value)) {
        for (const [key, child] of Object.entries(value)) visitNode(child, [...path, keyword, key], scope);
      } else if (applicators.has(keyword)) {
        visitNode(value, [...path, keyword], scope);
      } else if (typeof value === "object" && !dataKeywords.has(keyword)) {
        queue.push({ node: value, path: [...path, keyword], scope });
      }
    }
  }
  for (const { node, path, scope } of queue) visitNode(node, path, scope);
  return index;
}

/** Adds the anchors and references of `schema` itself to `index`. */
function indexKeywords(index: SchemaIndex, schema: Record<string, unknown>, path: NodePath, scope: Scope): void {
  const { $anchor, $dynamicAnchor, $recursiveAnchor, $ref, $dynamicRef } = schema;
  for (const name of [$anchor, $dynamicAnchor, getFragment(getId(schema, scope.draft))]) {
    if (typeof name === "string" && name !== "") index.pathsByUri.getOrInsert(`${scope.baseUri}#${name}`, path);
  }
  if (typeof $dynamicAnchor === "string") index.dynamicAnchors.push({ name: $dynamicAnchor, path });
  if ($recursiveAnchor === true && scope.resourcePath.length === path.length) {
    index.dynamicAnchors.push({ name: recursiveAnchorName, path });
  }
  for (const reference of [$ref, $dynamicRef]) {
    if (typeof reference === "string") index.references.push({ reference, scope });
  }
}

/** Resolves `reference` against `baseUri`, and returns it without its fragment. */
export function resolveUri(reference: string, baseUri: string): string | undefined {
  const uri = reference.replace(/#.*/s, "");
  return uri === "" ? baseUri : URL.parse(uri, baseUri)?.href;
}

/** Returns the decoded text after the `#` of `reference`. */
export const getFragment = (reference: string): string => unescape(/#(.*)/s.exec(reference)?.[1] ?? "");

/** Returns the path that `reference` points to, if it consists only of a JSON Pointer fragment. */
export function parsePointerReference(reference: string): string[] | undefined {
  return /^#(\/|$)/.test(reference) ? parsePointer(unescape(reference)) : undefined;
}

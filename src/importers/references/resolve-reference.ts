import type { NodePath } from "../../diagnostics/unresolved-finding.js";
import { formatPointer, isRecord, parsePointer } from "../../json-schema/json.js";
import { getFragment, recursiveAnchorName, type SchemaFile, type Scope } from "./schema-file.js";
import type { SchemaLoader } from "./schema-loader.js";

/** The location of a schema. */
export interface ReferenceTarget {
  file: SchemaFile;
  path: NodePath;
}

/** Returns the target of `reference` in `from`, or the reason why it has none, as `createDanglingFinding` takes it. */
export function resolveReference(
  reference: string,
  from: SchemaFile,
  scope: Scope,
  loader: SchemaLoader,
): ReferenceTarget | string {
  const isLocal = reference === "" || reference.startsWith("#");
  const resource = isLocal ? { file: from, uri: scope.baseUri } : loader.findResource(reference, from, scope);
  if (!resource) {
    const isUrl = /^(https?:)?\/\//i.test(reference);
    return isUrl ? "is a URL, and a $ref is never fetched" : "is a $ref that matches no local file and no $id";
  }
  const { file, uri } = resource;
  const fragment = getFragment(reference);
  const isPointer = fragment === "" || fragment.startsWith("/");
  const path = isPointer
    ? [...(isLocal ? scope.resourcePath : file.index.pathsByUri.get(uri)!), ...parsePointer(fragment)]
    : file.index.pathsByUri.get(`${uri}#${fragment}`);
  const schema = path && file.getNode(path);
  if (path && (isRecord(schema) || typeof schema === "boolean")) return { file, path };
  return `refers to nothing in ${file === from ? "this file" : file.document.file}`;
}

/**
 * Returns the target of a `$dynamicRef` or `$recursiveRef`, where `staticTarget` is that of an equal `$ref`. Returns
 * `undefined` if it depends on the evaluation path, since a type has only one meaning.
 */
export function resolveDynamicReference(
  reference: string,
  staticTarget: ReferenceTarget,
  loader: SchemaLoader,
): ReferenceTarget | undefined {
  const anchorName = reference === "#" ? recursiveAnchorName : getFragment(reference);
  const getAnchors = (file: SchemaFile): ReferenceTarget[] =>
    file.index.dynamicAnchors.filter(({ name }) => name === anchorName).map(({ path }) => ({ file, path }));
  const staticPointer = formatPointer(staticTarget.path);
  const isDynamic = getAnchors(staticTarget.file).some(({ path }) => formatPointer(path) === staticPointer);
  if (!isDynamic) return staticTarget;

  const anchors = loader.loadAllFiles().flatMap(getAnchors);
  if (anchors.length === 1) return staticTarget;
  if (loader.inputFiles.length > 1) return undefined;
  // Every evaluation path starts at the root of the only input file, and the outermost anchor takes precedence.
  return anchors.find(({ file, path }) => file === loader.inputFiles[0] && file.getScope(path) === file.rootScope);
}

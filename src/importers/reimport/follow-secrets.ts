import { type UnresolvedFinding, createFinding } from "../../diagnostics/unresolved-finding.js";
import { getOwn } from "../../json-schema/json.js";
import { messageGroupKeys } from "../../ir/program.js";
import {
  type RawMap,
  toRawMap,
  getApplicatorKind,
  toLongForm,
  type SchemaRole,
  getChildRole,
  getFieldName,
  toShortForm,
} from "../shorthands/long-form.js";
import { bodyKeys } from "../shorthands/reachability.js";
import { type Change, formatPath } from "./changes.js";
import { getDescendants, SchemaGraph, type SchemaNode } from "./schema-graph.js";
import { findSecrets, type LostSecret, SecretMatcher } from "./secret-matcher.js";

/** The versions of a definition that a re-import handles. */
export interface DefinitionVersions {
  /** What the last import wrote, if that is known. */
  base: RawMap | undefined;
  ours: RawMap;
  theirs: RawMap;
  merged: RawMap;
}

/**
 * Marks, in `merged`, each value that was secret in `ours` and is now declared elsewhere. Appends to `changes`, and
 * returns a `secret-exposed` finding for each secret that may still be reached under a name that cannot be determined.
 */
export function followSecrets(
  versions: DefinitionVersions,
  changes: Change[],
): { definition: RawMap; findings: UnresolvedFinding[] } {
  if (!JSON.stringify(versions.ours).includes('"secret":true')) return { definition: versions.merged, findings: [] };
  const matchers = matchSecrets(versions);
  const followed = new Set(matchers.flatMap((matcher) => [...matcher.followed]));
  // A value may have moved to another message. If the import adds nothing at all, it is no longer reached.
  const hasAdditions = changes.some(isNewDeclaration);
  const exposed = matchers.flatMap((matcher) =>
    matcher.lost.filter(({ secret }) => matcher.hasAdditions || (hasAdditions && !followed.has(secret))),
  );
  const findings = new Map(
    exposed.map((lost) => [`${lost.secret.id} ${lost.removedPath}`, createExposureFinding(lost)]),
  );

  let definition = versions.merged;
  const unmarked = new Map(matchers.flatMap((matcher) => [...matcher.unmarked].map(({ id, path }) => [id, path])));
  for (const path of unmarked.values()) {
    definition = markEntry(definition, path, path[0] === "types" || path[0] === "wire" ? 2 : 3, getRootRole(path));
    changes.push({ kind: "added", path: [...path.map(getFieldName), "secret"], newValue: true });
  }
  return { definition, findings: [...findings.values()] };
}

const getRootRole = ([section]: readonly string[]): SchemaRole => (section === "types" ? "schema" : "body");

const isNewDeclaration = ({ kind, path }: Change) =>
  kind === "added" && (path.length === 2 || ["fields", "properties", "variants"].includes(path.at(-2)!));

function matchSecrets({ base, ours, theirs, merged }: DefinitionVersions): SecretMatcher[] {
  const [oldGraph, newGraph] = [new SchemaGraph(ours), new SchemaGraph(merged)];
  const getNames = (definition: RawMap, section: string) => Object.keys(toRawMap(definition[section]));
  const hasEntry = (definition: RawMap | undefined, section: string, name: string) =>
    getOwn(toRawMap(definition?.[section]), name) !== undefined;
  const isRemoved = (section: string, name: string) =>
    hasEntry(base, section, name) && !hasEntry(theirs, section, name);
  const getAddedNames = (section: string) => getNames(merged, section).filter((name) => !hasEntry(ours, section, name));

  const matchers: SecretMatcher[] = [];
  const oldRoots: SchemaNode[] = [];
  function addMatcher(oldRoot: SchemaNode, run: (matcher: SecretMatcher) => SecretMatcher): void {
    oldRoots.push(oldRoot);
    if (findSecrets(oldRoot).length > 0) matchers.push(run(new SecretMatcher()));
  }

  const envelope = oldGraph.getBody(["wire", "envelope"]);
  addMatcher(envelope, (matcher) => matcher.matchRoots(envelope, newGraph.getBody(envelope.path)));
  for (const group of messageGroupKeys) {
    const addedBodies = getAddedNames(group).flatMap((name) => getBodyPaths(merged, group, name));
    const addedRoots = addedBodies.map((path) => newGraph.getBody(path));
    for (const name of getNames(ours, group)) {
      const newPaths = getBodyPaths(merged, group, name);
      for (const path of getBodyPaths(ours, group, name)) {
        const oldRoot = oldGraph.getBody(path);
        const newPath = newPaths.find((other) => (other[2] === "result") === (path[2] === "result")) ?? path;
        addMatcher(oldRoot, (matcher) =>
          isRemoved(group, name)
            ? matcher.matchRemovedRoot(oldRoot, [group, name], addedRoots)
            : matcher.matchRoots(oldRoot, newGraph.getBody(newPath)),
        );
      }
    }
  }

  // Types that no message reaches are compared by name, since a schema may consist of types alone.
  const hasMessages = messageGroupKeys.some((group) => getNames(theirs, group).length > 0);
  const reached = getDescendants(oldRoots);
  const unreachedNames = getNames(ours, "types").filter((name) => !reached.has(oldGraph.getType(name)));
  for (const name of unreachedNames.filter((name) => !isRemoved("types", name))) {
    addMatcher(oldGraph.getType(name), (matcher) => matcher.matchRoots(oldGraph.getType(name), newGraph.getType(name)));
  }
  const compared = getDescendants(oldRoots);
  const addedTypes = getAddedNames("types").map((name) => newGraph.getType(name));
  for (const oldRoot of hasMessages ? [] : unreachedNames.map((name) => oldGraph.getType(name))) {
    if (!compared.has(oldRoot))
      addMatcher(oldRoot, (matcher) => matcher.matchRemovedRoot(oldRoot, oldRoot.path, addedTypes));
  }
  return matchers;
}

function getBodyPaths(definition: RawMap, group: string, name: string): string[][] {
  const message = toRawMap(getOwn(toRawMap(definition[group]), name));
  return bodyKeys.filter((key) => key in message).map((key) => [group, name, key]);
}

function createExposureFinding({ secret, removedPath }: LostSecret): UnresolvedFinding {
  const [secretName, removedName] = [formatPath(secret.path), formatPath(removedPath)];
  const subject = secretName === removedName ? "which is secret" : `which contains the secret ${secretName}`;
  const message = `The schema no longer has ${removedName}, ${subject}. The value may now be reached in an unmarked field.`;
  const fix = `Delete ${removedName} and import again. If another field now holds the value, give it secret: true.`;
  return createFinding("secret-exposed", { keyOf: removedPath }, message, { fix });
}

/** Returns a copy of `entries` with the mark at `path`, whose first `depth` keys lead to a type or a body. */
function markEntry(entries: RawMap, [key = "", ...path]: readonly string[], depth: number, role: SchemaRole): RawMap {
  const value = entries[key];
  return {
    ...entries,
    [key]: depth > 1 ? markEntry(toRawMap(value), path, depth - 1, role) : markSchema(value ?? {}, role, path),
  };
}

function markSchema(raw: unknown, role: SchemaRole, [keyword, ...path]: readonly string[]): unknown {
  const keywords = toLongForm(raw, role);
  if (keyword === undefined) return toShortForm({ ...keywords, secret: true }, role, raw);
  const innerRole = getChildRole(keyword, keywords);
  const value = keywords[keyword];
  const [key = "", ...innerPath] = path;
  let marked: unknown;
  if (getApplicatorKind(keyword) === "one") marked = markSchema(value, innerRole, path);
  else if (Array.isArray(value)) marked = value.with(Number(key), markSchema(value[Number(key)], innerRole, innerPath));
  else marked = { ...toRawMap(value), [key]: markSchema(toRawMap(value)[key], innerRole, innerPath) };
  return toShortForm({ ...keywords, [keyword]: marked }, role, raw);
}

import type { Code } from "../diagnostics/codes.js";
import {
  type NodeLocation,
  type NodePath,
  toSourceLocation,
  type UnresolvedFinding,
} from "../diagnostics/unresolved-finding.js";
import {
  getPartTypes,
  getProjectionTargets,
  type Message,
  type MessageGroup,
  messageGroupKeys,
  type Program,
} from "../ir/program.js";
import type { TypeReference } from "../ir/type-reference.js";

/** Returns the path of the node that `location` is in. */
export const getNodePath = (location: NodeLocation): NodePath => toSourceLocation(location).path;

const isMessageGroup = (key: unknown): key is MessageGroup => messageGroupKeys.includes(key as MessageGroup);

/** Returns the path of the setting that contains `path`: one key of a message, or one entry of any other section. */
export const getSettingPath = (path: NodePath): NodePath => path.slice(0, isMessageGroup(path[0]) ? 3 : 2);

/** For each finding about an unknown name, the sections that declare such names. */
const declaringSections: Partial<Record<Code, readonly string[]>> = {
  "unknown-type": ["types"],
  "unknown-scope": ["scopes"],
  "unknown-tag": ["tags"],
  "unknown-catalog": ["catalogs"],
  "unknown-message": messageGroupKeys,
};

const isMissingKeyCode = (code: Code): boolean =>
  code === "missing-key" || /^(persistence|projection|scope|wait)-missing$/.test(code);

/** These findings are derived from types, so they are unreliable when part of a schema is invalid. */
const dependsOnTypes = (code: Code): boolean =>
  /^(projection-.*|scope-key-missing|unknown-field|example-invalid|wait-invalid|catalog-changed)$/.test(code) &&
  !isMissingKeyCode(code);

const toKey = (path: NodePath): string => JSON.stringify(path.map(String));

/** Returns the paths whose values were left out. A misspelled key also invalidates the key that was intended. */
function getInvalidPaths(findings: readonly UnresolvedFinding[]): NodePath[] {
  return findings.flatMap(({ code, location: { path }, options }) => {
    if (isMissingKeyCode(code)) return [];
    return code === "unknown-key" && options.nearest ? [path, path.with(-1, options.nearest)] : [path];
  });
}

/** Returns both lists of findings, without those that are only a consequence of one of the `parseFindings`. */
export function suppressCascades(
  program: Program,
  parseFindings: readonly UnresolvedFinding[],
  ruleFindings: readonly UnresolvedFinding[],
): UnresolvedFinding[] {
  if (parseFindings.length === 0) return [...ruleFindings];
  const invalidPaths = getInvalidPaths(parseFindings);
  const invalidKeys = new Set(invalidPaths.map(toKey));
  const ancestorKeys = new Set(invalidPaths.flatMap((path) => path.map((_, index) => toKey(path.slice(0, index + 1)))));
  const invalidSettings = new Set(parseFindings.map(({ location }) => toKey(getSettingPath(location.path))));
  const isInvalid = (...path: NodePath) => invalidKeys.has(toKey(path));
  const containsInvalid = (...path: NodePath) => ancestorKeys.has(toKey(path));
  const reachesInvalidType = (references: TypeReference[]) =>
    [...program.graph.getReachableNames(references)].some((name) => containsInvalid("types", name));

  const hasInvalidSchema = (message: Message): boolean =>
    isInvalid(...message.source.path) ||
    ["payload", "params", "params?", "result"].some((key) => containsInvalid(...message.source.path, key)) ||
    reachesInvalidType(getPartTypes(message));

  function usesInvalidSchema([section, name, key]: NodePath): boolean {
    if (section === "promises" || section === "metrics") {
      return [...messageGroupKeys, "types", "wire"].some((other) => containsInvalid(other));
    }
    const message = isMessageGroup(section) ? program.messages[section].get(String(name)) : undefined;
    if (!message || key === "withdrawnBy" || key === "cancelledBy") return true;
    if (message.kind !== "event") return hasInvalidSchema(message) || containsInvalid("wire", "envelope");
    if (containsInvalid("context") || reachesInvalidType([program.contextType])) return true;
    return [message, ...getProjectionTargets(program, message)].some(hasInvalidSchema);
  }

  return [...parseFindings, ...ruleFindings].filter(({ code, location: { path, word } }) => {
    if (declaringSections[code]?.some((section) => isInvalid(section))) return false;
    if (code === "unknown-promise" && word !== undefined) return !invalidSettings.has(toKey(["promises", word]));
    if (isMissingKeyCode(code)) return !containsInvalid(...path) && !isInvalid(...path.slice(0, -1));
    return !dependsOnTypes(code) || !usesInvalidSchema(path);
  });
}

import type { NodePath, UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import { isRecord } from "../json-schema/json.js";
import { getNodePath, getSettingPath } from "./cascades.js";
import { validateStructure } from "./structure-validators.js";
import { checkStructure } from "./check-structure.js";
import type { DefinitionNode } from "./syntax.js";

/**
 * Checks all of a definition but its schemas. Each invalid setting is cleared, so that the rest can still be compiled.
 */
export function parseStructure(value: unknown): { definition: DefinitionNode; findings: UnresolvedFinding[] } {
  const findings = checkStructure(validateStructure, value ?? {}, []);
  if (!isRecord(value)) return { definition: {}, findings };
  const definition = findings.length === 0 ? value : structuredClone(value);
  for (const { location } of findings) clearSetting(definition, getSettingPath(getNodePath(location)));
  return { definition, findings };
}

function clearSetting(node: Record<string, unknown>, [first, ...rest]: NodePath): void {
  const child = node[first!];
  if (rest.length > 0 && isRecord(child)) clearSetting(child, rest);
  else if (Object.hasOwn(node, first!)) node[first!] = undefined;
}

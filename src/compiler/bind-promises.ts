import { getChildLocation, getKeyLocation, type SourceLocation } from "../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import { formatList } from "../diagnostics/format-text.js";
import type { Program } from "../ir/program.js";
import type { Metric, ProtocolPromise, Selector, Witness } from "../ir/promises.js";
import type { SourceMap } from "../ir/source-map.js";
import type { DefinitionNode, PromiseNode, SelectorNode, SelectorsNode } from "./syntax.js";

const witnessKinds = ["lifecycle", "reconcile", "never", "eventually", "test"] as const;

/** Binds `promises`, `metrics` and `history`. An invalid entry is left out. */
export function bindPromises(
  definition: DefinitionNode,
  sourceMap: SourceMap,
  findings: UnresolvedFinding[],
): Pick<Program, "promises" | "metrics" | "history"> {
  const promises = new Map<string, ProtocolPromise>();
  for (const [name, node] of Object.entries(definition.promises ?? {})) {
    const source = sourceMap.getLocation(["promises", name]);
    const witness = node && bindWitness(node, source, findings);
    if (witness) promises.set(name, { name, source, says: node.says, witness });
  }
  const metrics = new Map<string, Metric>();
  for (const [name, node] of Object.entries(definition.metrics ?? {})) {
    if (!node) continue;
    const bindRole = (role: "from" | "to") =>
      bindSelectors(node[role], sourceMap.getLocation(["metrics", name, role]), findings);
    metrics.set(name, { name, from: bindRole("from"), to: bindRole("to") });
  }
  const node = definition.history;
  const history = node ? { where: bindConditions(node.where), event: node.event?.split(".") ?? [] } : undefined;
  return { promises, metrics, history };
}

function bindWitness(node: PromiseNode, source: SourceLocation, findings: UnresolvedFinding[]): Witness | undefined {
  const name = source.path.at(-1);
  const [kind, ...otherKinds] = Object.keys(node).filter((key) => key !== "says") as (typeof witnessKinds)[number][];
  if (kind === undefined) {
    const message = `"${name}" has no witness, so no check would fail if it were broken.`;
    findings.push(
      createFinding("witness-missing", getKeyLocation(source), message, { fix: `Add ${formatList(witnessKinds)}.` }),
    );
    return undefined;
  }
  for (const otherKind of otherKinds) {
    const message = `"${name}" has two witnesses: ${kind} and ${otherKind}.`;
    const fix = "Keep one, or give each a promise of its own.";
    findings.push(createFinding("unknown-key", getKeyLocation(source, otherKind), message, { fix }));
  }
  if (kind === "test") return { kind, ...node.test! };

  const roles = node[kind] as Record<string, SelectorsNode | undefined>;
  const bindRole = (role: string) => bindSelectors(roles[role] ?? [], getChildLocation(source, kind, role), findings);
  switch (kind) {
    case "reconcile":
      return { kind, delta: bindRole("delta"), final: bindRole("final") };
    case "lifecycle":
      return {
        kind,
        open: bindRole("open"),
        during: bindRole("during"),
        close: bindRole("close"),
        within: node[kind]!.within,
      };
    case "never":
      return { kind, after: bindRole("after"), next: bindRole("then") };
    case "eventually":
      return { kind, after: bindRole("after"), next: bindRole("then"), withinMs: node[kind]!.withinMs };
  }
}

function bindSelectors(nodes: SelectorsNode, source: SourceLocation, findings: UnresolvedFinding[]): Selector[] {
  if (!Array.isArray(nodes)) return [bindSelector(nodes, source, findings)];
  return nodes.map((node, index) => bindSelector(node, getChildLocation(source, index), findings));
}

function bindSelector(node: SelectorNode, source: SourceLocation, findings: UnresolvedFinding[]): Selector {
  const { message, response } = node;
  if (message === undefined && response === undefined) {
    const fix = "Add message, or response for the response to a request.";
    findings.push(
      createFinding("missing-key", getKeyLocation(source, "message"), "This selector names no message.", { fix }),
    );
  } else if (message !== undefined && response !== undefined) {
    const fix = "Keep one, or write a list of two selectors.";
    const location = getKeyLocation(source, "response");
    findings.push(createFinding("unknown-key", location, "This selector has both message and response.", { fix }));
  }
  return {
    source,
    methods: [message ?? response ?? []].flat(),
    isResponse: message === undefined,
    where: bindConditions(node.where),
    key: [node.key ?? []].flat().map((key) => key.split(".")),
    text: node.text?.split("."),
  };
}

const bindConditions = (node: SelectorNode["where"]): Selector["where"] =>
  Object.entries(node ?? {}).map(([path, value]) => ({
    at: path.split("."),
    values: Array.isArray(value) ? value : [value],
  }));

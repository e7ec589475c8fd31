import { getChildLocation, getKeyLocation, type SourceLocation } from "../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import { findClosestName } from "../diagnostics/format-text.js";
import {
  type EventDefinition,
  type MessageGroup,
  messageGroups,
  type Operation,
  type Program,
  type Projection,
  type Scope,
} from "../ir/program.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Expander } from "./expander.js";
import { type DefinitionNode, mapSection, type MessageNode } from "./syntax.js";
import { addTag } from "./tagging.js";

/** What the pass needs from the earlier ones. It appends to `findings`. */
export interface BindContext {
  expander: Expander;
  graph: TypeGraph;
  scopes: Program["scopes"];
  findings: UnresolvedFinding[];
}

/** The pass that turns the five sections of messages into events and operations. */
export function bindMessages(definition: DefinitionNode, context: BindContext): Program["messages"] {
  const bindOperations = (group: Exclude<MessageGroup, "events">) =>
    mapSection(definition[group], (node, name) => bindOperation(group, name, node ?? {}, context));
  return {
    events: mapSection(definition.events, (node, name) => bindEvent(name, node ?? {}, context)),
    serverNotifications: bindOperations("serverNotifications"),
    clientNotifications: bindOperations("clientNotifications"),
    clientRequests: bindOperations("clientRequests"),
    serverRequests: bindOperations("serverRequests"),
  };
}

function bindCommonKeys(group: MessageGroup, name: string, node: MessageNode, { graph }: BindContext) {
  return {
    name,
    group,
    sender: messageGroups[group].from,
    source: graph.sourceMap.getLocation([group, name]),
    description: node.description,
    examples: node.examples ?? [],
    aliases: node.aliases ?? [],
    experimental: node.experimental ?? false,
    deprecated: node.deprecated ?? false,
    catalog: node.catalog,
    tags: node.tags ?? [],
  };
}

function bindBody(node: unknown, source: SourceLocation, { expander, graph }: BindContext): TypeReference | undefined {
  return node === undefined ? undefined : graph.getReference(expander.body(node, source.path), source);
}

function bindEvent(name: string, node: MessageNode, context: BindContext): EventDefinition {
  const common = bindCommonKeys("events", name, node, context);
  const { source } = common;
  const input = bindBody(node.payload === null ? {} : node.payload, getChildLocation(source, "payload"), context);
  return {
    ...common,
    kind: "event",
    input,
    isInputRequired: input !== undefined,
    type: context.graph.getReference(addTag(input?.schema ?? true, "type", name, context.expander.type), source),
    persistence: node.persistence,
    projection: bindProjection(node.projection, getChildLocation(source, "projection"), context),
  };
}

function bindOperation(group: MessageGroup, name: string, node: MessageNode, context: BindContext): Operation {
  const common = bindCommonKeys(group, name, node, context);
  const { source } = common;
  const inputKey = node["params?"] === undefined ? "params" : "params?";
  if (inputKey === "params?" && node.params !== undefined) {
    const message = `"${name}" has both params and params?.`;
    context.findings.push(createFinding("name-clash", getKeyLocation(source, inputKey), message, { fix: "Keep one." }));
  }
  const input = bindBody(node[inputKey], getChildLocation(source, inputKey), context);
  const output = bindBody(node.result, getChildLocation(source, "result"), context) ?? context.graph.any;
  const { isRequest } = messageGroups[group];
  return {
    ...common,
    kind: isRequest ? "request" : "notification",
    input,
    isInputRequired: input !== undefined && inputKey === "params",
    output: isRequest ? output : undefined,
    scope: bindScope(node.scope, getChildLocation(source, "scope"), context),
    wait: node.wait,
    withdrawnBy: node.withdrawnBy,
    cancelledBy: node.cancelledBy,
  };
}

function bindScope(
  node: MessageNode["scope"],
  source: SourceLocation,
  { scopes, findings }: BindContext,
): Scope | undefined {
  if (node === undefined) return undefined;
  if (node === "global" || node === "todo") return { kind: node };
  const [name, keyPath] = typeof node === "string" ? [node] : Object.entries(node)[0]!;
  const defaultKeyPath = scopes.get(name);
  if (defaultKeyPath !== undefined) return { kind: "scoped", name, key: (keyPath ?? defaultKeyPath).split(".") };
  const location = keyPath === undefined ? source : getKeyLocation(source, name);
  const options = {
    fix: "Declare it under scopes, or write global.",
    nearest: findClosestName(name, [...scopes.keys(), "global"]),
  };
  findings.push(createFinding("unknown-scope", location, `There is no scope "${name}".`, options));
  return undefined;
}

function bindProjection(
  node: MessageNode["projection"],
  source: SourceLocation,
  { findings }: BindContext,
): Projection | undefined {
  if (node === undefined) return undefined;
  if (node === "none" || node === "todo") return { kind: node, to: [] };
  if (typeof node === "string") return { kind: "automatic", to: [node], set: {}, drop: [] };
  const to = [node.to].flat();
  if (!node.manual) return { kind: "automatic", to, set: node.set ?? {}, drop: node.drop ?? [] };
  for (const key of ["set", "drop"] as const) {
    if (node[key] === undefined) continue;
    const message = `"${key}" has no meaning in a manual projection.`;
    findings.push(
      createFinding("unknown-key", getKeyLocation(source, key), message, { fix: `Remove ${key}, or remove manual.` }),
    );
  }
  return { kind: "manual", to };
}

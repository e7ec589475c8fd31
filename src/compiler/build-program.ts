import type { UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import { type GenerateSettings, getEvents, type Program } from "../ir/program.js";
import { SourceMap } from "../ir/source-map.js";
import { TypeGraph } from "../ir/type-graph.js";
import { JsonRpcBinding } from "../wire/json-rpc.js";
import { bindMessages } from "./bind-messages.js";
import { bindPromises } from "./bind-promises.js";
import { checkObjectType, checkVariant } from "./check-objects.js";
import { Expander } from "./expander.js";
import { parseStructure } from "./parse-structure.js";
import { removeReferenceCycles } from "./reference-cycles.js";
import type { GetSourceText } from "./source-text.js";
import { type DefinitionNode, mapSection } from "./syntax.js";

/** Runs the passes, but no rule, on a parsed definition. The program lacks each invalid part that `findings` reports. */
export function buildProgram(
  value: unknown,
  getSourceText: GetSourceText = () => undefined,
  file?: string,
): { program: Program; findings: UnresolvedFinding[] } {
  const { definition, findings } = parseStructure(value);
  const sourceMap = new SourceMap(file);
  const expander = new Expander(definition.types ?? {}, findings, getSourceText, sourceMap);
  const schemas = mapSection(definition.types, (_, name) => expander.type(name)!);
  const cycleFindings = removeReferenceCycles(schemas);
  const graph = new TypeGraph(schemas, sourceMap);

  const { version, wire, compatibility } = definition;
  const jsonrpc = wire?.jsonrpc ?? true;
  const envelope = graph.getReference(expander.body(wire?.envelope ?? {}, ["wire", "envelope"]));
  const scopes = mapSection(definition.scopes, (keyPath) => keyPath ?? "");
  const program: Program = {
    name: definition.name ?? "",
    version: typeof version === "number" ? (getSourceText(["version"]) ?? String(version)) : version,
    description: definition.description,
    wire: { jsonrpc, optIn: wire?.optIn },
    binding: new JsonRpcBinding(jsonrpc, envelope),
    generate: getGenerateSettings(definition),
    consumers: definition.consumers ?? [],
    contextType: graph.getReference(expander.body(definition.context ?? {}, ["context"])),
    scopes,
    tags: mapSection(definition.tags, (description) => description ?? ""),
    catalogs: mapSection(definition.catalogs, (catalog) => catalog ?? {}),
    compatibility: { fail: compatibility?.fail ?? ["old-client"], approved: compatibility?.approved ?? [] },
    graph,
    messages: bindMessages(definition, { expander, graph, scopes, findings }),
    ...bindPromises(definition, sourceMap, findings),
  };
  const objectFindings = [
    checkObjectType(envelope, ["wire", "envelope"]),
    checkObjectType(program.contextType, ["context"]),
    ...getEvents(program).map(({ input = graph.any, source }) => checkObjectType(input, [...source.path, "payload"])),
    ...expander.variants.map((variant) => checkVariant(graph, variant)),
  ];
  return { program, findings: [...findings, ...cycleFindings, ...objectFindings.flat()] };
}

const getGenerateSettings = ({ generate }: DefinitionNode): GenerateSettings => ({
  out: generate?.out ?? "../generated",
  targets: generate?.targets ?? ["typescript", "tests", "schema", "docs"],
  projections: generate?.projections ?? "../src/projections.ts",
  validators: generate?.validators ?? "lazy",
  experimental: generate?.experimental ?? true,
});

import { findOperation, getMessages, getPartTypes, type Message, type Program } from "../ir/program.js";
import { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import { mapValues } from "../json-schema/json.js";
import { collectReferencedNames } from "../json-schema/schema.js";
import { isValidValue } from "../validation/is-valid-value.js";
import { JsonRpcBinding } from "../wire/json-rpc.js";
import { isExperimentalType } from "./experimental-types.js";
import { getStableValue, getStableValues } from "./opt-in.js";
import { createStableProjection } from "./stable-projection.js";
import { createStableMetrics, createStablePromises } from "./stable-promises.js";
import { createStableSchema } from "./stable-schema.js";

/** Returns the stable form of `reference` as a member of `stableGraph`. */
function toStableType(stableGraph: TypeGraph, { graph, schema, source }: TypeReference): TypeReference {
  return stableGraph.getReference(createStableSchema(graph, schema), source);
}

/** Returns a graph with the stable form of each declared type, except those that only experimental parts reach. */
function createStableGraph(program: Program): TypeGraph {
  const { graph } = program;
  const stableSchemas = new Map([...graph.schemas].map(([name, schema]) => [name, createStableSchema(graph, schema)]));
  const unprunedGraph = new TypeGraph(stableSchemas);
  const getRootTypes = (messages: Message[]) => [
    program.contextType,
    program.binding.envelope,
    ...messages.flatMap(getPartTypes),
  ];

  // A type that nothing experimental can reach is no candidate for removal, even if no message uses it.
  const messages = getMessages(program);
  const candidates = new Set<string>();
  for (const { schema } of getRootTypes(messages)) collectReferencedNames(schema, candidates);
  for (const name of graph.declarationNames) {
    if (isExperimentalType(graph.getDeclaration(name))) candidates.add(name);
    for (const dependency of graph.getDependencies(name)) {
      if (dependency !== name && !unprunedGraph.getDependencies(name).has(dependency)) candidates.add(dependency);
    }
  }
  for (const name of candidates) for (const dependency of graph.getDependencies(name)) candidates.add(dependency);

  const stableMessages = messages.filter((message) => !message.experimental);
  const retainedNames = graph.declarationNames.filter((name) => !candidates.has(name));
  const reachableNames = unprunedGraph.getReachableNames([
    ...getRootTypes(stableMessages).map((root) => toStableType(unprunedGraph, root)),
    ...retainedNames.map((name) => unprunedGraph.getDeclaration(name)),
  ]);
  for (const name of candidates.difference(reachableNames)) stableSchemas.delete(name);
  return new TypeGraph(stableSchemas, graph.sourceMap);
}

/** Returns the program that a client sees when it has not opted in. `program` is not modified. */
export function withoutExperimental(program: Program): Program {
  const graph = createStableGraph(program);
  const messages = mapValues<ReadonlyMap<string, Message>, Map<string, Message>>(program.messages, (group) => {
    const stableMessages = [...group.values()].filter((message) => !message.experimental);
    return new Map(stableMessages.map((message) => [message.name, createStableMessage(graph, message)]));
  });
  const stable: Program = {
    ...program,
    graph,
    binding: new JsonRpcBinding(program.wire.jsonrpc, toStableType(graph, program.binding.envelope)),
    contextType: toStableType(graph, program.contextType),
    messages: messages as unknown as Program["messages"],
  };

  // These refer to other messages, so they are updated after all messages exist.
  for (const message of getMessages(stable)) {
    const { name, sender, projection, withdrawnBy } = message;
    if (withdrawnBy && !findOperation(stable, sender, withdrawnBy.message)) message.withdrawnBy = undefined;
    if (projection) message.projection = createStableProjection(program, stable, name);
  }
  return { ...stable, promises: createStablePromises(program, stable), metrics: createStableMetrics(program, stable) };
}

function createStableMessage(stableGraph: TypeGraph, message: Message): Message {
  const input = message.input && toStableType(stableGraph, message.input);
  const examples = message.input ? getStableValues(message.input, message.examples) : message.examples;
  const common = { input, examples: examples.filter((example) => !input || isValidValue(input, example)) };
  if (message.kind === "event") return { ...message, ...common, type: toStableType(stableGraph, message.type) };

  const { output } = message;
  let { wait } = message;
  if (output && typeof wait === "object") {
    wait = { ...wait, otherwise: getStableValue(output, wait.otherwise) ?? wait.otherwise };
  }
  return { ...message, ...common, output: output && toStableType(stableGraph, output), wait };
}

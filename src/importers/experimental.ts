import { computeCanonicalForm } from "../catalogs/canonical-form.js";
import { createFinding } from "../diagnostics/unresolved-finding.js";
import { createStableSchema } from "../experimental/stable-schema.js";
import { messageGroups } from "../ir/program.js";
import { TypeGraph } from "../ir/type-graph.js";
import { canonicalizeSchema } from "../json-schema/canonicalize.js";
import type { Schema } from "../json-schema/schema.js";
import { type CombinedMessage, type CombinedProtocol, getMessageKey, type Origin } from "./combine.js";
import { addExperimentalMark, ExperimentalMarker } from "./experimental-marker.js";

/** A message that both the full and the stable protocol have. */
interface MessagePair {
  full: CombinedMessage;
  stable: CombinedMessage;
}

/** Two schemas that should be equal after the marked parts of `full` are removed. */
interface SchemaPair {
  label: string;
  origin: Origin;
  full: Schema;
  stable: Schema;
}

/** Marks each part of `full` that `stable` lacks as `experimental`, in place. Every other difference is a finding. */
export function markExperimental(full: CombinedProtocol, stable: CombinedProtocol): void {
  const unmatchedMessages = new Map(stable.messages.map((message) => [getMessageKey(message), message]));
  const pairs: MessagePair[] = [];
  for (const message of full.messages) {
    const stableMessage = unmatchedMessages.get(getMessageKey(message));
    if (stableMessage) pairs.push({ full: message, stable: stableMessage });
    else message.experimental = true;
    unmatchedMessages.delete(getMessageKey(message));
  }
  markSchemas(full, stable, pairs);
  markUnreachableTypes(full, stable);

  for (const message of unmatchedMessages.values()) {
    reportUnmarked(message, `Omitted ${message.name}, which the experimental schema lacks.`);
  }
  reportUnequalSchemas(full, stable, pairs);
  for (const pair of pairs) {
    if (pair.full.isInputRequired === pair.stable.isInputRequired) continue;
    reportUnmarked(pair.full, `Only one of the two schemas requires the params of ${pair.full.name}.`);
  }
}

function markSchemas(full: CombinedProtocol, stable: CombinedProtocol, pairs: readonly MessagePair[]): void {
  const marker = new ExperimentalMarker(new TypeGraph(full.types));
  const stableGraph = new TypeGraph(stable.types);
  function compareSchemas(schema: Schema | undefined, stableSchema: Schema | undefined): void {
    if (stableSchema !== undefined) marker.compare(schema, stableGraph.getReference(stableSchema));
  }
  for (const pair of pairs) {
    compareSchemas(pair.full.input, pair.stable.input);
    compareSchemas(pair.full.output, pair.stable.output);
  }
  for (const envelope of full.envelopes)
    compareSchemas(envelope, { type: "object", allOf: [true, ...stable.envelopes] });
  // No stable message reaches these types, so they are paired by name.
  const unvisitedTypes = [...full.types].filter(([, schema]) => !marker.hasVisited(schema));
  for (const [name, schema] of unvisitedTypes) compareSchemas(schema, stable.types.get(name));
  marker.applyMarks();
}

/** Marks each new type that nothing uses. A new type that is used is experimental through its users. */
function markUnreachableTypes(full: CombinedProtocol, stable: CombinedProtocol): void {
  const graph = new TypeGraph(full.types);
  const messageSchemas = full.messages.flatMap(({ input = true, output = true }) => [input, output]);
  const sharedSchemas = [...full.types].filter(([name]) => stable.types.has(name)).map(([, schema]) => schema);
  const roots = [...messageSchemas, ...full.envelopes, ...sharedSchemas];
  const reachableNames = graph.getReachableNames(roots.map((schema) => graph.getReference(schema)));
  for (const [name, schema] of full.types) {
    if (!stable.types.has(name) && !reachableNames.has(name)) full.types.set(name, addExperimentalMark(schema));
  }
}

/** Removes the marked parts from `full`, and reports each type and message that still differs from `stable`. */
function reportUnequalSchemas(full: CombinedProtocol, stable: CombinedProtocol, pairs: readonly MessagePair[]): void {
  const markedGraph = new TypeGraph(full.types);
  const removeMarkedParts = (schema: Schema = true) => createStableSchema(markedGraph, schema);
  const reducedGraph = new TypeGraph(
    new Map([...full.types].map(([name, schema]) => [name, removeMarkedParts(schema)])),
  );
  const stableGraph = new TypeGraph(stable.types);

  const schemaPairs: SchemaPair[] = [];
  for (const [name, schema] of reducedGraph.schemas) {
    if (!stable.types.has(name)) continue;
    schemaPairs.push({
      label: name,
      origin: full.origins.get(name)!,
      full: schema,
      stable: stableGraph.getSchema(name),
    });
  }
  for (const { full: message, stable: stableMessage } of pairs) {
    for (const part of ["input", "output"] as const) {
      const label = `"${part === "input" ? messageGroups[message.group].body : "result"}" of ${message.name}`;
      schemaPairs.push({
        label,
        origin: message,
        full: removeMarkedParts(message[part]),
        stable: stableMessage[part] ?? true,
      });
    }
  }

  // Schemas with equal text can differ only through a declared type, which is reported itself.
  const candidates = schemaPairs.filter((pair) => canonicalizeSchema(pair.full) !== canonicalizeSchema(pair.stable));
  const { numbers } = computeCanonicalForm(
    candidates.flatMap((pair) => [reducedGraph.getReference(pair.full), stableGraph.getReference(pair.stable)]),
  );
  for (const [index, { label, origin }] of candidates.entries()) {
    if (numbers[2 * index] === numbers[2 * index + 1]) continue;
    reportUnmarked(origin, `${label} differs between the two schemas in a way that "experimental" cannot express.`);
  }
}

function reportUnmarked({ file, path }: Origin, message: string): void {
  const fix =
    "The definition follows the experimental schema here. Check that it also holds for clients that do not opt in.";
  file.findings.push(createFinding("import-unmarked", path, message, { fix }));
}

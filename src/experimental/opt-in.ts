import { getOperationsSentBy, type Operation, type Program } from "../ir/program.js";
import type { TypeGraph } from "../ir/type-graph.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Json } from "../json-schema/json.js";
import { type Mark, type OptInTable, removeExperimentalParts } from "../runtime/opt-in.js";
import { isExperimentalType } from "./experimental-types.js";
import { RuleTable } from "./opt-in-rules.js";

export { findExperimentalPaths, getMark, type OptInTable, removeExperimentalParts } from "../runtime/opt-in.js";

const tablesByProgram = new WeakMap<Program, OptInTable>();

/** Returns the table that locates the experimental parts of each frame and result. It is `{}` if there are none. */
export function getOptInTable(program: Program): OptInTable {
  return tablesByProgram.getOrInsertComputed(program, createOptInTable);
}

function createOptInTable(program: Program): OptInTable {
  const rules = new RuleTable(program.graph);
  const getFrameMark = (operation: Operation) => rules.getContentMark(getFrameType(program, operation), operation.name);
  const getResultMark = ({ name, output }: Operation) => rules.getContentMark(output!, `${name} result`);
  const groups: OptInTable = {};
  for (const side of ["client", "server"] as const) {
    const operations = getOperationsSentBy(program, side);
    const requests = operations.filter(({ output }) => output !== undefined);
    groups[side] = getMarksByName(operations, getFrameMark);
    groups[`${side}Results`] = getMarksByName(requests, getResultMark);
  }
  const envelope = rules.getContentMark(program.binding.envelope, "envelope");
  const sections = Object.entries({ ...groups, ...rules.table });
  const nonEmptySections = sections.filter(([, section]) => Object.keys(section).length > 0);
  return { ...(envelope !== false && { envelope }), ...Object.fromEntries(nonEmptySections) };
}

/** Returns the mark of each operation that is not entirely stable, under its name and each of its aliases. */
function getMarksByName(operations: Operation[], getMark: (operation: Operation) => Mark): Record<string, Mark> {
  const entries = operations.flatMap((operation) => {
    const mark = operation.experimental || getMark(operation);
    return mark === false ? [] : [operation.name, ...operation.aliases].map((name) => [name, mark]);
  });
  return Object.fromEntries(entries);
}

/** A stable operation keeps its input even when the type of that input is experimental. */
function getFrameType({ binding, graph }: Program, operation: Operation): TypeReference {
  const { input } = operation;
  if (!input || !isExperimentalType(input)) return binding.getFrameType(operation);
  const stableInput = graph.getReference({ allOf: [input.schema], experimental: false }, input.source);
  return binding.getFrameType({ ...operation, input: stableInput });
}

const rulesByGraph = new WeakMap<TypeGraph, RuleTable>();

/** Returns `value` without its experimental parts, or `undefined` if the remainder is not a value of `reference`. */
export function getStableValue(reference: TypeReference, value: Json): Json | undefined {
  const rules = rulesByGraph.getOrInsertComputed(reference.graph, (graph) => new RuleTable(graph));
  return removeExperimentalParts(rules.table, rules.getContentMark(reference, "value"), value);
}

/** The same for a list. A value that has no stable form is omitted. */
export const getStableValues = (reference: TypeReference, values: readonly Json[]): Json[] =>
  values.map((value) => getStableValue(reference, value)).filter((value) => value !== undefined);

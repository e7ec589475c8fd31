import { findField } from "../ir/fields.js";
import { findOperation, type Program, type Projection, type ValueSource } from "../ir/program.js";
import type { TypeReference } from "../ir/type-reference.js";
import type { Json } from "../json-schema/json.js";
import { getFieldSources, planProjection } from "../projections/plan.js";
import { getStableValue } from "./opt-in.js";

const findFieldType = (root: TypeReference | undefined, path: readonly string[]): TypeReference | undefined =>
  root && findField(root, path)?.type;

/** Returns the type of the dotted path `field` in the input of the server's operation `operationName`. */
const findWireType = (program: Program, operationName: string, field: string): TypeReference | undefined =>
  findFieldType(findOperation(program, "server", operationName)?.input, field.split("."));

/** Whether `source`, such as `payload.id` or `context.threadId`, exists for the event `eventName`. */
function hasSource(program: Program, eventName: string, source: string): boolean {
  const [root, ...path] = source.split(".");
  if (root !== "context" && root !== "payload") return false;
  const rootType = root === "context" ? program.contextType : program.messages.events.get(eventName)!.input;
  return findFieldType(rootType, path) !== undefined;
}

/** Returns the projection of the event `eventName` in `full`, without the messages and fields that `stable` lacks. */
export function createStableProjection(full: Program, stable: Program, eventName: string): Projection {
  const event = full.messages.events.get(eventName)!;
  const projection = event.projection!;
  const to = projection.to.filter((name) => findOperation(stable, "server", name));
  if (to.length === 0 && projection.to.length > 0) return { kind: "none", to };
  if (projection.kind !== "automatic") return { ...projection, to };

  const hasWireField = (program: Program, field: string) =>
    projection.to.some((name) => findWireType(program, name, field));
  const isWireFieldRemoved = (field: string) => hasWireField(full, field) && !hasWireField(stable, field);
  const isSourceRemoved = (source: string) =>
    hasSource(full, eventName, source) && !hasSource(stable, eventName, source);
  const getStableConstant = (field: string, constant: Json) =>
    to.reduce((value, name) => {
      const wireType = findWireType(full, name, field) ?? full.graph.any;
      return getStableValue(wireType, value) ?? value;
    }, constant);

  const set = new Map<string, ValueSource>();
  for (const [field, source] of Object.entries(projection.set)) {
    if (isWireFieldRemoved(field)) continue;
    if (typeof source !== "string") set.set(field, { const: getStableConstant(field, source.const) });
    else if (!isSourceRemoved(source)) set.set(field, source);
  }

  // A payload field that filled only experimental wire fields is now dropped.
  const usedFields = new Set<string>();
  const stillUsedFields = new Set<string>();
  for (const plan of planProjection(full, event).plans) {
    for (const { field, source } of getFieldSources(plan)) {
      const [root, payloadField] = source.split(".");
      if (root !== "payload" || payloadField === undefined) continue;
      usedFields.add(payloadField);
      if (to.includes(plan.to.name) && !isWireFieldRemoved(field)) stillUsedFields.add(payloadField);
    }
  }
  const droppedFields = new Set([...projection.drop, ...usedFields.difference(stillUsedFields)]);
  const drop = [...droppedFields].filter((field) => !isSourceRemoved(`payload.${field}`));
  return { ...projection, to, set: Object.fromEntries(set), drop };
}

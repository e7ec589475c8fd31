import { type Json, type JsonObject, getJsonType, getValueAt } from "../json-schema/json.js";
import type { Message, Program } from "../ir/program.js";
import { planProjection } from "./plan.js";
import type { MapEntries, Step, Test } from "./steps.js";

/** The values that the steps of a projection can read. */
export interface ProjectionInput {
  event: { id: string };
  payload: Json | undefined;
  context: Json | undefined;
}

/** Returns the wire messages for one valid event with an automatic projection, as the generated `project` does. */
export const runProjection = (program: Program, event: Message, input: ProjectionInput): Json[] =>
  planProjection(program, event).plans.map((plan) =>
    runStep(plan.message, null, { ...input, payload: input.payload ?? {} })!,
  );

/** Applies `step` to `value`. Returns `undefined` when the wire field is omitted. */
export function runStep(step: Step, value: Json, input?: ProjectionInput): Json | undefined {
  switch (step.kind) {
    case "copy":
      return value;
    case "constant":
      return step.value;
    case "read": {
      const actual = getValueAt(step.root === "value" ? value : input?.[step.root], step.path);
      const source = actual === undefined ? step.fallback : actual;
      return source === undefined || (source === null && step.skipsNull)
        ? undefined
        : runStep(step.step, source, input);
    }
    case "object": {
      const fields = step.fields.map((field) => [field.name, runStep(field.step, value, input)]);
      const entries = step.maps.flatMap((map) => runMap(map, value as JsonObject));
      return Object.fromEntries([...fields, ...entries].filter(([, fieldValue]) => fieldValue !== undefined));
    }
    case "list":
      return (value as Json[]).map((item) => runStep(step.each, item)!);
    case "tuple":
      return (value as Json[]).map((item, index) => runStep(step.prefix[index] ?? step.rest, item)!);
    case "choice": {
      const armStep = step.arms.find(({ test }) => matchesTest(test, value))?.step ?? step.otherwise;
      if (!armStep) throw new TypeError(`${JSON.stringify(value)} matches no variant of its union.`);
      return runStep(armStep, value, input);
    }
    case "call":
      return runStep(step.conversion.step, value);
  }
}

function runMap({ matching, notMatching, except, each }: MapEntries, value: JsonObject) {
  const matchesPattern = (key: string, pattern: string) => new RegExp(pattern, "u").test(key);
  return Object.entries(value)
    .filter(([key]) => !except.includes(key) && matchesPattern(key, matching ?? ""))
    .filter(([key]) => !notMatching.some((pattern) => matchesPattern(key, pattern)))
    .map(([key, item]) => [key, runStep(each, item)]);
}

function matchesTest(test: Test, value: Json): boolean {
  switch (test.by) {
    case "value":
      return value === test.value;
    case "type":
      return getJsonType(value) === test.type;
    case "tag":
      return getValueAt(value, [test.tag]) === test.name;
    case "key":
      return getValueAt(value, [test.name]) !== undefined;
  }
}

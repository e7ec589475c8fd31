import type { Plan } from "./plan.js";
import type { Step } from "./steps.js";

/** The dotted path of a wire field, and its source in the syntax of `set`. */
export interface FieldSource {
  field: string;
  source: string;
}

/** Returns the source of each field of a plan's params. A field that is converted as a whole is one entry. */
export function getFieldSources(plan: Plan): FieldSource[] {
  const sources = plan.params?.kind === "read" ? collectSources(plan.params.step, []) : [];
  return [...new Map(sources.map((entry) => [JSON.stringify(entry), entry])).values()];
}

function collectSources(step: Step, path: readonly string[]): FieldSource[] {
  const field = path.join(".");
  switch (step.kind) {
    case "object":
      return step.fields.flatMap(({ name, step: fieldStep }) => collectSources(fieldStep, [...path, name]));
    case "choice":
      return step.arms.flatMap((arm) => collectSources(arm.step, path));
    case "constant":
      return [{ field, source: `{ const: ${JSON.stringify(step.value)} }` }];
    case "read":
      return [{ field, source: [step.root === "value" ? "payload" : step.root, ...step.path].join(".") }];
    default:
      return [];
  }
}

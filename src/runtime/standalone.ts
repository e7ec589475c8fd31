import * as comparisons from "./comparisons.js";
import type { Check, FindCheck } from "./errors.js";

const helpers = {
  ...comparisons,
  // Ajv's code imports these from Ajv, which is CommonJS and does not load in a browser. `equal` gets only scalars.
  equal: (a: unknown, b: unknown) => a === b,
  ucs2length: (text: string) => Array.from(text).length,
};

/** Looks up validators that were compiled ahead of time, for environments that forbid `eval`. */
export function createStandaloneChecks(create: (runtimeHelpers: typeof helpers) => Record<string, unknown>): FindCheck {
  let checks: Record<string, unknown> | undefined;
  return (table, name) => (checks ??= create(helpers))[`${table} ${name}`] as Check | undefined;
}

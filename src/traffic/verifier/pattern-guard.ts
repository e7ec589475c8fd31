import { createContext, Script } from "node:vm";
import type { TypeReference } from "../../ir/type-reference.js";
import { isExponentialPattern } from "../../json-schema/patterns.js";
import { containsType, getOwnKeywords } from "../../projections/value-schemas.js";

/** Returns the result of `action`, or undefined if it times out. */
export type PatternGuard = <Result>(action: () => Result) => Result | undefined;

const timeoutMs = 1000;

function hasExponentialPattern(reference: TypeReference): boolean {
  const { pattern, patternProperties = {} } = getOwnKeywords(reference);
  return [...Object.keys(patternProperties), pattern ?? ""].some((source) => isExponentialPattern(source));
}

/** Creates a guard for code that matches the patterns of `type` natively. Only an exponential pattern needs a timeout. */
export function createPatternGuard(type: TypeReference): PatternGuard {
  if (!containsType([type], hasExponentialPattern)) return (action) => action();
  const context = createContext();
  const script = new Script("action()");
  return (action) => {
    context["action"] = action;
    try {
      return script.runInContext(context, { timeout: timeoutMs }) as ReturnType<typeof action>;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
      throw error;
    }
  };
}

import { createRequire } from "node:module";
import { createContext, Script } from "node:vm";
import type * as Recheck from "recheck";

/** Only a repeated group or backreference can make a match take exponential time. */
const repeatedGroupPattern = /(?:\)|\\\d+|\\k<\w+>)(?:[*+]|\{\d)/;

const exponentialPatterns = new Map<string, boolean>();

/** Whether some text makes `pattern` backtrack exponentially. */
export function isExponentialPattern(pattern: string): boolean {
  if (!repeatedGroupPattern.test(pattern)) return false;
  return exponentialPatterns.getOrInsertComputed(pattern, () => {
    // The other backend starts a worker and a native process, which take longer than the analysis.
    process.env["RECHECK_SYNC_BACKEND"] = "pure";
    const { checkSync } = createRequire(import.meta.url)("recheck") as typeof Recheck;
    const diagnostics = checkSync(pattern, "u", { timeout: 2000 });
    return diagnostics.status === "vulnerable" && diagnostics.complexity.type === "exponential";
  });
}

const matchTimeoutMs = 1000;
/** After one timeout the run has failed, so later texts get only enough time for a match that does not backtrack. */
const retryTimeoutMs = 10;
/** A longer text is matched under the timeout whatever the pattern, since polynomial backtracking adds up too. */
const maxUnguardedLength = 1000;
/** A shorter text is matched directly, which spares most runs the analysis. */
const minGuardedLength = 12;

let sandbox: { context: { run?: () => boolean }; script: Script } | undefined;

/** Compiles `pattern` to a matcher whose `test` throws instead of running past a timeout. */
export function compileGuardedPattern(
  pattern: string,
  flags = "u",
): { test(text: string): boolean; toString(): string } {
  const expression = new RegExp(pattern, flags);
  let timeout = matchTimeoutMs;
  function test(text: string): boolean {
    if (text.length < minGuardedLength) return expression.test(text);
    if (text.length <= maxUnguardedLength && !isExponentialPattern(pattern)) return expression.test(text);
    sandbox ??= { context: createContext(), script: new Script("run()") };
    sandbox.context.run = () => expression.test(text);
    try {
      return sandbox.script.runInContext(sandbox.context, { timeout }) as boolean;
    } catch (cause) {
      timeout = retryTimeoutMs;
      throw new Error(`the pattern ${pattern} timed out on a text of ${text.length} characters`, { cause });
    }
  }
  return { test, toString: () => String(expression) };
}

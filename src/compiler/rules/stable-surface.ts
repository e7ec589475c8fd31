import { withoutExperimental } from "../../experimental/without-experimental.js";
import { getEvents } from "../../ir/program.js";
import { planProjection } from "../../projections/plan.js";
import type { Rule } from "./rule.js";
import { checkScopeKeys } from "./scope.js";
import { checkWaits } from "./wait.js";

/** With `generate.experimental: false`, reports each route, projection and fallback that needs something experimental. */
export const checkStableSurface: Rule = (program) => {
  if (program.generate.experimental) return [];
  const stableProgram = withoutExperimental(program);
  const projectionFindings = getEvents(stableProgram)
    .filter(({ name }) => planProjection(program, program.messages.events.get(name)!).plans.length > 0)
    .flatMap((event) => planProjection(stableProgram, event).findings)
    .filter(({ options }) => options.severity !== "warning");
  const otherFindings = [checkScopeKeys, checkWaits].flatMap((rule) => {
    const reportedPaths = new Set(rule(program).map(({ location }) => JSON.stringify(location.path)));
    return rule(stableProgram).filter(({ location }) => !reportedPaths.has(JSON.stringify(location.path)));
  });
  return [...projectionFindings, ...otherFindings].map((finding) => ({
    ...finding,
    message: `With the experimental surface left out: ${finding.message}`,
    options: { fix: "Mark both ends experimental, or neither." },
  }));
};

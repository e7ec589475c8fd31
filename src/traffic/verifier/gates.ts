import { Failure } from "../../diagnostics/failure.js";
import { getKeyLocation } from "../../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../../diagnostics/unresolved-finding.js";
import type { Program } from "../../ir/program.js";
import type { TraceSource } from "../reader/input.js";
import { getTrafficPromises } from "./monitors/create-monitors.js";
import { describeRegression, regressionThreshold } from "./statistics.js";
import { VerifySummary } from "./summary.js";
import { verifyTrace } from "./verify-files.js";

/** Reports each promise that no trace exercised, for `--require-coverage`. */
export function findUnexercisedPromises(program: Program, summary: VerifySummary): UnresolvedFinding[] {
  const unexercised = getTrafficPromises(program).filter(({ name }) => !summary.exerciseCounts.get(name));
  return unexercised.map(({ name }) => {
    const location = getKeyLocation(program.graph.sourceMap.getLocation(["promises"]), name);
    const fix = "Record a trace in which it applies.";
    return createFinding("unexercised", location, `No trace exercises "${name}".`, { fix });
  });
}

/** Measures the metrics of the baseline trace in `source`. Its violations are not reported. */
export async function measureBaseline(program: Program, source: TraceSource): Promise<VerifySummary> {
  const metricNames = [...program.metrics.keys()];
  if (metricNames.length === 0) throw new Failure("--baseline compares metrics, and the definition has none.");
  const summary = new VerifySummary();
  await verifyTrace(program, source, summary);
  if (metricNames.some((name) => summary.getStatistics(name).count > 0)) return summary;
  throw new Failure(`The baseline ${source.file} measures no metric. It needs their messages, with times.`);
}

/** Reports each metric that is slower in `summary` than in `baselineSummary`, or that only the baseline measures. */
export function findRegressions(
  program: Program,
  summary: VerifySummary,
  baselineSummary: VerifySummary,
): UnresolvedFinding[] {
  const { ratio, ms } = regressionThreshold;
  const findings: UnresolvedFinding[] = [];
  for (const name of program.metrics.keys()) {
    const current = summary.getStatistics(name);
    const baseline = baselineSummary.getStatistics(name);
    const location = getKeyLocation(program.graph.sourceMap.getLocation(["metrics"]), name);
    const cause = describeRegression(current, baseline);
    if (current.count === 0 && baseline.count > 0) {
      findings.push(createFinding("regression", location, `The baseline measures "${name}", and no trace does.`));
    } else if (cause !== undefined) {
      const limit = `more than ${ratio} times as long, and more than ${ms} ms longer`;
      findings.push(createFinding("regression", location, `"${name}" is slower: ${cause}. That is ${limit}.`));
    }
  }
  return findings;
}

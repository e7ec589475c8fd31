import type { Finding } from "../../diagnostics/finding.js";
import type { Side } from "../../ir/program.js";
import type { Json } from "../../json-schema/json.js";
import { stringifyJson } from "../../runtime/json-text.js";
import type { Coverage, Violation } from "../trace.js";
import { Histogram, type Statistics } from "./statistics.js";

/** The number of findings that are listed for each code and severity. Further ones are only counted. */
export const maxListedFindings = 100;

/** Accumulates the results of one run of `verify`. Its size does not depend on the length of the traces. */
export class VerifySummary implements Coverage {
  messageCount = 0;
  readonly exerciseCounts = new Map<string, number>();
  readonly seenNames: Record<Side, Set<string>> = { client: new Set(), server: new Set() };
  readonly findings: Finding[] = [];
  /** The number of findings of each code that are not in `findings`. */
  readonly omittedCounts = new Map<string, number>();
  readonly #listedCounts = new Map<string, number>();
  readonly #histograms = new Map<string, Histogram>();

  addViolation(file: string, { code, severity, message, line, lines, key }: Violation): void {
    // Warnings must not displace errors with the same code.
    const category = `${severity} ${code}`;
    if ((this.#listedCounts.get(category) ?? 0) >= maxListedFindings) return addCount(this.omittedCounts, code, 1);
    addCount(this.#listedCounts, category, 1);
    const serializableKey = key && toSerializableKey(key);
    // An empty `detail` prevents a code frame, which could show a secret and would load the whole trace.
    const finding = { code, severity, message, file, line, column: 1, lines, key: serializableKey, detail: "" };
    this.findings.push(finding);
  }

  addMeasurement(metricName: string, durationMs: number): void {
    this.#histograms.getOrInsertComputed(metricName, () => new Histogram()).add(durationMs);
  }

  addExerciseCount(code: string, count: number): void {
    addCount(this.exerciseCounts, code, count);
  }

  addCoverage({ messageCount, exerciseCounts, seenNames }: Coverage): void {
    this.messageCount += messageCount;
    for (const [code, count] of exerciseCounts) this.addExerciseCount(code, count);
    for (const side of ["client", "server"] as const)
      this.seenNames[side] = this.seenNames[side].union(seenNames[side]);
  }

  getStatistics(metricName: string): Statistics {
    return (this.#histograms.get(metricName) ?? new Histogram()).getStatistics();
  }
}

/** Replaces each bigint in `key` with raw JSON, which `JSON.stringify` writes with all its digits. */
function toSerializableKey(key: Json[]): Json[] {
  return JSON.parse(stringifyJson(key), (_name, value: Json, context?: { source?: string }) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) ? JSON.rawJSON(context!.source!) : value,
  ) as Json[];
}

function addCount(counts: Map<string, number>, name: string, amount: number): void {
  counts.set(name, (counts.get(name) ?? 0) + amount);
}

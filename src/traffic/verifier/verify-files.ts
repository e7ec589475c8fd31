import { formatDisplayPath } from "../../diagnostics/reporters/index.js";
import type { Program } from "../../ir/program.js";
import { createEntryReader } from "../reader/entries.js";
import type { TraceSource } from "../reader/input.js";
import { createViolation, readJsonLines } from "../reader/json-lines.js";
import { SenderResolver } from "../reader/sender-resolver.js";
import type { Timeline } from "../timeline/timeline.js";
import type { ReportViolation, TraceEntry, TraceObserver } from "../trace.js";
import { HistoryCheck } from "./checks/history.js";
import { ConnectionVerifier } from "./connection-verifier.js";
import type { VerifySummary } from "./summary.js";

/** Verifies the connection in `source`, and adds the results to `summary` and `timeline`. */
export async function verifyTrace(
  program: Program,
  source: TraceSource,
  summary: VerifySummary,
  timeline?: Timeline,
): Promise<void> {
  const collector = timeline?.addTrace(formatDisplayPath(source.file));
  const reportViolation: ReportViolation = (violation) => {
    summary.addViolation(source.file, violation);
    collector?.addViolation(violation);
  };
  const senderResolver = new SenderResolver(program, reportViolation);
  let isTruncated = false;
  const observer: TraceObserver = {
    onViolation(violation) {
      const isAmbiguous = violation.code === "pairing" && senderResolver.ambiguousRequestLines.has(violation.line);
      // A span that is open where the trace is truncated may close in the part that could not be read.
      if (!isTruncated && !isAmbiguous) reportViolation(violation);
    },
    onMeasurement: (metricName, durationMs) => summary.addMeasurement(metricName, durationMs),
    ...(collector && { onSpan: (span) => collector.addSpan(span) }),
  };
  const verifier = new ConnectionVerifier(program, observer);
  const onEntry = (entry: TraceEntry) => {
    collector?.addEntry(entry);
    verifier.checkEntry(entry);
  };

  const onValue = createEntryReader(program.binding, senderResolver, onEntry, reportViolation);
  isTruncated = !(await readJsonLines(source.open(), onValue, reportViolation));
  const coverage = verifier.finish();
  summary.addCoverage(coverage);
  if (coverage.messageCount === 0 && !isTruncated) {
    reportViolation(createViolation("trace-empty", 1, "This trace has no message that could be checked."));
  }
}

/** Verifies the stored events in `source`, and adds the results to `summary`. */
export async function verifyHistory(program: Program, source: TraceSource, summary: VerifySummary): Promise<void> {
  const reportViolation: ReportViolation = (violation) => summary.addViolation(source.file, violation);
  const check = new HistoryCheck(program, { onViolation: reportViolation });
  const isComplete = await readJsonLines(source.open(), (value, line) => check.checkLine(line, value), reportViolation);
  summary.addExerciseCount(check.code, check.exerciseCount);
  if (check.exerciseCount > 0 || !isComplete) return;
  const message =
    'No event was found in this file. Set "history" in the definition to the path of the event in a line.';
  reportViolation(createViolation("trace-empty", 1, message));
}

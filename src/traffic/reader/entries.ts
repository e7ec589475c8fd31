import type { FrameCodec } from "../../ir/wire-binding.js";
import { isRecord, type Json, type JsonObject } from "../../json-schema/json.js";
import type { CheckResults, ReportViolation, TraceEntry } from "../trace.js";
import { createViolation, type ValueCallback } from "./json-lines.js";
import type { SenderResolver } from "./sender-resolver.js";

/** Whether `value` is a line as `record` writes it, and not a bare frame. */
const isRecordedLine = (value: JsonObject): boolean =>
  value["from"] !== undefined && (value["message"] ?? value["t"]) !== undefined;

/** Creates a callback that converts the lines of a trace to entries. A batch gives several with one line number. */
export function createEntryReader(
  binding: FrameCodec,
  senderResolver: SenderResolver,
  onEntry: (entry: TraceEntry) => void,
  reportViolation: ReportViolation,
): ValueCallback {
  const rejectLine = (line: number, cause: string) =>
    reportViolation(createViolation("trace-line", line, `${cause}, so it was not checked.`));

  function readRecordedLine(value: JsonObject, line: number, mayHaveMasks: boolean): void {
    const { t: rawTime, from, message, omitted, checks: rawChecks } = value;
    if (from !== "client" && from !== "server") return rejectLine(line, 'This line\'s "from" is not client or server');
    const t = typeof rawTime === "bigint" || Number.isFinite(rawTime) ? Number(rawTime) : undefined;
    const checks = isRecord(rawChecks) ? (rawChecks as CheckResults) : undefined;
    if (t === undefined && rawTime !== undefined && rawTime !== null) {
      reportViolation(createViolation("trace-line", line, 'This line\'s "t" is not a number of milliseconds.'));
    }
    if (isRecord(message)) return onEntry({ line, t, from, message, mayHaveMasks, checks });
    if (omitted !== undefined) return rejectLine(line, `The recorder omitted what the ${from} sent here`);
    if (!Array.isArray(message) || message.length === 0) {
      return rejectLine(line, `The ${from} sent no JSON-RPC message here`);
    }
    for (const member of message) {
      if (isRecord(member)) onEntry({ line, t, from, message: member, mayHaveMasks, checks });
      else rejectLine(line, "A member of this batch is not an object");
    }
  }

  function readValue(value: Json, line: number, mayHaveMasks: boolean): void {
    if (isRecord(value) && isRecordedLine(value)) return readRecordedLine(value, line, mayHaveMasks);
    if (!isRecord(value) || !binding.isFrame(value)) {
      return rejectLine(line, 'This is neither {"from", "message"} nor a JSON-RPC message');
    }
    const from = senderResolver.resolveSender(binding.decodeFrame(value), line);
    if (from !== undefined) onEntry({ line, t: undefined, from, message: value, mayHaveMasks, checks: undefined });
  }

  return (value, line, text) => {
    const mayHaveMasks = text.includes("[masked");
    if (!Array.isArray(value) || value.length === 0) return readValue(value, line, mayHaveMasks);
    for (const member of value) readValue(member, line, mayHaveMasks);
  };
}

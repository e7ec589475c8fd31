import { truncateText } from "../../diagnostics/format-text.js";
import type { Program, Side } from "../../ir/program.js";
import type { DecodedFrame, FrameCodec } from "../../ir/wire-binding.js";
import { isRecord, type Json, type JsonObject, mapValues } from "../../json-schema/json.js";
import { parseJson, stringifyJson } from "../../runtime/json-text.js";
import { createMasker, type Masker } from "../masking/masker.js";
import { maskCredentials } from "../masking/text.js";
import type { TraceEntry } from "../trace.js";
import { getLabels, getTitle, type MessageLabels } from "./labels.js";
import type { LineLog } from "./spool.js";
import type { MessageView } from "./view.js";

const maxMessageLength = 16_000;
const maxStringLength = 2_000;

/** A masked message that was read back from the log. If it was truncated, `frame` and `labels` are empty. */
export interface LoggedMessage {
  view: MessageView;
  frame: DecodedFrame;
  labels: MessageLabels;
}

/** A "shortened" text is JSON whose long strings are truncated. A "truncated" text is not valid JSON. */
type TextState = "complete" | "shortened" | "truncated";

type Metadata = [t: number | null, from: Side, title: string, hasSecrets: boolean, state: TextState];

/** Stores the masked messages of one trace. A record holds a line number, metadata and a text, separated by tabs. */
export class MessageLog {
  readonly #binding: FrameCodec;
  readonly #maskMessage: Masker;
  readonly #records: LineLog;

  constructor(program: Program, records: LineLog) {
    this.#binding = program.binding;
    this.#maskMessage = createMasker(program);
    this.#records = records;
  }

  addEntry({ line, t, from, message }: TraceEntry): void {
    const title = maskCredentials(getTitle(this.#binding, message));
    const { text, state, hasSecrets } = this.#serializeMasked(from, message);
    const metadata: Metadata = [t ?? null, from, title, hasSecrets, state];
    this.#records.append(`${line}\t${JSON.stringify(metadata)}\t${text}`);
  }

  /** Returns the last line of the longest prefix of the trace that is within both limits. */
  findPrefixEnd(maxMessageCount: number, maxLength: number): number {
    let messageCount = 0;
    let length = 0;
    for (const record of this.#records) {
      messageCount++;
      length += record.length;
      if (messageCount > maxMessageCount || length > maxLength) return Number.parseInt(record) - 1;
    }
    return Infinity;
  }

  /** Returns the messages at the lines that `isSelected` accepts, by line. */
  readMessages(isSelected: (line: number) => boolean): Map<number, LoggedMessage> {
    const messages = new Map<number, LoggedMessage>();
    for (const record of this.#records) {
      const line = Number.parseInt(record);
      if (isSelected(line)) messages.set(line, this.#parseRecord(record));
    }
    return messages;
  }

  #serializeMasked(from: Side, message: JsonObject): { text: string; state: TextState; hasSecrets: boolean } {
    try {
      const masked = this.#maskMessage(from, message).message;
      const hasSecrets = masked !== message;
      const text = stringifyJson(masked);
      if (text.length <= maxMessageLength) return { text, state: "complete", hasSecrets };
      const shortened = stringifyJson(truncateStrings(masked));
      const state = shortened.length > maxMessageLength ? "truncated" : "shortened";
      return { text: truncateText(shortened, maxMessageLength), state, hasSecrets };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return { text: "This message is nested too deeply to show.", state: "truncated", hasSecrets: true };
    }
  }

  #parseRecord(record: string): LoggedMessage {
    // The record is copied, since a slice would retain the whole block that it was read from.
    const [line, metadata, text] = Buffer.from(record).toString().split("\t") as [string, string, string];
    const [t, from, title, hasSecrets, state] = JSON.parse(metadata) as Metadata;
    const message = state === "truncated" ? {} : (parseJson(text) as JsonObject);
    const labels = getLabels(this.#binding, message);
    const summary = labels.summary ?? labels.category ?? "";
    const isShortened = state !== "complete";
    const view = { line: Number(line), t: t ?? undefined, from, title, summary, text, isShortened, hasSecrets };
    return { view, frame: this.#binding.decodeFrame(message), labels };
  }
}

function truncateStrings(value: Json): Json {
  if (typeof value === "string") return truncateText(value, maxStringLength);
  if (Array.isArray(value)) return value.map(truncateStrings);
  return isRecord(value) ? mapValues(value, truncateStrings) : value;
}

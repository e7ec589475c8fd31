import { truncateText } from "../../diagnostics/format-text.js";
import type { FrameCodec } from "../../ir/wire-binding.js";
import { getOwn, isRecord, type Json, type JsonObject } from "../../json-schema/json.js";

/** The short texts that describe one message. */
export interface MessageLabels {
  /** A few words that distinguish the message from others of its operation. */
  summary: string | undefined;
  /** The kind of object that the message is about, such as `commandExecution`. */
  category: string | undefined;
  /** The status that the message reports, such as `interrupted`. */
  outcome: string | undefined;
}

const maxLabelLength = 120;
const summaryKeys = ["command", "text", "delta", "message", "summary", "query", "tool", "name", "title"];
const categoryKeys = ["type", "kind"];
const outcomeKeys = ["status", "decision", "outcome", "stopReason"];

/** Truncates `text` to the maximum length of a label. */
export const truncateLabel = (text: string): string => truncateText(text, maxLabelLength);

/** Searches `root` breadth first for a non-blank string under one of `keys`. */
function findText(root: Json | undefined, keys: readonly string[], maxDepth: number): string | undefined {
  let level: unknown[] = [root];
  for (let depth = 0; depth < maxDepth; depth++) {
    const objects = level.flat().filter(isRecord);
    const values = keys.flatMap((key) => objects.map((object) => getOwn(object, key)));
    const text = values.find((value) => typeof value === "string" && value.trim() !== "");
    if (typeof text === "string") return truncateLabel(text.replaceAll(/\s+/g, " ").trim());
    level = objects.flatMap((object) => Object.values(object));
  }
  return undefined;
}

/** Returns the name of a call or event, or the kind of a response. */
export function getTitle(binding: FrameCodec, message: JsonObject): string {
  const { name, output, error } = binding.decodeFrame(message);
  const title = name ?? message["type"];
  if (typeof title === "string") return truncateLabel(title);
  if (error !== undefined) return "error";
  return output === undefined ? "message" : "result";
}

/** Returns the labels of `message`, which are read from its body. */
export function getLabels(binding: FrameCodec, message: JsonObject): MessageLabels {
  const { input, output, error } = binding.decodeFrame(message);
  const body = input ?? message["payload"] ?? error ?? output;
  return {
    summary: findText(body, summaryKeys, 3),
    category: findText(body, categoryKeys, 2),
    outcome: error === undefined ? findText(body, outcomeKeys, 2) : "error",
  };
}

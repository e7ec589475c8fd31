import type { FieldPath, Selector, Selectors } from "../../ir/promises.js";
import {
  formatPointer,
  getValueAt,
  isInheritedKey,
  isSameJson,
  type Json,
  type JsonObject,
} from "../../json-schema/json.js";
import { stringifyJson } from "../../runtime/json-text.js";
import { canMatchUnmasked, containsMask, hasMask, isMask, plainMask } from "../masking/masks.js";
import type { TraceEntry } from "../trace.js";
import type { PartialKey } from "./cascade-suppressor.js";
import { createKey, type Key } from "./keys.js";
import type { MaskReporter } from "./mask-reporter.js";

/** Receives a message that a selector matches. `text` is undefined if the selector has none or it cannot be read. */
export type MatchCallback = (key: Key, entry: TraceEntry, text: string | undefined) => void;

/** Handles the messages that match any of `selectors`. */
export interface SelectorHandler {
  selectors: Selectors;
  /** Handlers that match the same message run in ascending order. The default is 0. */
  order?: number;
  onMatch: MatchCallback;
  /** Receives an invalid or masked message that may have matched. */
  onUnreadable?(parts: PartialKey, line: number): void;
  /** Set on the handlers of a promise. */
  maskReporter?: MaskReporter;
}

/** Processes one message. `view` is the value that selectors read. `errorPath` is set if the message is invalid. */
export type MessageStep = (view: JsonObject, entry: TraceEntry, errorPath: string | undefined) => void;

/** Creates a function that reads the value at `path`. It is faster than `getValueAt`. */
export function createPathReader(path: FieldPath): (root: Json) => Json | undefined {
  if (path.some((name) => isInheritedKey(name) || name in Array.prototype)) return (root) => getValueAt(root, path);
  return (root) => {
    let value: Json | undefined = root;
    for (let index = 0; index < path.length; index++) {
      if (typeof value !== "object" || value === null) return undefined;
      value = (value as JsonObject)[path[index]!];
    }
    return value;
  };
}

/** Returns the value at `path`, or `plainMask` if one of its ancestors is masked. */
export function readMasked(root: Json, path: FieldPath): Json | undefined {
  let value: Json | undefined = root;
  for (const name of path) {
    if (isMask(value)) return plainMask;
    value = getValueAt(value, [name]);
  }
  return value;
}

/** Whether `value` equals one of `values`. */
export const includesValue = (values: readonly Json[], value: Json | undefined): boolean =>
  typeof value === "object" ? values.some((item) => isSameJson(item, value)) : values.includes(value as Json);

/** Formats the messages that `selectors` match, as in "item/started or response to start". */
export function formatSelectors(selectors: Selectors): string {
  const names = selectors.flatMap(({ methods, isResponse }) =>
    methods.map((name) => (isResponse ? `response to ${name}` : name)),
  );
  return [...new Set(names)].join(" or ");
}

/** Creates the steps that pass a message to `handler`, once for each distinct key that `selectors` read from it. */
export function createSelectorSteps(handler: SelectorHandler, selectors: Selectors): MessageStep[] {
  if (selectors.length === 1) return [createSelectorStep(handler, selectors[0]!)];
  const matchedIds = new Set<string>();
  const onMatch: MatchCallback = (key, entry, text) => {
    if (!matchedIds.has(key.id)) handler.onMatch(key, entry, text);
    matchedIds.add(key.id);
  };
  const steps = selectors.map((selector) => createSelectorStep({ ...handler, onMatch }, selector));
  return [...steps, () => matchedIds.clear()];
}

function createSelectorStep(handler: SelectorHandler, selector: Selector): MessageStep {
  const conditions = selector.where.map(({ at, values }) => ({ read: createPathReader(at), values }));
  const keyReaders = selector.key.map(createPathReader);
  const readText = selector.text && createPathReader(selector.text);
  // Consecutive messages usually have the same key, which is then reused.
  let lastKey = createKey([]);

  return (view, entry, errorPath) => {
    // The view of a response includes the request's input, which may have masks of its own.
    const hasMasks = (entry.mayHaveMasks !== false || selector.isResponse) && containsMask(view);
    if (errorPath !== undefined || hasMasks) return matchReadableFields(handler, selector, view, entry, errorPath);
    for (const { read, values } of conditions) if (!includesValue(values, read(view))) return;

    let newParts: Json[] | undefined;
    for (let index = 0; index < keyReaders.length; index++) {
      const part = keyReaders[index]!(view);
      if (part === undefined || part === null) return;
      if (newParts === undefined && part === lastKey.parts[index]) continue;
      newParts ??= lastKey.parts.slice(0, index);
      newParts.push(part);
    }
    if (newParts) {
      lastKey = createKey(newParts);
      handler.maskReporter?.checkKey(newParts, entry.line);
    }
    handler.onMatch(lastKey, entry, readText && toText(readText(view)));
  };
}

function toText(value: Json | undefined): string {
  if (typeof value === "string") return value;
  return value === undefined || value === null ? "" : stringifyJson(value);
}

/** Whether a mask in `value` prevents its comparison with `values`. */
function isComparisonMasked(value: Json | undefined, values: readonly Json[]): boolean {
  if (hasMask(value)) return values.some((expected) => canMatchUnmasked(value, expected)) || value === plainMask;
  return containsMask(value) && values.some((expected) => typeof expected === "object" && expected !== null);
}

/**
 * Matches the readable fields of an invalid or masked message. An invalid message already has a violation, and a mask
 * that prevents the match gets one here.
 */
function matchReadableFields(
  handler: SelectorHandler,
  selector: Selector,
  view: JsonObject,
  entry: TraceEntry,
  errorPath: string | undefined,
): void {
  const read = (path: FieldPath) => readMasked(view, path);
  const isInvalid = (path: FieldPath) =>
    errorPath !== undefined && (read(path) === undefined || formatPointer(path) === errorPath);
  const failedConditions = selector.where.filter(({ at, values }) => !includesValue(values, read(at)));
  const maskedConditions = failedConditions.filter(({ at, values }) => isComparisonMasked(read(at), values));
  if (failedConditions.some((condition) => !maskedConditions.includes(condition) && !isInvalid(condition.at))) return;

  // Masks with a digest are equal for equal values, so only a plain mask makes a key unreadable.
  const maskedKeyPaths = selector.key.filter((path) => stringifyJson(read(path) ?? null).includes(plainMask));
  const parts = selector.key.map((path) =>
    maskedKeyPaths.includes(path) || isInvalid(path) ? undefined : (read(path) ?? null),
  );
  if (parts.includes(null)) return;
  for (const path of [...maskedConditions.map(({ at }) => at), ...maskedKeyPaths]) {
    handler.maskReporter?.reportMaskedPath(path, entry.line);
  }
  if (failedConditions.length > 0 || parts.includes(undefined)) return handler.onUnreadable?.(parts, entry.line);
  handler.maskReporter?.checkKey(parts as Json[], entry.line);
  const text = selector.text && !isInvalid(selector.text) ? toText(read(selector.text)) : undefined;
  handler.onMatch(createKey(parts as Json[]), entry, text);
}

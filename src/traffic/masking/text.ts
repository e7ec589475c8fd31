import { randomUUID } from "node:crypto";
import { findAssignedCredentials } from "./assignments.js";
import { type CreateMask, plainMask } from "./masks.js";
import { findIncompleteCredentials, findPatternMatches, findPrivateKeys } from "./patterns.js";
import type { Span } from "./span.js";
import { findKnownTokens } from "./token-formats.js";

/** Text without one of these has no credential. This excludes most keys and short values. */
const candidatePattern = /[:=> ]|[\w.-]{19}/;

/** Returns the spans of the credentials in `text`, in order and without overlaps. */
export function findCredentials(text: string, extraSpans: Span[] = []): Span[] {
  if (!candidatePattern.test(text)) return mergeSpans(extraSpans);
  const finders = [findAssignedCredentials, findPatternMatches, findPrivateKeys, findKnownTokens];
  const spans = extraSpans.concat(...finders.map((find) => find(text)));
  // A recorded trace is masked again for the timeline.
  return mergeSpans(spans.filter(({ start }) => !text.startsWith("[masked", start) && !isInMask(text, start)));
}

const isInMask = (text: string, index: number): boolean => index >= 8 && text.startsWith("[masked:", index - 8);

function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}

function replaceSpans(text: string, spans: readonly Span[], createMask: (part: string) => string): string {
  let result = "";
  let index = 0;
  for (const { start, end } of spans) {
    result += text.slice(index, start) + createMask(text.slice(start, end));
    index = end;
  }
  return result + text.slice(index);
}

/** Replaces each credential in `text` with a mask, and keeps the text around it. */
export const maskCredentials = (text: string, createMask: CreateMask = () => plainMask): string =>
  replaceSpans(text, findCredentials(text), createMask);

const contextLength = 256;
const minDigestLength = 16;

/** Masks a text that arrives in deltas, so that a credential is found even if it spans several of them. */
export class StreamMasker {
  /** The end of the text so far. It exists only in memory. */
  #context = "";

  maskDelta(delta: string, createMask: CreateMask): string {
    const offset = this.#context.length;
    const text = this.#context + delta;
    const spans = findCredentials(text, findIncompleteCredentials(text));
    this.#context = getContext(text, spans.at(-1));
    const deltaSpans = spans
      .filter(({ end }) => end > offset)
      .map(({ start, end }) => ({ start: Math.max(0, start - offset), end: end - offset }));
    // Equal masks for fragments of a few characters would be a substitution cipher, so those get random masks.
    const isFragment = (part: string) =>
      part.length < minDigestLength && (delta.startsWith(part) || delta.endsWith(part));
    const createDeltaMask = (part: string) => createMask(isFragment(part) ? randomUUID() : part);
    // The previous delta may be unrelated text that hides the start of a name or token in this one.
    return replaceSpans(delta, offset === 0 ? deltaSpans : findCredentials(delta, deltaSpans), createDeltaMask);
  }
}

/** The end of `text`, preceded by the start of `lastSpan` if that credential is long and may continue. */
function getContext(text: string, lastSpan: Span | undefined): string {
  const tailStart = Math.max(0, text.length - contextLength);
  let context = text.slice(tailStart);
  if (lastSpan?.end === text.length && lastSpan.start - contextLength < tailStart) {
    const headEnd = lastSpan.start + contextLength;
    const head = text.slice(Math.max(0, lastSpan.start - contextLength), headEnd);
    context = head + text.slice(Math.max(headEnd, tailStart));
  }
  // A slice would keep the whole delta in memory.
  return structuredClone(context);
}

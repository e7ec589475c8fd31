import { COLLECTION_STYLE, EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE } from "js-yaml";
import { limits } from "../../source/limits.js";

/** The text range of a YAML node. Unlike a finding's span, it includes the end of a collection and a scalar's quotes. */
export interface LayoutNode {
  start: number;
  end: number;
  anchor?: string;
  alias?: string;
  /** A number that would be printed differently, such as `1.10`. */
  isNonCanonicalNumber?: boolean;
  collection?: { isList: boolean; isFlow: boolean; entries: LayoutEntry[] };
}

/** A key with its value, or an item with its dash. In a block collection, the range includes trailing comments. */
export interface LayoutEntry {
  start: number;
  end: number;
  /** The key, or the index of an item. */
  name: string;
  key: LayoutNode | undefined;
  value: LayoutNode;
}

/** The ranges of the nodes and comments in a YAML text. */
export interface YamlLayout {
  root: LayoutNode;
  /** Returns the comments that begin between the offsets `start` and `end`. */
  getComments(start: number, end: number): string[];
}

/** Returns the zero-based column of `offset` in `text`. */
export const getColumn = (text: string, offset: number): number => offset - text.lastIndexOf("\n", offset - 1) - 1;

/** Computes the layout of `text`, which is one valid YAML document. */
export function parseLayout(text: string): YamlLayout {
  const events = parseEvents(text, { maxDepth: limits.depth });
  const commentsByOffset = new Map<number, string>();
  // The first event opens the document.
  let eventIndex = 1;
  let cursor = 0;

  /** Moves the cursor to `end` over text that has no scalar, in which every `#` after white space starts a comment. */
  function advanceTo(end: number): void {
    if (end <= cursor) return;
    for (const match of text.slice(cursor, end).matchAll(/(?<!\S)#.*/g))
      commentsByOffset.set(cursor + match.index, match[0]);
    cursor = end;
  }

  function getMatchEnd(stickyPattern: RegExp): number {
    stickyPattern.lastIndex = cursor;
    return cursor + stickyPattern.exec(text)![0].length;
  }

  /** Returns the offset of the next token, and moves the cursor past it if it is one of `indicators`. */
  function skipIndicator(indicators: string): number {
    const offset = getMatchEnd(/(?:[\s,]|#.*)*/y);
    if (offset < text.length && indicators.includes(text[offset]!)) advanceTo(offset + 1);
    return offset;
  }

  function readNode(): LayoutNode {
    const event = events[eventIndex++]!;
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return { start: cursor, end: cursor };
    const anchorName = text.slice(event.anchorStart, event.anchorEnd);
    advanceTo(event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return { start: event.anchorStart - 1, end: cursor, alias: anchorName };
    advanceTo(event.tagEnd);
    const node =
      event.type === EVENT_ID.SCALAR
        ? readScalar(event.valueStart, event.valueEnd, event.style)
        : readCollection(event.start, event.type === EVENT_ID.SEQUENCE, event.style === COLLECTION_STYLE.FLOW);
    return anchorName ? { ...node, anchor: anchorName } : node;
  }

  function readScalar(valueStart: number, valueEnd: number, style: number): LayoutNode {
    if (valueStart < 0) return { start: cursor, end: cursor };
    const quoteLength = style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED ? 1 : 0;
    const start = valueStart - quoteLength;
    advanceTo(start);
    const source = text.slice(valueStart, valueEnd + quoteLength);
    // The range of a block scalar excludes its trailing line breaks.
    cursor = valueStart + (source.endsWith("\n") ? source.replace(/\n\s*$/, "") : source).length;
    if (text[cursor - 1] === "\n") cursor--;
    const number = Number(source);
    const isNonCanonicalNumber = style === SCALAR_STYLE.PLAIN && !Number.isNaN(number) && String(number) !== source;
    return { start, end: cursor, isNonCanonicalNumber };
  }

  function readCollection(start: number, isList: boolean, isFlow: boolean): LayoutNode {
    const hasBrackets = isFlow && text[start] === (isList ? "[" : "{");
    advanceTo(hasBrackets ? start + 1 : start);
    const entries: LayoutEntry[] = [];
    while (events[eventIndex]!.type !== EVENT_ID.POP) entries.push(readEntry(isList, isFlow, entries.length));
    eventIndex++;
    if (hasBrackets) skipIndicator("]}");
    return { start, end: cursor, collection: { isList, isFlow, entries } };
  }

  function readEntry(isList: boolean, isFlow: boolean, index: number): LayoutEntry {
    const firstEvent = events[eventIndex]!;
    const start = skipIndicator(isList && !isFlow ? "-" : "");
    const key = isList ? undefined : readNode();
    if (key) skipIndicator(":");
    const value = readNode();
    const name = key && firstEvent.type === EVENT_ID.SCALAR ? getScalarValue(text, firstEvent) : String(index);
    if (!isFlow) {
      // The entry includes the rest of its line, and the following comments that are indented further than it is.
      advanceTo(getMatchEnd(new RegExp(String.raw`.*(?:\n {${getColumn(text, start) + 1},}#.*)*`, "y")));
    }
    return { start, end: cursor, name, key, value };
  }

  const root = readNode();
  advanceTo(text.length);
  const getComments = (start: number, end: number) =>
    [...text.slice(start, end).matchAll(/#/g)].flatMap(({ index }) => commentsByOffset.get(start + index) ?? []);
  return { root, getComments };
}

/** Whether there is a comment inside the entry at `path`, or between it and the previous entry. */
export function hasCommentAt({ root, getComments }: YamlLayout, path: readonly string[]): boolean {
  let node = root;
  let start = 0;
  let end = 0;
  for (const [depth, key] of path.entries()) {
    const entries = node.collection?.entries ?? [];
    const index = entries.findIndex(({ name }) => name === key);
    const entry = entries[index];
    if (!entry) return false;
    node = entry.value;
    start = depth < path.length - 1 ? entry.start : (entries[index - 1]?.end ?? start);
    end = entry.end;
  }
  return getComments(start, end).length > 0;
}

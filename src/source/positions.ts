import { EVENT_ID, type Event, getScalarValue, parseEvents } from "js-yaml";
import type { NodePath } from "../diagnostics/unresolved-finding.js";
import { limits } from "./limits.js";

/** The offsets of a node in the text. A collection's range is empty. */
export interface NodeRange {
  start: number;
  end: number;
  key?: NodeRange;
  children?: Map<string, NodeRange>;
}

/** Returns the range of the root node, with those of its descendants. */
export function indexPositions(text: string): NodeRange {
  const events = parseEvents(text, { maxDepth: limits.depth });
  const anchors = new Map<string, NodeRange>();
  let eventIndex = 1;

  function read(): NodeRange {
    const event = events[eventIndex++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return { start: 0, end: 0 };
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS)
      return { start: event.anchorStart, end: event.anchorEnd, ...anchors.get(anchor) };
    const node =
      event.type === EVENT_ID.SCALAR
        ? { start: event.valueStart, end: event.valueEnd }
        : { start: event.start, end: event.start, children: readChildren(event) };
    if (anchor) anchors.set(anchor, node);
    return node;
  }

  function readChildren(parent: Event): Map<string, NodeRange> {
    const children = new Map<string, NodeRange>();
    for (let event = events[eventIndex]; event && event.type !== EVENT_ID.POP; event = events[eventIndex]) {
      if (parent.type === EVENT_ID.SEQUENCE) {
        children.set(String(children.size), read());
        continue;
      }
      const name = event.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : "";
      const key = read();
      const isList = events[eventIndex]?.type === EVENT_ID.SEQUENCE;
      const value = { ...read(), key };
      const sources = name !== "<<" ? [] : isList ? [...value.children!.values()] : [value];
      for (const [merged, node] of sources.flatMap((source) => [...(source.children ?? [])])) {
        if (!children.has(merged)) children.set(merged, node);
      }
      children.set(name, value);
    }
    eventIndex++;
    return children;
  }

  return read();
}

/** Returns the node at `path`, or its nearest ancestor that exists. */
export function findNode(root: NodeRange, path: NodePath): NodeRange {
  let node = root;
  for (const step of path) {
    const child = node.children?.get(String(step));
    if (!child) break;
    node = child;
  }
  return node;
}

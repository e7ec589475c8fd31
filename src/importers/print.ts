import { randomUUID } from "node:crypto";
import { COLLECTION_STYLE, dump, type Node, SCALAR_STYLE } from "js-yaml";
import { messageGroupKeys } from "../ir/program.js";

const maxTextWidth = 120;
/** Prettier's default print width. It reformats a longer flow collection, but leaves text unchanged. */
const maxFlowLineWidth = 80;
const maxFlowScalarLength = 60;
const maxFlowMapSize = 4;

/** Matches only text that never needs quotes. */
const plainScalarPattern = /^(?!(?:y|n|yes|no|on|off)$)[a-z_$][\w ?|/.$-]*(?<! )$/i;

/** The sections of a definition that map names to types or messages. */
export const entrySections: ReadonlySet<string> = new Set(["types", ...messageGroupKeys]);

/** Prints `definition` as YAML, with short collections on one line and a blank line between entries. */
export const printDefinition = (definition: Readonly<Record<string, unknown>>): string =>
  Object.entries(definition)
    .map(([key, value]) => (typeof value === "object" ? "\n" : "") + printCollection({ [key]: value }, 0))
    .join("");

/** Prints a map or list, without indentation, as it appears at `depth` in a definition. `isFlow` forces one line. */
export function printCollection(collection: object, depth: number, isFlow = false): string {
  // js-yaml pads both braces and brackets, and Prettier only braces. Removing the sentinels removes that padding.
  const sentinel = `edge${randomUUID()}`;
  const paddedText = dump(collection, {
    lineWidth: maxTextWidth - 2 * depth,
    noRefs: true,
    quoteStyle: "double",
    flowBracketPadding: true,
    transform: ([document]) => {
      const root = document!.contents!;
      if (isFlow && "items" in root) root.style = COLLECTION_STYLE.FLOW;
      else setStyles(root, depth, Infinity);
      insertSentinels(root, sentinel, false);
    },
  });
  const text = paddedText.replaceAll(` ${sentinel}, `, "").replaceAll(`, ${sentinel} `, "");
  const isEntrySection = depth === 0 && entrySections.has(Object.keys(collection)[0] ?? "");
  // Only the key of an entry is indented by exactly two spaces.
  return isEntrySection ? text.replace(/(?<=\n.+\n+)^(?= {2}\S)/gm, "\n") : text;
}

/** Adds `sentinel` as the first and last item of each non-empty flow sequence in `node`. */
function insertSentinels(node: Node, sentinel: string, isParentFlow: boolean): void {
  if (node.kind === "alias" || node.kind === "scalar") return;
  const isFlow = isParentFlow || node.style === COLLECTION_STYLE.FLOW;
  if (node.kind === "mapping") {
    for (const { value } of node.items) insertSentinels(value, sentinel, isFlow);
    return;
  }
  for (const item of node.items) insertSentinels(item, sentinel, isFlow);
  if (!isFlow || node.items.length === 0) return;
  const tag = "tag:yaml.org,2002:str";
  const scalar: Node = { kind: "scalar", tag, tagged: false, style: SCALAR_STYLE.PLAIN, value: sentinel };
  node.items = [scalar, ...node.items, scalar];
}

/** Sets the flow style on each collection that fits on its line, on which `node` starts at `column`. */
function setStyles(node: Node, depth: number, column: number): void {
  if (node.kind === "alias") return;
  if (node.kind === "scalar") {
    // A block scalar would include the blank line after it.
    if (node.value.endsWith("\n")) node.style = SCALAR_STYLE.DOUBLE_QUOTED;
    return;
  }
  const allowsFlow = depth > 2 || (depth === 2 && isSimpleEntry(node));
  if (allowsFlow && column + getFlowWidth(node, 0) <= maxFlowLineWidth) {
    node.style = COLLECTION_STYLE.FLOW;
  } else if (node.kind === "sequence") {
    for (const item of node.items) setStyles(item, depth + 1, 2 * depth + 2);
  } else {
    for (const { key, value } of node.items) setStyles(value, depth + 1, 2 * depth + getFlowWidth(key, 0) + 2);
  }
}

/** Whether a whole type or message may be printed on one line, as an enum or a constrained scalar is. */
function isSimpleEntry(node: Node): boolean {
  if (node.kind !== "mapping" || isScalar(node.items[0]?.key, "type")) return true;
  return node.items.every(({ key, value }) => value.kind === "sequence" || isScalar(key, "open"));
}

const isScalar = (node: Node | undefined, value: string) => node?.kind === "scalar" && node.value === value;

/** Returns an upper bound for the width of `node` on one line, or `Infinity` for long text and deeply nested maps. */
function getFlowWidth(node: Node, mapDepth: number): number {
  if (node.kind === "alias") return Infinity;
  if (node.kind === "scalar") return getScalarWidth(node.value);
  if (node.items.length === 0) return "{}".length;
  if (node.kind === "sequence") {
    if (node.items.some((item) => item.kind === "mapping")) return Infinity;
    return node.items.reduce((width, item) => width + getFlowWidth(item, mapDepth) + ", ".length, 0);
  }
  if (mapDepth > 1 || node.items.length > maxFlowMapSize) return Infinity;
  let width = "{}".length;
  for (const { key, value } of node.items) {
    width += getFlowWidth(key, 0) + ": ".length + getFlowWidth(value, mapDepth + 1) + ", ".length;
  }
  return width;
}

function getScalarWidth(text: string): number {
  if (text.includes("\n") || text.length > maxFlowScalarLength) return Infinity;
  if (plainScalarPattern.test(text)) return text.length;
  // A character outside printable ASCII can be escaped or two columns wide.
  return JSON.stringify(text).length + (text.match(/[^ -~]/g)?.length ?? 0);
}

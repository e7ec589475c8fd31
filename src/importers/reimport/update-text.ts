import { isRecord, isSameJson } from "../../json-schema/json.js";
import { parseJson } from "../../source/json.js";
import { entrySections, printCollection } from "../print.js";
import { toRawMap, type RawMap } from "../shorthands/long-form.js";
import { type EntryEdit, planListEdits, planMapEdits } from "./plan-entries.js";
import { getColumn, type LayoutEntry, type LayoutNode, type YamlLayout } from "./yaml-layout.js";

/** How the entries of one collection are formatted. */
interface CollectionStyle {
  isList: boolean;
  isFlow: boolean;
  /** A flow collection whose first entry is on the line of its bracket. */
  isInline: boolean;
  /** A line feed and the indentation of the entries. */
  lineBreak: string;
  /** The text before an added entry. */
  separator: string;
}

/** Edits the YAML or JSON `text`, which parses to `oldValue`, so that it parses to `newValue`. Other text is unchanged. */
export function updateText(text: string, layout: YamlLayout, oldValue: RawMap, newValue: RawMap): string {
  const { root } = layout;
  const rootText = new TextEditor(text, layout).editCollection(root, oldValue, newValue, []);
  return text.slice(0, root.start) + rootText + text.slice(root.end);
}

class TextEditor {
  /** The anchors whose value is changed or removed. Each alias of one is replaced by its value. */
  readonly #staleAnchors = new Set<string>();
  readonly #isJson: boolean;

  constructor(
    private readonly text: string,
    private readonly layout: YamlLayout,
  ) {
    this.#isJson = parseJson(text) !== undefined || /^\s*\{\s*"/.test(text);
  }

  /** Returns the new text of the non-empty collection `node`. */
  editCollection(node: LayoutNode, oldValue: unknown, newValue: unknown, path: readonly string[]): string {
    const { text } = this;
    const { entries } = node.collection!;
    const style = this.#getStyle(node, path);
    const separators = new Map(
      entries.slice(1).map((entry, index) => [entry, text.slice(entries[index]!.end, entry.start)]),
    );

    let body = "";
    let isFirst = true;
    for (const edit of this.#planEdits(entries, oldValue, newValue)) {
      const { entry } = edit;
      const oldSeparator = entry && separators.get(entry);
      if (entry && edit.newValue === undefined && !edit.isVerbatim) {
        this.#invalidateAnchors(entry.value);
        // The comments of a removed entry are kept.
        for (const comment of this.layout.getComments(entry.start - (oldSeparator?.length ?? 0), entry.end)) {
          body += style.lineBreak + comment + (style.isFlow ? style.lineBreak : "");
        }
        continue;
      }
      const separator = oldSeparator ?? style.separator;
      body += style.isFlow && isFirst ? separator.replace(",", "") : separator;
      body += this.#editEntry(edit, path, style);
      isFirst = false;
    }
    return text.slice(node.start, entries[0]!.start) + body.trimStart() + text.slice(entries.at(-1)!.end, node.end);
  }

  #getStyle(node: LayoutNode, path: readonly string[]): CollectionStyle {
    const { text } = this;
    const { entries, isFlow, isList } = node.collection!;
    const { start } = entries[0]!;
    const linePrefix = text.slice(start - getColumn(text, start), start);
    const lineBreak = `\n${/^[ \t]*$/.test(linePrefix) ? linePrefix : " ".repeat(linePrefix.length)}`;
    const isInline = isFlow && !text.slice(node.start, start).includes("\n");
    const hasBlankLines = path.length === 0 || (path.length === 1 && entrySections.has(path[0]!));
    const flowSeparator = isInline ? ", " : `,${lineBreak}`;
    const blockSeparator = hasBlankLines ? `\n${lineBreak}` : lineBreak;
    return { isList, isFlow, isInline, lineBreak, separator: isFlow ? flowSeparator : blockSeparator };
  }

  #planEdits(entries: readonly LayoutEntry[], oldValue: unknown, newValue: unknown): EntryEdit[] {
    if (Array.isArray(newValue)) return planListEdits(entries, oldValue as unknown[], newValue);
    const { text } = this;
    const { start } = entries[0]!;
    const previousLineStart = text.lastIndexOf("\n", start - getColumn(text, start) - 2) + 1;
    return planMapEdits(entries, toRawMap(oldValue), toRawMap(newValue), {
      hasLeadingComment: /(?:^|\n)[ \t]*#.*\n[ \t]*$/.test(text.slice(previousLineStart, start)),
      usesStaleAnchor: ({ value }) => this.#usesStaleAnchor(value),
    });
  }

  #editEntry(edit: EntryEdit, path: readonly string[], style: CollectionStyle): string {
    const { text } = this;
    const { entry, name, oldValue, newValue } = edit;
    if (!entry) return this.#printEntry(edit, path.length, style);
    const { value } = entry;
    const trailingText = text.slice(value.end, entry.end);
    if (edit.isVerbatim || (isSameJson(oldValue, newValue) && !this.#usesStaleAnchor(value))) {
      return this.#getKeyText(entry, name) + text.slice(value.start, value.end) + trailingText;
    }
    if (this.#canEditEntries(value, newValue, style.isFlow)) {
      if (value.anchor) this.#staleAnchors.add(value.anchor);
      return (
        this.#getKeyText(entry, name) + this.editCollection(value, oldValue, newValue, [...path, name]) + trailingText
      );
    }

    this.#invalidateAnchors(value);
    const printed = this.#printEntry(edit, path.length, style);
    // After several lines, a trailing comment could become part of a block scalar, so it moves above the entry.
    const keepsTrailingText = !printed.includes("\n") && !trailingText.includes("\n");
    const comments = this.layout.getComments(entry.start, keepsTrailingText ? value.end : entry.end);
    return [...comments, keepsTrailingText ? printed + trailingText : printed].join(style.lineBreak);
  }

  /** Returns the text of `entry` before its value. `name` can differ from its key only by a trailing `?`. */
  #getKeyText({ start, key, value, name: oldName }: LayoutEntry, name: string): string {
    const { text } = this;
    if (!key || name === oldName) return text.slice(start, value.start);
    const newKey = text.slice(key.start, key.end).replace(/\??(["']?)$/, name.endsWith("?") ? "?$1" : "$1");
    return newKey + text.slice(key.end, value.start);
  }

  /** An outermost flow collection on one line is printed again as a whole, since it might no longer fit there. */
  #canEditEntries(node: LayoutNode, newValue: unknown, isParentFlow: boolean): boolean {
    const { collection, start, end } = node;
    if (!collection?.entries.length) return false;
    const hasSameKind = collection.isList ? Array.isArray(newValue) : isRecord(newValue);
    if (!hasSameKind || Object.keys(newValue as object).length === 0) return false;
    return (
      !collection.isFlow || isParentFlow || this.text.slice(start, end).includes("\n") || hasNonCanonicalNumber(node)
    );
  }

  #printEntry({ name, newValue }: EntryEdit, depth: number, style: CollectionStyle): string {
    const collection = style.isList ? [newValue] : { [name]: newValue };
    return this.#printContents(collection, depth, style).replace(/\n(?!\n)/g, style.lineBreak);
  }

  /** Prints `collection` without its brackets. */
  #printContents(collection: object, depth: number, { isFlow, isInline }: CollectionStyle): string {
    if (!isFlow) return printCollection(collection, depth).trimEnd();
    if (!this.#isJson) return printCollection(collection, depth, true).trim().slice(1, -1).trim();
    const indent = isInline ? "" : (/\n([ \t]+)/.exec(this.text)?.[1] ?? "  ");
    return JSON.stringify(collection, null, indent).slice(1, -1).replaceAll(`\n${indent}`, "\n").trim();
  }

  #usesStaleAnchor(node: LayoutNode): boolean {
    if (this.#staleAnchors.size === 0) return false;
    if (node.alias !== undefined) return this.#staleAnchors.has(node.alias);
    return node.collection?.entries.some(({ value }) => this.#usesStaleAnchor(value)) ?? false;
  }

  #invalidateAnchors(node: LayoutNode): void {
    if (node.anchor) this.#staleAnchors.add(node.anchor);
    for (const { value } of node.collection?.entries ?? []) this.#invalidateAnchors(value);
  }
}

const hasNonCanonicalNumber = ({ isNonCanonicalNumber, collection }: LayoutNode): boolean =>
  isNonCanonicalNumber === true || (collection?.entries.some(({ value }) => hasNonCanonicalNumber(value)) ?? false);

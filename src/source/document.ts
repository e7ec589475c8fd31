import { type Finding, createFindingAt, type Span } from "../diagnostics/finding.js";
import {
  type NodePath,
  type NodeLocation,
  toSourceLocation,
  type UnresolvedFinding,
} from "../diagnostics/unresolved-finding.js";
import { parseJson } from "./json.js";
import { checkEntryCount, parseYaml } from "./parse.js";
import { indexPositions, findNode, type NodeRange } from "./positions.js";

/** A YAML or JSON file, which maps the path of each node to its position. */
export class SourceDocument {
  #positions: NodeRange | undefined;
  #lineStarts: number[] | undefined;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  parse(): { value: unknown } | { finding: Finding } {
    const parsed = checkEntryCount(this.text) ?? parseJson(this.text) ?? parseYaml(this.text);
    if ("value" in parsed) {
      const keyOf = /\\(ud|U0000d)[89a-f]/i.test(this.text) ? findKeyWithLoneSurrogate(parsed.value) : undefined;
      if (!keyOf) return parsed;
      const fix = "Write the whole character, or remove the escape.";
      return {
        finding: createFindingAt("syntax", this.getSpan({ keyOf }), "This name has half of a surrogate pair.", { fix }),
      };
    }
    const { code, offset, message, fix } = parsed;
    return { finding: createFindingAt(code, this.#createSpan(offset, offset), message, { fix }) };
  }

  /** Returns the source text of a scalar, which for `1.10` differs from its value. */
  getSourceText(path: NodePath): string {
    const { start, end } = this.#getNode(path);
    return this.text.slice(start, end);
  }

  /** Returns the position of `location`, or of its nearest ancestor that exists. */
  getSpan(location: NodeLocation): Span {
    const { path, isKey, word } = toSourceLocation(location);
    const node = this.#getNode(path);
    // A collection may fill many lines and an empty value none, so those are shown by their key.
    const { start, end } = isKey || node.end <= node.start ? (node.key ?? node) : node;
    const wordIndex = word === undefined ? -1 : findWordIndex(this.text.slice(start, end), word);
    if (wordIndex >= 0) return this.#createSpan(start + wordIndex, start + wordIndex + word!.length);
    return this.#createSpan(Math.max(0, start), end);
  }

  /** Gives each finding its position, and returns them in the order of the file without duplicates. */
  locate(unresolvedFindings: readonly UnresolvedFinding[]): Finding[] {
    const findings = unresolvedFindings.map(({ code, location, message, options }) =>
      createFindingAt(code, this.getSpan(location), message, options),
    );
    const distinct = new Map(findings.map((f) => [`${f.line}:${f.column}:${f.message}`, f]));
    return [...distinct.values()].toSorted((a, b) => a.line - b.line || a.column - b.column);
  }

  #getNode(path: NodePath): NodeRange {
    return findNode((this.#positions ??= indexPositions(this.text)), path);
  }

  #createSpan(start: number, end: number): Span {
    const starts = (this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)]);
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle]! <= start) low = middle;
      else high = middle;
    }
    const lineEnd = (starts[low + 1] ?? this.text.length + 1) - 1;
    const column = start - starts[low]! + 1;
    return { file: this.file, line: low + 1, column, endColumn: column + Math.max(1, Math.min(end, lineEnd) - start) };
  }
}

/** Returns the path of a key that is not valid Unicode, which a URI and most languages cannot hold. */
function findKeyWithLoneSurrogate(value: unknown): NodePath | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, inner] of Object.entries(value)) {
    const rest = /\p{Surrogate}/u.test(key) ? [] : findKeyWithLoneSurrogate(inner);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** Returns the index of `word` as a whole word, such as that of `A` in `AB | A`. */
function findWordIndex(text: string, word: string): number {
  const whole = [...text.matchAll(/[\p{L}\p{M}\p{N}_$.-]+/gu)].find(([found]) => found === word);
  return whole?.index ?? text.indexOf(word);
}

import { type Finding, createFindingAt } from "../../../diagnostics/finding.js";

/** The languages of script blocks that can be scanned. */
export type ScriptLanguage = "js" | "jsx" | "ts" | "tsx";

/** Where a part of a generated module comes from. Lines and columns count from 1. */
export interface OriginalPosition {
  line: number;
  column: number;
  /** The line of the enclosing start tag, since a comment cannot be written between attributes. */
  tagLine: number | undefined;
  /** True for code that the component does not contain, which must not be reported as a site. */
  isSynthetic: boolean;
}

/** The scripts and the template of a component, translated to one TypeScript or JavaScript module. */
export interface ComponentModule {
  /** The absolute path of the component. */
  file: string;
  language: ScriptLanguage;
  text: string;
  /** The parts of the component that could not be translated. */
  findings: Finding[];
  getOriginalPosition(offset: number): OriginalPosition;
}

interface Segment {
  generatedOffset: number;
  sourceOffset: number;
  /** The length of the copied text. Zero for generated syntax that stands for the construct at `sourceOffset`. */
  length: number;
  tagOffset: number | undefined;
  isSynthetic: boolean;
}

/** Builds a `ComponentModule` and records the source offset of everything that it copies from the component. */
export class ModuleWriter {
  language: ScriptLanguage = "js";
  /** The offset of the start tag whose attributes are being written. */
  tagOffset: number | undefined;
  #text = "";
  readonly #segments: Segment[] = [];
  readonly #findings: Finding[] = [];
  readonly #lineStarts: number[];

  constructor(
    readonly file: string,
    readonly source: string,
  ) {
    this.#lineStarts = [0, ...source.matchAll(/\n/g).map(({ index }) => index + 1)];
  }

  /** Appends `code`, which the component has at `sourceOffset`. */
  writeSource(code: string, sourceOffset: number): void {
    this.#addSegment(code, { sourceOffset, length: code.length, isSynthetic: false });
  }

  /** Appends generated syntax, such as `if (`, that stands for the construct at `sourceOffset`. */
  writeSyntax(code: string, sourceOffset: number): void {
    this.#addSegment(code, { sourceOffset, length: 0, isSynthetic: false });
  }

  /** Appends supporting code, in which no site is reported. */
  writeSynthetic(code: string): void {
    const previous = this.#segments.at(-1);
    const sourceOffset = previous ? previous.sourceOffset + previous.length : 0;
    this.#addSegment(code, { sourceOffset, length: 0, isSynthetic: true });
  }

  /** Appends a script block. `language` is the value of its `lang` attribute. */
  writeScript(code: string, sourceOffset: number, language = "js"): void {
    if (!/^[jt]sx?$/.test(language)) {
      this.reportUnscanned(`there is no scanner for <script lang="${language}">.`, sourceOffset);
      return;
    }
    if (language !== "js") this.language = language as ScriptLanguage;
    this.writeSource(code, sourceOffset);
    this.writeSynthetic("\n;\n");
  }

  /** Records that the part of the component at `sourceOffset` is not scanned, because of `cause`. */
  reportUnscanned(cause: string, sourceOffset: number): void {
    const span = { file: this.file, ...this.#getLineAndColumn(sourceOffset) };
    this.#findings.push(
      createFindingAt("unreadable-consumer", span, `This component was not scanned completely: ${cause}`),
    );
  }

  /** Returns the finished module. */
  build(): ComponentModule {
    this.writeSynthetic("\nexport {};\n");
    const segmentOffsets = this.#segments.map(({ generatedOffset }) => generatedOffset);
    const getOriginalPosition = (offset: number): OriginalPosition => {
      const segment = this.#segments[findPrecedingIndex(segmentOffsets, offset)]!;
      const sourceOffset = segment.sourceOffset + Math.min(offset - segment.generatedOffset, segment.length);
      const tagLine = segment.tagOffset === undefined ? undefined : this.#getLineAndColumn(segment.tagOffset).line;
      return { ...this.#getLineAndColumn(sourceOffset), tagLine, isSynthetic: segment.isSynthetic };
    };
    return {
      file: this.file,
      language: this.language,
      text: this.#text,
      findings: this.#findings,
      getOriginalPosition,
    };
  }

  #addSegment(code: string, origin: Pick<Segment, "sourceOffset" | "length" | "isSynthetic">): void {
    this.#segments.push({ ...origin, generatedOffset: this.#text.length, tagOffset: this.tagOffset });
    this.#text += code;
  }

  #getLineAndColumn(sourceOffset: number): { line: number; column: number } {
    const index = findPrecedingIndex(this.#lineStarts, sourceOffset);
    return { line: index + 1, column: sourceOffset - this.#lineStarts[index]! + 1 };
  }
}

/** Returns the index of the last entry of `sortedOffsets` that is not greater than `offset`. */
function findPrecedingIndex(sortedOffsets: readonly number[], offset: number): number {
  let low = 0;
  let high = sortedOffsets.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (sortedOffsets[middle]! <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

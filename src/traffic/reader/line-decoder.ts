import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";

/** The maximum length of a line, in UTF-16 code units. */
export const maxLineLength = 64 * 2 ** 20;

/** Thrown for a line that exceeds `maxLineLength`. */
export class LineTooLongError extends Error {}

/** Decodes chunks of UTF-8 or UTF-16 into lines. It buffers only the incomplete line. */
export class LineDecoder {
  /** The number of the line being read. */
  line = 1;
  #decoder: InstanceType<typeof TextDecoder> | undefined;
  #head = Buffer.alloc(0);
  #incompleteLine = "";
  #isAfterCarriageReturn = false;
  readonly #onLine: (text: string, line: number) => void;

  constructor(onLine: (text: string, line: number) => void) {
    this.#onLine = onLine;
  }

  push(chunk: Uint8Array): void {
    if (!this.#decoder) {
      // The byte-order mark of UTF-16 has two bytes, which may be in separate chunks.
      chunk = this.#head = Buffer.concat([this.#head, chunk]);
      if (chunk.length < 2) return;
      this.#decoder = new TextDecoder(getBOMEncoding(chunk) ?? "utf-8");
    }
    const text = this.#normalizeLineEndings(this.#decoder.decode(chunk, { stream: true }));
    let start = 0;
    for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", start)) {
      const lineText = this.#extendLine(text.slice(start, end));
      this.#incompleteLine = "";
      this.#onLine(lineText, this.line++);
      start = end + 1;
    }
    this.#incompleteLine = this.#extendLine(text.slice(start));
  }

  /** Returns the text after the last line ending. */
  flush(): string {
    return this.#incompleteLine + (this.#decoder?.decode() ?? this.#head.toString());
  }

  #extendLine(text: string): string {
    if (this.#incompleteLine.length + text.length > maxLineLength) throw new LineTooLongError();
    return this.#incompleteLine + text;
  }

  /** Converts each CR and CRLF to LF. A CRLF may span two chunks. */
  #normalizeLineEndings(text: string): string {
    if (text === "") return text;
    const rest = this.#isAfterCarriageReturn && text.startsWith("\n") ? text.slice(1) : text;
    this.#isAfterCarriageReturn = rest.endsWith("\r");
    return rest.includes("\r") ? rest.replace(/\r\n?/g, "\n") : rest;
  }
}

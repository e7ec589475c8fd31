/** Receives the lines of a byte stream. */
export interface LineListener {
  onLine(text: string): void;
  /** Called instead of `onLine` for a line that exceeds the limit. */
  onOversizedLine(byteCount: number): void;
}

/** Splits chunks of bytes into lines. */
export interface LineSplitter {
  push: (chunk: Buffer) => void;
  /** Emits the last line, if it has no line ending. */
  flush: () => void;
}

const lineFeed = 0x0a;

/** Creates a splitter that buffers at most `maxBytes`. */
export function createLineSplitter(maxBytes: number, listener: LineListener): LineSplitter {
  let parts: Buffer[] = [];
  let byteCount = 0;

  function appendPart(part: Buffer): void {
    byteCount += part.length;
    if (byteCount > maxBytes) parts = [];
    else if (part.length > 0) parts.push(part);
  }

  function emitLine(): void {
    const line = Buffer.concat(parts);
    const lineByteCount = byteCount;
    parts = [];
    byteCount = 0;
    if (lineByteCount > maxBytes) listener.onOversizedLine(lineByteCount);
    else listener.onLine(line.toString());
  }

  return {
    push(chunk) {
      let start = 0;
      for (let end = chunk.indexOf(lineFeed); end !== -1; end = chunk.indexOf(lineFeed, start)) {
        appendPart(chunk.subarray(start, end));
        emitLine();
        start = end + 1;
      }
      appendPart(chunk.subarray(start));
    },
    flush() {
      if (byteCount > 0) emitLine();
    },
  };
}

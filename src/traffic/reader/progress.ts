import { basename } from "node:path";
import type { WriteStream } from "node:tty";
import { escapeControlCharacters } from "../../diagnostics/terminal.js";
import type { TraceSource } from "./input.js";

const intervalMs = 250;

/** Wraps `source` so that it updates one line of `terminal` while it is read. A short read shows nothing. */
export function withProgress(source: TraceSource, terminal: WriteStream | undefined): TraceSource {
  if (!terminal?.isTTY) return source;
  const name = escapeControlCharacters(basename(source.file));
  const writeStatus = (text: string) => terminal.write(`\r${text.slice(0, (terminal.columns || 80) - 1)}\x1b[K`);
  async function* open(): AsyncIterable<Uint8Array> {
    const startTime = Date.now();
    let updateTime = startTime;
    let byteCount = 0;
    try {
      for await (const chunk of source.open()) {
        yield chunk;
        byteCount += chunk.length;
        if (Date.now() - updateTime < intervalMs) continue;
        updateTime = Date.now();
        const percentage = source.size >= byteCount ? ` (${Math.floor((100 * byteCount) / source.size)}%)` : "";
        writeStatus(`Checked ${(byteCount / 2 ** 20).toFixed(1)} MB${percentage} of ${name}`);
      }
    } finally {
      if (updateTime !== startTime) writeStatus("");
    }
  }
  return { ...source, open };
}

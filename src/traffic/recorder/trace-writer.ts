import { writeFileSync } from "node:fs";
import type { Side } from "../../ir/program.js";
import type { LineListener } from "./line-splitter.js";
import type { LineEncoder } from "./line-encoder.js";

/** A longer line is forwarded, but not recorded. */
export const maxLineBytes = 64 * 2 ** 20;

/** Writes each line of a trace synchronously, so that none is lost when the process is killed. It never throws. */
export class TraceWriter {
  /** False once a write has failed. Nothing is written after that, so a trace has no gaps. */
  isComplete = true;
  readonly #startTime = performance.now();

  constructor(
    private readonly descriptor: number,
    private readonly encodeLine: LineEncoder,
    private readonly printWarning: (text: string) => void,
  ) {}

  /** Creates a listener that records the lines that `from` sends. */
  createListener(from: Side): LineListener {
    return {
      onLine: (text) => this.#recordLine(from, text),
      onOversizedLine: (byteCount) => this.#recordOversizedLine(from, byteCount),
    };
  }

  #recordLine(from: Side, text: string): void {
    const byteCount = Buffer.byteLength(text);
    if (byteCount > maxLineBytes) return this.#recordOversizedLine(from, byteCount);
    const trimmed = text.trim();
    if (trimmed === "" || !this.isComplete) return;
    try {
      this.#writeEntry(from, this.encodeLine(from, trimmed));
    } catch (error) {
      this.#recordOmission(from, `it could not be masked (${(error as Error).message})`);
    }
  }

  #recordOversizedLine(from: Side, byteCount: number): void {
    this.#recordOmission(from, `its ${byteCount} bytes are over the limit of ${maxLineBytes / 2 ** 20} MB`);
  }

  #recordOmission(from: Side, reason: string): void {
    this.printWarning(`A line from the ${from} is not in the trace: ${reason}.`);
    this.#writeEntry(from, `"omitted":${JSON.stringify(reason)}`);
  }

  #writeEntry(from: Side, members: string): void {
    if (!this.isComplete) return;
    const elapsedMs = Math.round((performance.now() - this.#startTime) * 1000) / 1000;
    try {
      writeFileSync(this.descriptor, `{"t":${elapsedMs},"from":"${from}",${members}}\n`);
    } catch (error) {
      this.isComplete = false;
      this.printWarning(`Cannot write the trace: ${(error as Error).message}. The connection continues unrecorded.`);
    }
  }
}

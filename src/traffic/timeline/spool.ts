import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const blockLength = 256 * 1024;

/** An append-only list of lines, which can be iterated any number of times. */
export interface LineLog extends Iterable<string> {
  append(line: string): void;
}

interface Block {
  position: number;
  size: number;
}

/**
 * Stores long logs in one temporary file. The last line of a trace can cause a violation at any earlier line, so nothing
 * can be discarded before the end. The file is unlinked, so even a killed process does not leave it on disk.
 */
export class Spool {
  #descriptor: number | undefined;
  #size = 0;

  createLog(): LineLog {
    const blocks: Block[] = [];
    const readBlock = (block: Block) => this.#readBlock(block);
    let buffer: string[] = [];
    let bufferLength = 0;
    return {
      append: (line) => {
        buffer.push(line);
        bufferLength += line.length;
        if (bufferLength < blockLength) return;
        blocks.push(this.#writeBlock(buffer.join("\n")));
        buffer = [];
        bufferLength = 0;
      },
      *[Symbol.iterator]() {
        for (const block of blocks) yield* readBlock(block).split("\n");
        yield* buffer;
      },
    };
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #writeBlock(text: string): Block {
    const bytes = Buffer.from(text);
    const block = { position: this.#size, size: bytes.length };
    this.#descriptor ??= openUnlinkedFile();
    writeFileSync(this.#descriptor, bytes);
    this.#size += bytes.length;
    return block;
  }

  #readBlock({ position, size }: Block): string {
    const bytes = Buffer.alloc(size);
    readSync(this.#descriptor!, bytes, 0, size, position);
    return bytes.toString();
  }
}

function openUnlinkedFile(): number {
  const path = join(tmpdir(), `protocol-timeline-${randomUUID()}`);
  const descriptor = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return descriptor;
}

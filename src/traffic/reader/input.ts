import { createReadStream, statSync } from "node:fs";
import { resolve } from "node:path";
import { Failure } from "../../diagnostics/failure.js";

/** A path, or a stream with the file name that its findings get. */
export type TraceInput = string | { name: string; bytes: AsyncIterable<Uint8Array> };

/** An input that exists, and has not been opened yet. */
export interface TraceSource {
  file: string;
  /** In bytes, or 0 for a stream. */
  size: number;
  open(): AsyncIterable<Uint8Array>;
}

/** Returns the source of `input`. It rejects an invalid path immediately, before any other input is read. */
export function resolveInput(input: TraceInput): TraceSource {
  if (typeof input !== "string") return { file: input.name, size: 0, open: () => input.bytes };
  const stats = statSync(input, { throwIfNoEntry: false });
  if (!stats) throw new Failure(`${input} does not exist.`);
  if (stats.isDirectory()) throw new Failure(`${input} is a directory. Pass the paths of the files in it.`);
  return { file: resolve(input), size: stats.size, open: () => createReadStream(input) };
}

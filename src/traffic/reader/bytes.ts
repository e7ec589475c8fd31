import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";

const gzipMagicNumber = Buffer.of(0x1f, 0x8b);

/** Returns enough of the first bytes of `source` to detect gzip, and all of its chunks, including those bytes. */
async function peekHead(
  source: AsyncIterable<Uint8Array>,
): Promise<{ head: Buffer; chunks: AsyncIterable<Uint8Array> }> {
  const iterator = source[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < gzipMagicNumber.length) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* readChunks() {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, chunks: readChunks() };
}

/** Passes each chunk of `source` to `onChunk`, decompressed if it is gzip. Returns the error of invalid gzip data. */
export async function readBytes(
  source: AsyncIterable<Uint8Array>,
  onChunk: (chunk: Uint8Array) => void,
): Promise<string | undefined> {
  const { head, chunks } = await peekHead(source);
  if (!head.subarray(0, gzipMagicNumber.length).equals(gzipMagicNumber)) {
    for await (const chunk of chunks) onChunk(chunk);
    return undefined;
  }
  // An iterator would drop its buffered chunks on a gzip error. This sink buffers nothing.
  const sink = new Writable({
    write(chunk: Buffer, _encoding, done) {
      try {
        onChunk(chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    },
  });
  try {
    await pipeline(chunks, createGunzip({ chunkSize: 2 ** 16 }), sink);
    return undefined;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code?.startsWith("Z_")) return message;
    throw error;
  }
}

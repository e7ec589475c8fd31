import { defaultMaxMessageBytes, isOverByteLimit, Inbox, MessageTooLargeError, DrainSignal } from "./transport.js";
import type { Transport, TransportOptions } from "./transport.js";

// Declared here so that this file compiles with or without @types/node.
declare const process: { nextTick(run: () => void): void };
declare const Buffer: { byteLength(text: string): number };
declare const setImmediate: (run: () => void) => unknown;

interface Stream {
  readonly destroyed: boolean;
  on(event: "data", listener: (chunk: string) => void): unknown;
  on(event: "error", listener: (error: Error) => void): unknown;
  on(event: "end" | "close" | "drain", listener: () => void): unknown;
  destroy(): unknown;
}

/** The part of Node's `Readable` that is used. */
export interface Input extends Stream {
  setEncoding(encoding: "utf8"): unknown;
  pause(): unknown;
  resume(): unknown;
}

/** The part of Node's `Writable` that is used. */
export interface Output extends Stream {
  write(text: string): boolean;
  end(): unknown;
}

/** Creates a transport with one message on each line of two Node streams. For a socket, pass it as both. */
export function streamTransport(input: Input, output: Output, options: TransportOptions = {}): Transport {
  // By default a socket ends its output as soon as its input ends, which would drop the remaining responses.
  if ((input as Stream) === output) Object.assign(input, { allowHalfOpen: true });
  const lines = createLineConnection(input, output, options, (error) => lines.end(error));
  return lines.transport;
}

/** Creates a line-based transport. `onStreamEnd` is called when a stream ends or fails, and must lead to a call of `end`. */
export function createLineConnection(
  input: Input,
  output: Output,
  options: TransportOptions,
  onStreamEnd: (error?: Error) => void,
) {
  const { maxMessageBytes = defaultMaxMessageBytes } = options;
  const inbox = new Inbox(() => input.resume());
  const writer = createLineWriter(output);
  const read = createLineReader(maxMessageBytes, (line) => inbox.deliver(line));
  let inputEnded = false;

  function end(error?: Error) {
    if (inbox.closeState) return;
    inbox.end(error);
    writer.end();
    // A socket closes by itself once both halves have ended. Destroying it would drop the last writes.
    if (error || (input as Stream) !== output) input.destroy();
  }

  function readChunk(chunk: string) {
    if (!read(chunk)) onStreamEnd(new MessageTooLargeError("incoming", maxMessageBytes));
    else if (inbox.backlog > 0) input.pause();
  }

  const onInputClosed = () => inputEnded || onStreamEnd(new Error("The input was closed before its end."));
  input.setEncoding("utf8");
  input.on("data", readChunk);
  input.on("end", () => {
    inputEnded = true;
    readChunk("\n");
    // Messages that the last handler sends within the current tick are still written.
    inbox.endInput(() => setImmediate(() => onStreamEnd()));
  });
  input.on("close", onInputClosed);
  input.on("error", onStreamEnd);
  output.on("error", onStreamEnd);
  output.on("close", () => {
    if (writer.end()) onStreamEnd(inputEnded ? undefined : new Error("The output was closed."));
  });
  if (input.destroyed || output.destroyed) setImmediate(() => onStreamEnd(new Error("The stream was already closed.")));

  const transport: Transport = {
    listen: (receiver) => inbox.listen(receiver),
    send(text) {
      if (isOverByteLimit(text, maxMessageBytes)) throw new MessageTooLargeError("outgoing", maxMessageBytes);
      // In JSON a line break can only be white space.
      return writer.write(text.includes("\n") ? text.replace(/\n/g, " ") : text);
    },
    close() {
      writer.end();
      inbox.resume();
    },
    destroy() {
      end();
      output.destroy();
    },
    pause: () => inbox.pause(),
    resume: () => inbox.resume(),
  };
  return { transport, end, flush: writer.flush };
}

/** Returns a function that splits chunks into lines. It returns false once a line, even a partial one, exceeds `limit`. */
function createLineReader(limit: number, onLine: (line: string) => void): (chunk: string) => boolean {
  let partial = "";
  let partialBytes = 0;
  return (chunk) => {
    let start = 0;
    for (let lineEnd = chunk.indexOf("\n"); lineEnd >= 0; lineEnd = chunk.indexOf("\n", start)) {
      // Trimming also removes a carriage return and a byte order mark.
      const line = (partial + chunk.slice(start, lineEnd)).trim();
      if (isOverByteLimit(line, limit)) return false;
      partial = "";
      partialBytes = 0;
      start = lineEnd + 1;
      if (line !== "") onLine(line);
    }
    if (start === chunk.length) return true;
    const rest = chunk.slice(start);
    partial += rest;
    partialBytes += Buffer.byteLength(rest);
    return partialBytes <= limit + (rest.endsWith("\r") ? 1 : 0);
  };
}

const batchLength = 16 * 1024;

/** Writes the first line of a tick immediately, and batches the later ones until the end of the tick. */
function createLineWriter(output: Output) {
  const drainSignal = new DrainSignal();
  let batch = "";
  let isBatching = false;
  let isFull = false;
  let ended = false;

  function flush() {
    if (batch === "") return;
    const text = batch;
    batch = "";
    if (!output.write(text)) isFull = true;
  }

  function endTick() {
    isBatching = false;
    flush();
  }

  output.on("drain", () => {
    isFull = false;
    drainSignal.resolve();
  });

  return {
    flush,
    write(line: string): Promise<void> | undefined {
      if (ended) return undefined;
      batch += `${line}\n`;
      if (!isBatching) {
        isBatching = true;
        flush();
        process.nextTick(endTick);
      } else if (batch.length >= batchLength) flush();
      return isFull ? drainSignal.wait() : undefined;
    },
    /** Returns whether the output was still open. */
    end(): boolean {
      if (ended) return false;
      ended = true;
      flush();
      output.end();
      drainSignal.resolve();
      return true;
    },
  };
}

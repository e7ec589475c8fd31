import { constants } from "node:buffer";
import type { Readable, Writable } from "node:stream";
import type { Side } from "../../ir/program.js";
import type { Transport } from "../../runtime/transport.js";
import { type Fault, withFault } from "../fault-injection/with-fault.js";
import type { Server } from "./server.js";
import { maxLineBytes, type TraceWriter } from "./trace-writer.js";
import { createLineSplitter, type LineSplitter } from "./line-splitter.js";

/** The two peers of a recorded connection, and its trace. */
export interface RecordedConnection {
  client: { input: Writable; output: Readable };
  server: Server;
  trace: TraceWriter;
}

/** Forwards and records bytes as they arrive. Resolves when all of the server's output has been forwarded. */
export async function forwardBytes({ client, server, trace }: RecordedConnection): Promise<void> {
  function forwardStream(from: Side, source: Readable, sink: Writable): LineSplitter {
    const splitter = createLineSplitter(maxLineBytes, trace.createListener(from));
    source.on("end", splitter.flush).on("data", (chunk: Buffer) => {
      splitter.push(chunk);
      writeWithBackpressure(source, sink, chunk);
    });
    return splitter;
  }
  const clientSplitter = forwardStream("client", client.output, server.input);
  const serverSplitter = forwardStream("server", server.output, client.input);
  void server.exited.then(clientSplitter.flush);
  await server.drained;
  serverSplitter.flush();
}

/** Forwards whole lines through `faults`, and records them on the client's side. Resolves when the faults close. */
export function forwardWithFaults(connection: RecordedConnection, faults: readonly Fault[]): Promise<void> {
  const { client, server, trace } = connection;
  const listeners = { client: trace.createListener("client"), server: trace.createListener("server") };
  function readLines(from: Side, source: Readable, onLine: (text: string) => void): LineSplitter {
    const splitter = createLineSplitter(constants.MAX_STRING_LENGTH / 2, { ...listeners[from], onLine });
    source.on("data", splitter.push).on("end", splitter.flush);
    return splitter;
  }

  let transport: Transport = {
    listen(receiver) {
      const splitter = readLines("server", server.output, (text) => receiver.message(text));
      void server.drained.then(splitter.flush).then(() => receiver.closed());
    },
    send: (text) => writeWithBackpressure(client.output, server.input, `${text}\n`),
    close: () => void server.input.end(),
  };
  const kill = () => void server.kill("SIGKILL");
  for (const fault of faults) transport = withFault(transport, fault, { kill });

  readLines("client", client.output, (text) => {
    listeners.client.onLine(text);
    void transport.send(text);
  });
  return new Promise((resolve) => {
    transport.listen({
      message(text) {
        listeners.server.onLine(text);
        writeWithBackpressure(server.output, client.input, `${text}\n`);
      },
      closed: () => resolve(),
    });
  });
}

/** Writes `data` to `sink`, and pauses `source` until `sink` has drained if its buffer is full. */
function writeWithBackpressure(source: Readable, sink: Writable, data: Buffer | string): void {
  if (!sink.writable || sink.write(data) || source.isPaused()) return;
  source.pause();
  sink.once("drain", () => source.resume());
}

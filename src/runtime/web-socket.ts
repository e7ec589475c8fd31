import { defaultMaxMessageBytes, isOverByteLimit, Inbox, MessageTooLargeError, DrainSignal } from "./transport.js";
import type { Transport, TransportOptions } from "./transport.js";

// Declared here so that this file needs the types of neither a browser nor Node.
declare const setTimeout: (run: () => void, ms: number) => unknown;
declare const TextDecoder: new () => { decode(bytes: ArrayBuffer): string };

/** The part of a standard WebSocket that is used. The `ws` package adds the optional methods. */
export interface StandardWebSocket {
  readonly readyState: number;
  readonly bufferedAmount: number;
  binaryType: string;
  send(text: string): void;
  close(code?: number, reason?: string): void;
  addEventListener(type: "open" | "message" | "error" | "close", listener: (event: unknown) => void): void;
  pause?(): void;
  resume?(): void;
  terminate?(): void;
}

const [connecting, open, closed] = [0, 1, 3];
const cleanCloseCodes = [1000, 1001, 1005];
/** A browser may not send 1009, the standard code. */
const tooLargeCode = 4009;
const bufferLimit = 1024 * 1024;
const pollMs = 4;

/** Creates a transport with one message in each frame of a WebSocket that is open or still connecting. */
export function webSocketTransport(socket: StandardWebSocket, options: TransportOptions = {}): Transport {
  const { maxMessageBytes = defaultMaxMessageBytes } = options;
  const inbox = new Inbox(resumeReading);
  const drainSignal = new DrainSignal();
  const unsent: string[] = [];
  let isClosing = false;
  let isPolling = false;
  let isPaused = false;

  function end(error?: Error) {
    unsent.length = 0;
    inbox.end(error);
    drainSignal.resolve();
    resumeReading();
  }

  /** `ws` throws if a socket that never opened is resumed. */
  function resumeReading() {
    if (isPaused) socket.resume?.();
    isPaused = false;
  }

  /** A WebSocket has no event for an emptied buffer. */
  function poll() {
    isPolling = !inbox.closeState && socket.bufferedAmount > bufferLimit;
    if (isPolling) setTimeout(poll, pollMs);
    else drainSignal.resolve();
  }

  function close() {
    isClosing = true;
    inbox.resume();
    if (unsent.length === 0) socket.close(1000);
  }

  socket.binaryType = "arraybuffer";
  socket.addEventListener("open", () => {
    for (const text of unsent.splice(0)) socket.send(text);
    if (isClosing) close();
    poll();
  });
  socket.addEventListener("message", (event) => {
    const { data } = event as { data: string | ArrayBuffer };
    if (typeof data === "string" ? isOverByteLimit(data, maxMessageBytes) : data.byteLength > maxMessageBytes) {
      end(new MessageTooLargeError("incoming", maxMessageBytes));
      return socket.close(tooLargeCode, "message too large");
    }
    inbox.deliver(typeof data === "string" ? data : new TextDecoder().decode(data));
    if (inbox.backlog === 0 || inbox.closeState) return;
    isPaused = true;
    socket.pause?.();
  });
  socket.addEventListener("error", (event) => {
    const { message, error } = event as { message?: string; error?: { code?: string } };
    const reason = message || error?.code;
    if (isClosing && unsent.length === 0) end();
    else end(new Error(reason ? `The WebSocket failed: ${reason}` : "The WebSocket failed."));
  });
  socket.addEventListener("close", (event) => {
    const { code, reason } = event as { code: number; reason: string };
    // Many servers respond to a close frame by dropping the connection.
    if (cleanCloseCodes.includes(code) || (isClosing && code === 1006)) end();
    else end(new Error(`The WebSocket closed with code ${code}${reason ? `: ${reason}` : "."}`));
  });
  if (socket.readyState === closed) end(new Error("The WebSocket was already closed."));

  return {
    listen: (receiver) => inbox.listen(receiver),
    send(text) {
      if (isOverByteLimit(text, maxMessageBytes)) throw new MessageTooLargeError("outgoing", maxMessageBytes);
      if (isClosing || inbox.closeState || socket.readyState > open) return undefined;
      if (socket.readyState === connecting || unsent.length > 0) {
        unsent.push(text);
        return drainSignal.wait();
      }
      socket.send(text);
      if (socket.bufferedAmount <= bufferLimit) return undefined;
      const wait = drainSignal.wait();
      if (!isPolling) poll();
      return wait;
    },
    close,
    destroy() {
      end();
      if (socket.terminate) socket.terminate();
      else socket.close(1000);
    },
    pause: () => inbox.pause(),
    resume: () => inbox.resume(),
  };
}

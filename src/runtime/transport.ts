/** The callbacks to which a transport delivers. */
export interface Receiver {
  /** One whole message, as JSON text. */
  message(text: string): void;
  /**
   * Called after the last message by a transport whose output outlives its input. The output stays open until the
   * promise resolves. Without this method, the end of the input closes the connection.
   */
  inputEnded?(): Promise<void>;
  /** Called once, after all other callbacks. `error` is absent if the connection was closed cleanly. */
  closed(error?: Error): void;
}

/** A connection that carries messages as text, in order. */
export interface Transport {
  /** Starts delivery, including the messages that arrived earlier. */
  listen(receiver: Receiver): void;
  /**
   * Returns a promise during backpressure. It resolves when the transport has drained or the connection has ended.
   * Throws `MessageTooLargeError`, and stays open, for a text over the limit. Does nothing after `close`.
   */
  send(text: string): void | Promise<void>;
  /**
   * Flushes the queued messages, then asks the peer to close. `Receiver.closed` is called when it has.
   * `timeoutMs` is how long the caller waits before it calls `destroy`.
   */
  close(options?: { timeoutMs?: number | undefined }): void | Promise<void>;
  /** Ends the connection without waiting for the peer. */
  destroy?(): void;
  /** Suspends delivery until `resume`, which applies backpressure to the peer. */
  pause?(): void;
  resume?(): void;
}

/** The options that all transports accept. */
export interface TransportOptions {
  /** The largest message in either direction, in bytes of UTF-8. The default is 64 MB. */
  maxMessageBytes?: number | undefined;
}

/** The default of `maxMessageBytes`. */
export const defaultMaxMessageBytes = 64 * 1024 * 1024;

/** A message is larger than `maxMessageBytes`. */
export class MessageTooLargeError extends Error {
  override readonly name = "MessageTooLargeError";
  readonly maxMessageBytes: number;

  constructor(direction: "incoming" | "outgoing", maxMessageBytes: number) {
    super(
      `An ${direction} message exceeds maxMessageBytes (${maxMessageBytes} bytes). Raise that option of the transport, or send less.`,
    );
    this.maxMessageBytes = maxMessageBytes;
  }
}

/** Whether `text` has more than `limit` bytes in UTF-8. Its length alone almost always decides. */
export function isOverByteLimit(text: string, limit: number): boolean {
  if (text.length * 3 <= limit) return false;
  let bytes = text.length;
  for (let index = 0; index < text.length && bytes <= limit; index++) {
    const codeUnit = text.charCodeAt(index);
    const isSurrogate = codeUnit >= 0xd800 && codeUnit <= 0xdfff;
    if (codeUnit >= 0x80) bytes += codeUnit < 0x800 || isSurrogate ? 1 : 2;
  }
  return bytes > limit;
}

/** One promise that is shared by all senders that wait for a transport to drain. */
export class DrainSignal {
  private promise: Promise<void> | undefined;
  private resolvePromise: (() => void) | undefined;

  wait(): Promise<void> {
    return (this.promise ??= new Promise((resolve) => (this.resolvePromise = resolve)));
  }

  resolve(): void {
    this.resolvePromise?.();
    this.promise = this.resolvePromise = undefined;
  }
}

/** The receiving half of a transport. It queues what cannot be delivered yet, and calls `closed` once, last. */
export class Inbox {
  /** The total length of the queued texts. */
  backlog = 0;
  closeState: { error: Error | undefined } | undefined;
  private receiver: Receiver | undefined;
  private texts: string[] = [];
  private nextIndex = 0;
  private paused = false;
  private scheduled = false;
  private afterInputEnd: (() => void) | undefined;
  private readonly onDrain: () => void;

  constructor(onDrain: () => void) {
    this.onDrain = onDrain;
  }

  listen(receiver: Receiver): void {
    this.receiver = receiver;
    this.schedule();
  }

  pause(): void {
    this.paused = true;
  }

  resume(): void {
    this.paused = false;
    this.schedule();
  }

  /** Delivers `text` synchronously if possible, and otherwise queues it. */
  deliver(text: string): void {
    if (this.receiver && !this.paused && !this.closeState && this.texts.length === 0) this.receiver.message(text);
    else this.enqueue(text);
  }

  /** Delivers a text after the caller has returned. */
  enqueue(text: string): void {
    if (this.closeState) return;
    this.texts.push(text);
    this.backlog += text.length;
    this.schedule();
  }

  /** Reports the end of the input after the queued texts. Calls `done` when the receiver has nothing more to send. */
  endInput(onDone: () => void): void {
    if (this.closeState || (this.receiver && !this.receiver.inputEnded)) return onDone();
    this.afterInputEnd = onDone;
    this.schedule();
  }

  end(error?: Error): void {
    this.closeState ??= { error };
    this.schedule();
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    void Promise.resolve().then(() => this.drain());
  }

  private drain(): void {
    this.scheduled = false;
    const { receiver, texts } = this;
    if (!receiver) return;
    // A pause ends with the connection, since the receiver must get `closed`.
    while (this.nextIndex < texts.length && (!this.paused || this.closeState)) {
      const text = texts[this.nextIndex++]!;
      this.backlog -= text.length;
      receiver.message(text);
    }
    if (this.nextIndex < texts.length) return;
    texts.length = this.nextIndex = 0;
    const onDone = this.afterInputEnd;
    this.afterInputEnd = undefined;
    if (onDone) void Promise.resolve(this.closeState ? undefined : receiver.inputEnded?.()).then(onDone);
    if (!this.closeState) return this.onDrain();
    this.receiver = undefined;
    receiver.closed(this.closeState.error);
  }
}

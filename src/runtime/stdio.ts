import { createTreeMarker, ProcessTree } from "./process-tree.js";
import { createLineConnection } from "./streams.js";
import type { Input, Output } from "./streams.js";
import { startTimer } from "./timers.js";
import { MessageTooLargeError } from "./transport.js";
import type { Transport, TransportOptions } from "./transport.js";

// Declared here, and Node's modules are not imported, so that this file compiles with or without @types/node.
declare const process: {
  stdin: Input;
  stdout: Output;
  env: Record<string, string | undefined>;
  on(event: "exit", listener: () => void): void;
  getBuiltinModule(name: "node:child_process"): {
    spawn(command: string, args: readonly string[], options: object): ChildProcess & { stdin: Output; stdout: Input };
  };
};

/** The part of Node's `ChildProcess` that `spawnTransport` exposes. */
export interface ChildProcess {
  readonly pid?: number | undefined;
  readonly exitCode: number | null;
  readonly signalCode: string | null;
  readonly stderr: (Input & AsyncIterable<string | Uint8Array>) | null;
  kill(signal?: string | number): boolean;
  on(event: "exit" | "close", listener: (status: number | null, signal: string | null) => void): unknown;
  on(event: "error", listener: (error: Error) => void): unknown;
  once: ChildProcess["on"];
}

/** The options of `spawnTransport`. */
export interface SpawnOptions extends TransportOptions {
  cwd?: string | undefined;
  env?: Record<string, string | undefined> | undefined;
  /** The default is "inherit". With "pipe", read `process.stderr`, or the child will block. */
  stderr?: "inherit" | "ignore" | "pipe" | undefined;
}

/** Creates a transport on this process's standard input and output. Nothing else may write to standard output. */
export function stdioTransport(options: TransportOptions = {}): Transport {
  const lines = createLineConnection(process.stdin, process.stdout, options, (error) => lines.end(error));
  process.on("exit", lines.flush);
  // A parent may not see the output end until this process exits, so `close` does not wait for the parent.
  return { ...lines.transport, close: () => lines.end() };
}

/** The maximum delay between a child's exit and the end of its streams, for both to count as one event. */
const graceMs = 500;

const defaultCloseTimeoutMs = 5000;

/** The time from SIGTERM to SIGKILL when the connection ends before the timeout of `close`. */
const killDelayMs = 2000;

/**
 * Starts a program without a shell, and communicates over its standard input and output. `close` ends its input, then
 * sends SIGTERM after half of `timeoutMs`, then SIGKILL. The signals also reach its descendants.
 */
export function spawnTransport(
  command: string,
  args: readonly string[] = [],
  options: SpawnOptions = {},
): Transport & { readonly process: ChildProcess } {
  const { cwd, stderr = "inherit" } = options;
  const marker = createTreeMarker();
  const env = { ...(options.env ?? process.env), [marker]: "1" };
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn(command, args, { cwd, env, stdio: ["pipe", "pipe", stderr], windowsHide: true });
  const tree = new ProcessTree(child.pid, marker);
  const createError = (description: string) => new Error(`${command} ${description}.`);
  const hasExited = () => child.exitCode !== null || child.signalCode !== null;
  const timerCancellers: (() => void)[] = [];
  let hasOutputEnded = false;
  let isClosing = false;
  let ended = false;
  let sentSigterm = false;

  const lines = createLineConnection(child.stdout, child.stdin, options, (error) => {
    if (error instanceof MessageTooLargeError) return void end(error);
    hasOutputEnded ||= !error;
    endWhenExited();
  });

  function schedule(delayMs: number, action: () => void) {
    timerCancellers.push(startTimer(delayMs, action));
  }

  function sendSigterm() {
    if (!sentSigterm) tree.sendSignal("SIGTERM");
    sentSigterm = true;
  }

  /** Ends the connection, and terminates the processes that remain. */
  async function end(error?: Error) {
    if (ended) return;
    ended = true;
    for (const cancelTimer of timerCancellers) cancelTimer();
    if (hasExited() && hasOutputEnded && !sentSigterm) tree.removeDaemons();
    sendSigterm();
    const terminated = tree.killAfter(killDelayMs);
    // The caller of `close` may exit as soon as the connection has ended, and SIGKILL would then never be sent.
    if (isClosing) await terminated;
    lines.end(error);
  }

  function getExitError(): Error | undefined {
    if (child.signalCode !== null) return createError(`was ended by ${child.signalCode}`);
    if (child.exitCode === null) return createError(`closed its standard ${hasOutputEnded ? "output" : "input"}`);
    return child.exitCode === 0 ? undefined : createError(`exited with status ${child.exitCode}`);
  }

  /** The exit status explains why the streams ended, and the output may hold unread messages, so both are awaited. */
  function endWhenExited() {
    if (ended) return;
    if (hasExited() && hasOutputEnded) void end(getExitError());
    else if (hasExited() || !isClosing) schedule(graceMs, () => void end(getExitError()));
  }

  child.on("exit", () => {
    tree.removeRoot();
    endWhenExited();
  });
  child.on("error", (error: Error) => {
    if (child.pid !== undefined) return;
    void end(createError(`could not be started${cwd ? ` in ${cwd}` : ""}: ${error.message}`));
  });

  return {
    ...lines.transport,
    process: child,
    close({ timeoutMs = defaultCloseTimeoutMs }: { timeoutMs?: number | undefined } = {}) {
      if (!isClosing && !ended) {
        isClosing = true;
        // A launcher may exit when its input ends, so its descendants are recorded first.
        tree.findMembers();
        schedule(timeoutMs / 2, sendSigterm);
        // A connection calls `destroy` after `timeoutMs`. This timer is for a transport that is used directly.
        schedule(timeoutMs + graceMs, () => tree.sendSignal("SIGKILL"));
      }
      return lines.transport.close();
    },
    destroy() {
      tree.sendSignal("SIGKILL");
      lines.end();
      void end();
    },
  };
}

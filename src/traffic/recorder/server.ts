import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import type { Writable } from "node:stream";
import { setImmediate, setTimeout } from "node:timers/promises";
import { getSystemErrorMap } from "node:util";
import { createTreeMarker, ProcessTree } from "../../runtime/process-tree.js";
import { Failure } from "../../diagnostics/failure.js";
import { startWatchdog } from "./watchdog.js";

/** An exit code, or the signal that terminated a process. */
export type ExitStatus = number | NodeJS.Signals;

/** The process of a recorded server. */
export interface Server {
  input: Writable;
  output: Socket;
  endInput(): void;
  /** Returns false if the command has already exited. SIGKILL also goes to its descendants, since none can forward it. */
  kill(signal: NodeJS.Signals): boolean;
  exited: Promise<ExitStatus>;
  /** Resolves when the command has exited and the processes that it left have been terminated. */
  terminated: Promise<void>;
  /** Resolves when all that the server wrote has been read. */
  drained: Promise<unknown>;
}

const idleTimeoutMs = 100;
const killDelayMs = 2000;
const windowsScriptFix = " If it is a .cmd script, such as one that npm installs, put cmd /c before it.";

/** Starts the server's command, and a watchdog that kills it if this process dies. */
export async function startServer([command = "", ...args]: readonly string[]): Promise<Server> {
  try {
    const marker = createTreeMarker();
    const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"], env: { ...process.env, [marker]: "1" } });
    await once(child, "spawn");
    const tree = new ProcessTree(child.pid, marker);
    const stopWatchdog = startWatchdog(child.pid!, marker);
    const output = child.stdout as Socket;
    const exited = new Promise<ExitStatus>((resolve) =>
      child.once("exit", (status, signal) => resolve(status ?? signal!)),
    );
    const closed = new Promise((resolve) => output.once("close", resolve));
    const terminated = exited.then(async (exitStatus) => {
      tree.removeRoot();
      // A command that exits with a status, rather than on a signal, leaves its daemons running on purpose.
      if (typeof exitStatus === "number") tree.removeDaemons();
      tree.sendSignal("SIGTERM");
      await tree.killAfter(killDelayMs);
      stopWatchdog();
    });
    const drained = Promise.race([closed, terminated.then(() => waitUntilIdle(output))]);
    // A launcher may exit when its input ends, so its descendants are recorded first.
    const endInput = () => {
      tree.findMembers();
      child.stdin.end();
    };
    const kill = (signal: NodeJS.Signals) => {
      // A launcher may exit on `signal`, so its descendants are recorded first.
      tree.findMembers();
      if (signal === "SIGKILL") tree.sendSignal(signal);
      return child.kill(signal);
    };
    return { input: child.stdin, output, endInput, kill, exited, terminated, drained };
  } catch (error) {
    const { code, errno = 0, message } = error as NodeJS.ErrnoException;
    const cause = code === "ENOENT" ? "there is no such program" : (getSystemErrorMap().get(errno)?.[1] ?? message);
    throw new Failure(`Cannot start "${command}": ${cause}.${process.platform === "win32" ? windowsScriptFix : ""}`);
  }
}

/** Resolves when `output` has had no data for `idleTimeoutMs`. A daemon of the server may keep it open indefinitely. */
async function waitUntilIdle(output: Socket): Promise<void> {
  while (!output.destroyed) {
    const bytesReadBefore = output.isPaused() ? undefined : output.bytesRead;
    await setTimeout(idleTimeoutMs);
    // Timers run before reads do, so on a busy machine there may be unread bytes.
    await setImmediate();
    if (output.bytesRead === bytesReadBefore && !output.isPaused()) return;
  }
}

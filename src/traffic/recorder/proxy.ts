import { closeSync } from "node:fs";
import { constants } from "node:os";
import type { Fault } from "../fault-injection/with-fault.js";
import { forwardBytes, forwardWithFaults } from "./relay.js";
import type { ExitStatus, Server } from "./server.js";
import type { TraceWriter } from "./trace-writer.js";

const forwardedSignals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"] as const;
const orphanCheckMs = 250;

/** Forwards this process's standard streams and signals to `server`. Returns the status with which to exit. */
export async function proxyServer(server: Server, trace: TraceWriter, faults: readonly Fault[]): Promise<ExitStatus> {
  const { stdin, stdout } = process;
  const connection = { client: { input: stdout, output: stdin }, server, trace };
  const forwarding = faults.length > 0 ? forwardWithFaults(connection, faults) : forwardBytes(connection);

  // A stream that one side closes is closed for the other side too. Node never closes descriptors 0 and 1 by itself.
  stdin.on("end", server.endInput).on("error", server.endInput);
  server.input.once("error", () => stdin.destroy().once("close", () => closeSync(0)));
  stdout.removeAllListeners("error").on("error", () => server.output.destroy());
  const outputClosed = forwarding.then(async () => {
    await new Promise((resolve) => stdout.write("", resolve));
    closeSync(1);
  });

  // A fault may keep the connection open after the server has exited, until a signal arrives or the client exits.
  const interrupted = new Promise<NodeJS.Signals | void>((resolve) => {
    for (const signal of forwardedSignals) {
      process.on(signal, () => {
        if (!server.kill(signal)) resolve(signal);
      });
    }
    const parentPid = process.ppid;
    setInterval(() => {
      if (faults.length > 0 && process.ppid !== parentPid) resolve();
    }, orphanCheckMs);
  });
  // A launcher may exit on a signal that it does not forward. Its server must not outlive this process.
  await server.terminated;
  const exitStatus = await server.exited;
  return (await Promise.race([outputClosed, interrupted])) ?? exitStatus;
}

/** Terminates this process with the same exit code or signal as the server. */
export function exitWithStatus(exitStatus: ExitStatus): never {
  if (typeof exitStatus === "number") process.exit(exitStatus);
  // Removing the last listener restores the default action, also of the signals that Node ignores.
  if (exitStatus !== "SIGKILL") process.on(exitStatus, () => {}).removeAllListeners(exitStatus);
  process.kill(process.pid, exitStatus);
  process.exit(128 + constants.signals[exitStatus]);
}

import { spawn } from "node:child_process";

/** `read` returns when this process exits, since nothing is written to the pipe. A waiting shell costs little memory. */
const script = `trap '' INT TERM HUP QUIT USR1 USR2; read -r line; exec "$@"`;

/**
 * Starts a process that kills the server `pid` and its descendants if this process dies first, as it does on SIGKILL,
 * which cannot be forwarded. Returns a function that stops the watchdog.
 */
export function startWatchdog(pid: number, marker: string): () => void {
  // On Windows, Node puts its children in a job object that ends with it.
  if (process.platform === "win32") return () => {};
  const killCommand = [process.execPath, process.argv[1]!, "kill-recorded-server", String(pid), marker];
  const watchdog = spawn("/bin/sh", ["-c", script, "sh", ...killCommand], { stdio: ["pipe", "ignore", "ignore"] });
  watchdog.on("error", ({ message }) => {
    process.stderr.write(`protocol: Cannot start the watchdog (${message}), so SIGKILL will not reach the server.\n`);
  });
  return () => void watchdog.kill("SIGKILL");
}

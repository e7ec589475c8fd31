import { spawnSync } from "node:child_process";
import { onTestFinished } from "vitest";

/** Whether the process `pid` exists and is not a zombie. */
export function isRunning(pid: number): boolean {
  const { stdout, error } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  if (error) throw error;
  return /^\s*[^Z\s]/.test(stdout);
}

/** Kills the process `pid` after the current test, if it is still running. */
export function killAfterTest(pid: number): void {
  onTestFinished(() => void (isRunning(pid) && process.kill(pid, "SIGKILL")));
}

const spawnServer = (options: string) => `require("child_process").spawn(process.execPath, ["server.cjs"], ${options})`;

/** A server that prints its pid, logs the end of its input and SIGTERM to events.log, and exits on neither. */
export const serverFiles = {
  "server.cjs": `
    const log = (event) => require("fs").appendFileSync("events.log", event + "\\n");
    process.on("SIGTERM", () => log("SIGTERM"));
    process.stdin.on("end", () => log("end")).resume();
    console.log(process.pid);
    setTimeout(() => {}, 120_000);`,
};

/** Commands that start server.cjs, by description. */
export const launchers = {
  "no launcher": [process.execPath, "server.cjs"],
  "a shell that does not forward signals": ["sh", "-c", '"$0" server.cjs; exit', process.execPath],
  "a launcher that ignores SIGTERM": [
    process.execPath,
    "-e",
    `process.on("SIGTERM", () => {}); ${spawnServer('{ stdio: "inherit" }')}`,
  ],
  "a launcher that detaches it with an empty environment": [
    process.execPath,
    "-e",
    spawnServer('{ stdio: "inherit", detached: true, env: {} }'),
  ],
  "a launcher that exits when its input ends": [
    process.execPath,
    "-e",
    `${spawnServer('{ stdio: ["pipe", 1, 2], env: {} }')}; process.stdin.on("end", process.exit).resume()`,
  ],
};

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** The script of a server that writes back its input. */
export const echo = "process.stdin.pipe(process.stdout)";

/** Returns the arguments that record a server that runs `script` to t.jsonl. */
export function getRecordArgs(script, ...options) {
  return ["record", "-o", "t.jsonl", ...options, "--", process.execPath, "-e", script];
}

/** Returns the entries of the trace in `cwd`. */
export function readTrace(cwd) {
  const lines = readFileSync(join(cwd, "t.jsonl"), "utf8").match(/.+/g);
  return lines.map((line) => JSON.parse(line));
}

/** Returns what the trace in `cwd` holds for each line that `side` sent. */
export function readSentBy(side, cwd) {
  const entries = readTrace(cwd).filter(({ from }) => from === side);
  return entries.map(({ message, stray, omitted }) => message ?? stray ?? omitted);
}

/** Returns the permission bits of the trace in `cwd`. */
export const getTraceMode = (cwd) => statSync(join(cwd, "t.jsonl")).mode & 0o777;

import { randomUUID } from "node:crypto";
import { fstatSync, mkdirSync, openSync, renameSync, rmSync, type Stats, statSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { Failure } from "../../diagnostics/failure.js";
import { getErrorCode } from "../../output/paths.js";
import { tryLockTrace } from "./lock.js";

/** The open trace of one connection. */
export interface TraceFile {
  /** The requested path, with a number if another connection has that one. */
  path: string;
  descriptor: number;
  /** Replaces the earlier trace, if any. Call it once the server has started. */
  keep(): void;
  /** Removes the new file, and leaves the earlier trace. */
  discard(): void;
  /** Allows `--force` to replace this trace. Call it when the connection has ended. */
  unlock(): void;
}

const ownerOnlyMode = 0o600;

/**
 * Opens the first available of `trace.jsonl`, `trace.2.jsonl` and so on. With `force`, an existing trace is available
 * unless it is locked. A trace is always a new file, so that no link, earlier mode or earlier reader gives access to it.
 */
export function openTrace(path: string, force: boolean): TraceFile {
  const target = statSync(path, { throwIfNoEntry: false });
  if (target?.isDirectory()) throw new Failure(`${path} is a directory. Pass -o the path of a file.`);
  if (target && isStandardStream(target)) {
    throw new Failure(`${path} carries the server's input or output. Name another file for the trace.`);
  }
  if (target && !target.isFile()) {
    if (!force) throw new Failure(`${path} is a device or a named pipe. Pass --force to write to it.`);
    return { path, descriptor: openSync(path, "w"), keep() {}, discard() {}, unlock() {} };
  }

  mkdirSync(dirname(path), { recursive: true });
  for (let connectionNumber = 1; ; connectionNumber++) {
    const numberedPath = getNumberedPath(path, connectionNumber);
    const file = force ? tryReplaceTrace(numberedPath) : tryCreateTrace(numberedPath);
    if (file) return file;
  }
}

function isStandardStream({ dev, ino }: Stats): boolean {
  const streams = [0, 1, 2].map((descriptor) => fstatSync(descriptor));
  return streams.some((stream) => stream.dev === dev && stream.ino === ino);
}

function getNumberedPath(path: string, connectionNumber: number): string {
  if (connectionNumber === 1) return path;
  const extension = extname(path);
  return `${path.slice(0, path.length - extension.length)}.${connectionNumber}${extension}`;
}

/** Returns undefined if `path` exists. Creation is exclusive, so two processes never get the same file. */
function tryCreateTrace(path: string): TraceFile | undefined {
  try {
    const descriptor = openSync(path, "wx", ownerOnlyMode);
    return { path, descriptor, keep() {}, discard: () => rmSync(path, { force: true }), unlock() {} };
  } catch (error) {
    if (getErrorCode(error) === "EEXIST") return undefined;
    throw error;
  }
}

/** Returns undefined if another process has locked `path`. */
function tryReplaceTrace(path: string): TraceFile | undefined {
  const unlock = tryLockTrace(path);
  if (!unlock) return undefined;
  const temporaryPath = join(dirname(path), `.${randomUUID()}.jsonl`);
  return {
    path,
    descriptor: openSync(temporaryPath, "wx", ownerOnlyMode),
    keep: () => renameSync(temporaryPath, path),
    discard() {
      rmSync(temporaryPath, { force: true });
      unlock();
    },
    unlock,
  };
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const launcher = join(root, "bin/protocol.js");
const scratchRoot = join(root, ".scratch");
const tempDirectories: string[] = [];

/** Removes the directories that `createTempDirectory` created, and their caches. */
export function removeTempDirectories(): void {
  for (const directory of tempDirectories.splice(0)) {
    for (const path of [directory, getCacheDirectory(directory)]) rmSync(path, { recursive: true, force: true });
  }
}

/** Creates a directory inside the repository, so that its packages resolve. It is removed after the file's tests. */
export function createTempDirectory(files: Record<string, string | Uint8Array> = {}): string {
  mkdirSync(scratchRoot, { recursive: true });
  const directory = mkdtempSync(join(scratchRoot, "test-"));
  tempDirectories.push(directory);
  writeFiles(directory, files);
  return directory;
}

/** Returns the cache directory of the temporary directory that contains `cwd`. */
export const getCacheDirectory = (cwd: string): string =>
  join(scratchRoot, `${/^[\w-]*/.exec(relative(scratchRoot, cwd).split(sep)[0])[0]}.cache`);

/** Writes `files`, by relative path, under `directory`. */
export function writeFiles(directory: string, files: Record<string, string | Uint8Array>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
}

/** Returns the text of every file under `directory`, by relative path. */
export const readFiles = (directory: string): Record<string, string> =>
  Object.fromEntries(
    globSync("**", { cwd: directory, dot: true })
      .toSorted()
      .map((path) => [path, readFileSync(join(directory, path), "utf8")]),
  );

interface RunOptions {
  cwd: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

/** Starts the built CLI, for a test that interacts with it while it runs. */
export function startCli(args: string[], { cwd, env }: RunOptions) {
  const defaults = { NO_COLOR: "1", PROTOCOL_CACHE_DIR: getCacheDirectory(cwd) };
  return spawn(process.execPath, [launcher, ...args], { cwd, env: { ...process.env, ...defaults, ...env } });
}

/** Runs the built CLI until it exits. */
export async function runCli(args: string[], options: RunOptions) {
  const child = startCli(args, options);
  child.stdin.end(options.input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status: status as number, stdout, stderr };
}

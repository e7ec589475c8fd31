import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import buildInfo from "./build-info.generated.cjs";
import { computeDigest } from "./digest.js";
import { getDirectoryChain } from "./paths.js";
import { writeAtomically } from "./write.js";

/** The dependencies whose version can change the output of one build of the compiler. */
const outputDependencies = ["prettier", "json-schema-to-typescript", "ajv", "js-yaml", "randexp"];
const maxCacheFiles = 64;
const cacheFileName = /^[\w-]{43}\.cache$/;

/** One file of the cache: a checksum line, then JSON. It is replaced atomically, so concurrent runs are safe. */
export class CacheFile<T> {
  readonly #path: string;

  constructor(definitionFile: string, purpose: string) {
    this.#path = join(getCacheDirectory(definitionFile), `${computeDigest([definitionFile, purpose])}.cache`);
  }

  /** Returns the content, or undefined if the file is missing, is corrupt, or was written by another build. */
  read(): T | undefined {
    let bytes: Buffer;
    try {
      bytes = readFileSync(this.#path);
    } catch {
      return undefined;
    }
    const checksumEnd = bytes.indexOf("\n");
    const body = bytes.subarray(checksumEnd + 1);
    if (bytes.toString("utf8", 0, checksumEnd) !== computeChecksum(body)) return undefined;
    return JSON.parse(body.toString()) as T;
  }

  write(content: T): void {
    const body = Buffer.from(JSON.stringify(content));
    try {
      writeAtomically(this.#path, Buffer.concat([Buffer.from(`${computeChecksum(body)}\n`), body]));
      removeOldestFiles(dirname(this.#path));
    } catch {
      // An unwritable cache only makes the next run slower.
    }
  }
}

/** Returns the version of the installed package `name`. */
export const getInstalledVersion = (name: string): string =>
  (createRequire(import.meta.url)(`${name}/package.json`) as { version: string }).version;

/** Falls back to the home directory, since `check` must not create node_modules in a project. */
function getCacheDirectory(definitionFile: string): string {
  if (process.env.PROTOCOL_CACHE_DIR) return process.env.PROTOCOL_CACHE_DIR;
  const candidates = getDirectoryChain(dirname(definitionFile)).map((directory) => join(directory, "node_modules"));
  return join(candidates.find(existsSync) ?? homedir(), ".cache", "protocol");
}

const computeChecksum = (body: Buffer): string =>
  computeDigest([buildInfo.buildId, outputDependencies.map(getInstalledVersion), computeDigest(body)]);

function removeOldestFiles(directory: string): void {
  const newestFirst = readdirSync(directory)
    .filter((name) => cacheFileName.test(name))
    .map((name) => ({ path: join(directory, name), modifiedMs: statSync(join(directory, name)).mtimeMs }))
    .toSorted((a, b) => b.modifiedMs - a.modifiedMs);
  for (const { path } of newestFirst.slice(maxCacheFiles)) rmSync(path);
}

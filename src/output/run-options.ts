import { resolve } from "node:path";
import { Cache } from "./cache.js";

/** The options of every command that generates or compares output. */
export interface RunOptions {
  /** The path of the definition. */
  file: string;
  /** If false, the cache is neither read nor written. */
  cache?: boolean;
}

/** Calls `action` with the absolute path of the definition and its cache, then saves the cache. */
export async function withCache<T>(
  options: RunOptions,
  action: (definitionFile: string, cache: Cache) => Promise<T>,
): Promise<T> {
  const definitionFile = resolve(options.file);
  const cache = new Cache(options.cache === false ? undefined : definitionFile);
  const result = await action(definitionFile, cache);
  cache.save();
  return result;
}

import { CacheFile } from "./cache-file.js";
import { computeDigest } from "./digest.js";

const minRetainedDigests = 1000;

/** Maps the inputs of a computation to its result. Without a `definitionFile`, it is kept only in memory. */
export class Cache {
  readonly #file: CacheFile<[string, unknown][]> | undefined;
  readonly #storedEntries: Map<string, unknown>;
  readonly #usedEntries = new Map<string, unknown>();
  #isModified = false;

  constructor(readonly definitionFile?: string) {
    this.#file = definitionFile === undefined ? undefined : new CacheFile(definitionFile, "results");
    this.#storedEntries = new Map(this.#file?.read());
  }

  /** Whether no earlier run left any entry. */
  get isCold(): boolean {
    return this.#storedEntries.size === 0;
  }

  get<T>(inputs: unknown[]): T | undefined {
    const key = computeDigest(inputs);
    if (this.#storedEntries.has(key)) this.#usedEntries.getOrInsert(key, this.#storedEntries.get(key));
    return this.#usedEntries.get(key) as T | undefined;
  }

  set<T>(inputs: unknown[], value: T): T {
    this.#usedEntries.set(computeDigest(inputs), value);
    this.#isModified = true;
    return value;
  }

  /** Writes the entries that this run used, and a bounded number of older digests, which are useful after an undo. */
  save(): void {
    if (!this.#isModified) return;
    const olderDigests = [...this.#storedEntries].filter(
      ([key, value]) => typeof value === "string" && !this.#usedEntries.has(key),
    );
    const maxOlderDigests = Math.max(minRetainedDigests, this.#usedEntries.size);
    this.#file?.write([...this.#usedEntries, ...olderDigests.slice(0, maxOlderDigests)]);
  }
}

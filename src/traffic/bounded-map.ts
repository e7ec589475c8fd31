const generationSize = 5000;

/** A map that holds at least the 5,000 keys that were set last, and at most twice as many. */
export class BoundedMap<Key, Value> {
  #current = new Map<Key, Value>();
  #previous = new Map<Key, Value>();
  readonly #onEvict: ((value: Value) => void) | undefined;

  constructor(onEvict?: (value: Value) => void) {
    this.#onEvict = onEvict;
  }

  get(key: Key): Value | undefined {
    return this.#current.get(key) ?? this.#previous.get(key);
  }

  /** Removes `key`, and returns the value that it had. */
  remove(key: Key): Value | undefined {
    const value = this.get(key);
    if (value !== undefined && !this.#current.delete(key)) this.#previous.delete(key);
    return value;
  }

  set(key: Key, value: Value): void {
    this.#previous.delete(key);
    this.#current.set(key, value);
    if (this.#current.size < generationSize) return;
    if (this.#onEvict) this.#previous.forEach(this.#onEvict);
    this.#previous = this.#current;
    this.#current = new Map();
  }

  values(): Value[] {
    return [...this.#previous.values(), ...this.#current.values()];
  }
}

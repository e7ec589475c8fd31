/** How one kind of name is written in a language. */
export interface NamingRules {
  /** Converts a name from the definition to a valid identifier. By default, the name is unchanged. */
  toIdentifier?: (sourceName: string) => string;
  /** Whether `identifier` is a keyword, or is in use already. */
  isReserved?: (identifier: string) => boolean;
}

/** Gives out the identifiers of one scope. One that is reserved or taken gets underscores until it is available. */
export class NameAllocator {
  readonly #toIdentifier: (sourceName: string) => string;
  readonly #isReserved: (identifier: string) => boolean;
  readonly #allocated = new Set<string>();

  constructor({ toIdentifier = (sourceName) => sourceName, isReserved = () => false }: NamingRules = {}) {
    this.#toIdentifier = toIdentifier;
    this.#isReserved = isReserved;
  }

  /** Returns a new identifier for `sourceName`. */
  allocate(sourceName: string): string {
    return this.#claim(this.#toIdentifier(sourceName));
  }

  /**
   * Returns a new identifier for each of `items`, in their order. A source name that is an identifier already has
   * priority, so the order matters only among names that differ in case style alone.
   */
  allocateAll<Item>(items: readonly Item[], getSourceName: (item: Item) => string): Map<Item, string> {
    const identifiers = new Map<Item, string>();
    const converted: Item[] = [];
    for (const item of items) {
      const sourceName = getSourceName(item);
      const identifier = this.#toIdentifier(sourceName);
      const isUnchanged = identifier === sourceName && !this.#isReserved(identifier);
      identifiers.set(item, isUnchanged ? this.#claim(identifier) : identifier);
      if (!isUnchanged) converted.push(item);
    }
    for (const item of converted) identifiers.set(item, this.#claim(identifiers.get(item)!));
    return identifiers;
  }

  #claim(preferred: string): string {
    let identifier = preferred;
    while (this.#allocated.has(identifier) || this.#isReserved(identifier)) identifier += "_";
    this.#allocated.add(identifier);
    return identifier;
  }
}

/** Entries that refer to each other by name, so that they can be recursive and still be written as JSON. */
export class NamedTable<Entry> {
  readonly entries: Record<string, Entry> = Object.create(null);
  readonly #names = new Map<object, string>();

  /** Returns the name of the entry for `key`, and creates the entry on the first call. */
  getName(key: object, preferredName: string, createEntry: (name: string) => Entry): string {
    if (this.#names.has(key)) return this.#names.get(key)!;
    let name = preferredName;
    while (name in this.entries) name += "_";
    this.#names.set(key, name);
    // The name is reserved first, since `createEntry` can add other entries.
    this.entries[name] = undefined as Entry;
    this.entries[name] = createEntry(name);
    return name;
  }
}

const isDefault = (value: unknown): boolean =>
  value === undefined || value === Infinity || value === -Infinity || (Array.isArray(value) && value.length === 0);

/** Returns `entry` without its undefined, infinite and empty members, which keeps a generated table short. */
export const omitDefaults = <Entry extends object>(entry: Entry): Entry =>
  Object.fromEntries(Object.entries(entry).filter(([, value]) => !isDefault(value))) as Entry;

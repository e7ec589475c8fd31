/** One of the two compared versions. */
export type VersionSide = "old" | "new";

/** One value for each of the two compared versions. */
export type VersionPair<Value> = Record<VersionSide, Value>;

/** Both sides, the old one first. */
export const versionSides: readonly VersionSide[] = ["old", "new"];

/** Returns `new` for `old`, and `old` for `new`. */
export const getOtherSide = (side: VersionSide): VersionSide => (side === "old" ? "new" : "old");

/** Returns the results of `getValue` for the old side and then the new side. */
export const mapSides = <Value>(getValue: (side: VersionSide) => Value): VersionPair<Value> => ({
  old: getValue("old"),
  new: getValue("new"),
});

/** Returns the pair that has `value` on `side` and `otherValue` on the other side. */
export const createPair = <Value>(side: VersionSide, value: Value, otherValue: Value): VersionPair<Value> =>
  side === "old" ? { old: value, new: otherValue } : { old: otherValue, new: value };

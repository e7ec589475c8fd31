/** Set well above real use: Codex's largest schema is under 1 MB, has about 30,000 entries and is 15 levels deep. */
export const limits = {
  fileBytes: 32 * 2 ** 20,
  /** Lines, and items within a line. A parsed entry takes some hundred bytes, however short it is. */
  entries: 1_000_000,
  depth: 100,
  expressionLength: 100_000,
  /** Values that YAML aliases may add to a document once they are written out. */
  aliasedValues: 1_000_000,
  /** A text that an alias repeats counts as one value for each so many characters. */
  charactersPerValue: 32,
  /** The schemas that apply to one value, with each reference followed. */
  schemasPerValue: 20_000,
};

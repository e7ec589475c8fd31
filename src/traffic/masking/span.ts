/** The range of a credential in a text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Returns the text that the sticky `pattern` matches at `index`, or "" if it does not match. */
export function matchAt(pattern: RegExp, text: string, index: number): string {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0] ?? "";
}

/** Returns the index of the first match of the global `pattern` from `index` on, or the length of `text`. */
export function searchFrom(pattern: RegExp, text: string, index: number): number {
  pattern.lastIndex = index;
  return pattern.exec(text)?.index ?? text.length;
}

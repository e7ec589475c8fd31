/** Joins the distinct, non-empty `texts` with blank lines. Returns `undefined` if there are none. */
export function joinParagraphs(...texts: (string | undefined)[]): string | undefined {
  const paragraphs = new Set(texts.map((text) => text?.trim()).filter(Boolean));
  return paragraphs.size > 0 ? [...paragraphs].join("\n\n") : undefined;
}

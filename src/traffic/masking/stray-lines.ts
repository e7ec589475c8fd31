import { plainMask } from "./masks.js";
import { isCredential } from "./credential-names.js";

/** The start of a well-known kind of key, a word that may name a credential, or the user in a URL. */
const indicatorPattern =
  /(?<![\w-])(?:(?:sk|gh[pousr]|github_pat|xox[a-z])[-_]|eyJ|AKIA|-----BEGIN|(?<word>[\w-]+))|:\/\/(?=[^\s/]*@)/g;

/** Masks the rest of `line` from the first indicator of a credential. A malformed line does not delimit its values. */
export function truncateAtCredential(line: string): string {
  for (const { 0: indicator, index, groups } of line.matchAll(indicatorPattern)) {
    const word = groups?.["word"];
    const end = index + indicator.length;
    if (word === undefined) return line.slice(0, end) + plainMask;
    if (end < line.length && (/^keys?$/i.test(word) || isCredential(word, line))) {
      return `${line.slice(0, end)} ${plainMask}`;
    }
  }
  return line;
}

import { getPatternError } from "../../compiler/check-keywords.js";

/** Thrown for a construct that JavaScript lacks, or that other dialects read in different ways. */
export class UntranslatablePatternError extends Error {}

const posixClasses = new Map(
  Object.entries({
    alnum: "0-9A-Za-z",
    alpha: "A-Za-z",
    ascii: String.raw`\x00-\x7F`,
    blank: String.raw`\t `,
    cntrl: String.raw`\x00-\x1F\x7F`,
    digit: "0-9",
    graph: "!-~",
    lower: "a-z",
    print: " -~",
    punct: String.raw`!-\/:-@\[-\x60\{-~`,
    space: String.raw`\t-\r `,
    upper: "A-Z",
    word: "0-9A-Za-z_",
    xdigit: "0-9A-Fa-f",
  }),
);

/** The only characters outside ASCII that case folding maps into it: long s and the Kelvin sign. */
const foldedToAscii = [0x17f, 0x212a];

const formatCodePoint = (codePoint: number) => `\\u{${codePoint.toString(16).toUpperCase()}}`;

/** Translates `[:alpha:]` or `[:^alpha:]` to ranges for the inside of a character class. */
export function translatePosixClass(token: string, ignoresCase: boolean): string {
  const ranges = posixClasses.get(token.replaceAll(/\W/g, ""));
  if (ranges === undefined) throw new UntranslatablePatternError(`${token} is not a POSIX class`);
  if (!token.includes("^")) return ranges;

  const matcher = new RegExp(`[${ranges}]`, ignoresCase ? "iu" : "u");
  const candidates = [...Array(128).keys(), ...foldedToAscii];
  const excluded = candidates.filter((codePoint) => matcher.test(String.fromCodePoint(codePoint)));
  let start = 0;
  let complement = "";
  for (const end of [...excluded, 0x110000]) {
    if (start < end) complement += `${formatCodePoint(start)}-${formatCodePoint(end - 1)}`;
    start = end + 1;
  }
  return complement;
}

/** Translates an escape that stands for characters. Any other keeps its backslash, so JavaScript judges it. */
export function translateEscape(token: string, isInClass: boolean, ignoresCase: boolean): string {
  if (/^\\[pP]./u.test(token)) return translateProperty(token, isInClass, ignoresCase);
  if (/^\\(x\{|U.)/.test(token)) return formatCodePoint(Number.parseInt(token.slice(2).replace("{", ""), 16));
  if (/^\\(0[0-7]|[0-7]{3})/.test(token)) return formatCodePoint(Number.parseInt(token.slice(1), 8));
  if (token === "\\a") return "\\x07";
  if (token === "\\-" && isInClass) return token;
  return /^\\[^a-zA-Z\d^$\\.*+?()[\]{}|/]$/u.test(token) ? token.slice(1) : token;
}

function translateProperty(token: string, isInClass: boolean, ignoresCase: boolean): string {
  const isNegated = token.startsWith("\\P") !== token.includes("^");
  const name = token.slice(2).replaceAll(/[{}^]/g, "");
  const property = isScript(name) ? `Script=${name}` : name;
  if (!isNegated) return `\\p{${property}}`;
  if (!ignoresCase) return `\\P{${property}}`;
  // JavaScript negates before it folds case, and RE2 after, so (?i)\P{Lu} would match every letter.
  if (isInClass) throw new UntranslatablePatternError(`${token} in a class has no equivalent under (?i)`);
  return `[^\\p{${property}}]`;
}

function isScript(name: string): boolean {
  return getPatternError(`\\p{Script=${name}}`) === undefined;
}

// Finds values that follow a credential's name: NAME=value, "name": "value", Name: value and --name value.
// A value is rejected by a bounded prefix, and an accepted value is skipped, so the scan is linear in the text.
import { isCredential, isUnambiguousCredential } from "./credential-names.js";
import { matchAt, searchFrom, type Span } from "./span.js";

/** Every name of a credential contains one of these. */
const keywordPattern = /key|token|pass|pwd|secret|credential|cookie|auth|bearer|jwt|sig|_pat|_dsn/gi;
const nameEndPattern = /[\w-]{0,100}/y;
const nameStartPattern = /(?<=([\w-]{0,100}))/y;

const separatorPatterns = [
  // {"name": "API_KEY", "value": "x"}, in JSON or YAML
  String.raw`\\{0,7}["']?,?\s{0,40}\\{0,7}["']?value\\{0,7}["']?: ?`,
  String.raw`\\{0,7}["']?\]?[ \t]{0,40}(?::=|=>|=(?![=~])|:(?!:|//))[ \t]{0,40}`,
  "%3[dD]",
];
const separatorPattern = new RegExp(separatorPatterns.join("|"), "y");
const optionSeparatorPattern = /\\{0,7}["'],\s{0,40}(?=\\{0,7}["'])| \\\r?\n\s{0,40}|[ \t]{1,2}/y;
const openingTagEndPattern = />(?=[^<>\n]{1,500}<\/)/y;

const schemePattern =
  /(?:bearer|basic|token|digest|negotiate|ntlm|apikey|api-key|bot|oauth|dpop|aws4-[\w-]{1,30})(?: +|$)/iy;
const placeholderPattern =
  /^(?:\$[{(]|\$[A-Z_]+(?![a-z\d])|\{\{|\{\w*\}|<[\w -]+>|%(?:s\b|[A-Z_]+%)|\*{3}|\.{3}|\u2026)/;
const literalPattern =
  /^(?:null|nil|none|undefined|true|false|string|str|number|int|bool|boolean|bytes|any|unknown|await|new|function|async|lambda|required|optional)(?![\w@#$%!+/-])/i;
const prosePattern =
  /^(?:a|an|and|are|argument|as|flag|for|if|in|instead|is|must|on|option|or|the|to|was|when|with)\b(?![\w-])/;
const expressionPattern = /^[&*!]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[([<]|!\()/;
const memberPattern =
  /^(?:self|this|process|os|env|req|request|config|settings|options|args|params|props)\??\.[A-Za-z_]/;
const operandPattern = /^[&*]?[A-Za-z_$][A-Za-z_$.]*(?:[,;)]| *[}|?+])/;

/** How a value is attached to its name. */
type Syntax = "query" | "option" | "variable" | "spaced" | "element";

const valueEndPatterns: Record<Syntax, RegExp> = {
  query: /[\s"'`&#<>]|\\["n]|%26|\)(?![\w-])/g,
  option: /[\s"'`]|\\["n]|[;,)](?=\s|$)/g,
  variable: /[\s"'`]|\\["n]|[;,&)](?=\s|$|["']|[\w ]{1,40}=)/g,
  spaced: /[\s"'`]|\\["n]|[;,)}\]](?=\s|$|["}\]]|\\")/g,
  element: /</g,
};
const lineEndPattern = /[\r\n']|\\["n]|(?<!=)"(?!;)/g;

/** Returns the spans of the values in `text` that follow the name of a credential. */
export function findAssignedCredentials(text: string): Span[] {
  const spans: Span[] = [];
  let index = searchFrom(keywordPattern, text, 0);
  while (index < text.length) {
    nameStartPattern.lastIndex = index;
    const nameStart = index - nameStartPattern.exec(text)![1]!.length;
    const nameEnd = index + matchAt(nameEndPattern, text, index).length;
    const span = findValue(text, nameStart, nameEnd);
    if (span && span.end > span.start) spans.push(span);
    index = searchFrom(keywordPattern, text, span?.end ?? nameEnd);
  }
  return spans;
}

function findValue(text: string, nameStart: number, nameEnd: number): Span | undefined {
  const word = text.slice(nameStart, nameEnd);
  const previous = text[nameStart - 1];
  const isOption = /^--?(?!no-)\w/.test(word);
  const separator =
    matchAt(separatorPattern, text, nameEnd) ||
    (isOption ? matchAt(optionSeparatorPattern, text, nameEnd) : "") ||
    (previous === "<" ? matchAt(openingTagEndPattern, text, nameEnd) : "");
  if (separator === "") return undefined;

  const syntax = getSyntax(previous, separator, isOption);
  const name = word.replace(/^-+/, "");
  const isSignedUrl = syntax === "query" && /^(?:key|sig|(?:[\w-]+-)?signature)$/i.test(name);
  if (!isSignedUrl && !isCredential(name, "")) return undefined;

  const valueStart = nameEnd + separator.length;
  const quote = matchAt(/\\{0,7}["'`]/y, text, valueStart);
  const scheme = matchAt(
    /auth(?:orization)?$/i.test(name) ? schemePattern : /Bearer +/y,
    text,
    valueStart + quote.length,
  );
  const start = valueStart + quote.length + scheme.length;
  const prefix = text.slice(start, start + 100);
  if (placeholderPattern.test(prefix)) return undefined;
  if (quote !== "") {
    // In `"token=" + value`, the quote closes the string that the name is in.
    const isClosingQuote = !/["']/.test(separator) && /^(?:[,;)\]}]|\s*\+\s|\s*\n)/.test(prefix);
    const isCodeSpanEnd = quote === "`" && separator === "=";
    return isClosingQuote || isCodeSpanEnd ? undefined : { start, end: findClosingQuote(text, start, quote) };
  }
  if (/["']:/.test(separator) && /^(?:\{\s*\\*"|\[\s*\\*["{])/.test(prefix)) {
    return { start, end: findClosingBracket(text, start) };
  }
  const isHeaderList = /cookie$/i.test(name) || /^(?:digest|aws4|oauth)/i.test(scheme);
  if (isHeaderList && /^[\w.-]+=/.test(prefix)) return { start, end: searchFrom(lineEndPattern, text, start) };

  const textBefore = text.slice(Math.max(0, nameStart - 40), nameStart);
  if (/\b(?:self|this)\.$/.test(textBefore)) return undefined;
  const isLineStart = /(?:^|[\n"'])[ \t>-]*$/.test(textBefore);
  if (scheme === "" && !isCredentialValue(name, syntax, prefix, isLineStart)) return undefined;
  return { start, end: searchFrom(valueEndPatterns[syntax], text, start) };
}

function getSyntax(previous: string | undefined, separator: string, isOption: boolean): Syntax {
  if (separator === ">") return "element";
  if (separator.startsWith("%") || (separator === "=" && /[?&#]/.test(previous ?? ""))) return "query";
  if (separator === "=") return "variable";
  return isOption ? "option" : "spaced";
}

/** Distinguishes an unquoted credential, which `prefix` begins with, from source code and prose. */
function isCredentialValue(name: string, syntax: Syntax, prefix: string, isLineStart: boolean): boolean {
  if (literalPattern.test(prefix) || !/^\S*[\p{L}\d]/u.test(prefix)) return false;
  if (syntax === "query" || syntax === "element") return true;
  if (syntax === "option") return !prosePattern.test(prefix) && !/^(?:--[a-z]|-[A-Za-z](?![\w-])|[<[])/.test(prefix);
  if (memberPattern.test(prefix)) return false;
  if (syntax === "variable" && name === name.toUpperCase()) return !/^os\.|^getenv\(/.test(prefix);
  if (expressionPattern.test(prefix) || /^[([{]/.test(prefix)) return false;

  const isUnambiguous = isUnambiguousCredential(name);
  if (!isUnambiguous && /^\d{1,5}\b/.test(prefix)) return false;
  if (syntax === "variable") {
    const argument = /^[A-Za-z_.]+(?=[,)])/.exec(prefix)?.[0];
    return argument === undefined || !isCredential(argument, "");
  }
  if (operandPattern.test(prefix)) return false;
  const plainWord = /^\p{L}+[.,:;!?]?(?=[\s"'`]|\\["n]|$)/u.exec(prefix)?.[0];
  if (plainWord === undefined || plainWord.length >= 20) return true;
  const isLastWord = /^[ \t]*(?:[\r\n"'#]|\\["n]|$)/.test(prefix.slice(plainWord.length));
  return isLastWord && (isUnambiguous || isLineStart);
}

/** The index of the `quote` that ends the string at `start`, or of the end of the line. */
function findClosingQuote(text: string, start: number, quote: string): number {
  const escapeLength = quote.length - 1;
  let backslashCount = 0;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === "\n") return index;
    // Each level of JSON inside a string doubles the backslashes, and adds one before a quote.
    if (character === quote.at(-1) && backslashCount % (2 * quote.length) === escapeLength) return index - escapeLength;
    backslashCount = character === "\\" ? backslashCount + 1 : 0;
  }
  return text.length;
}

/** The index after the JSON object or array at `start`. */
function findClosingBracket(text: string, start: number): number {
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    const character = text[index]!;
    if (character === '"' || character === "\\") {
      const quote = matchAt(/\\{0,7}"/y, text, index);
      if (quote !== "") index = findClosingQuote(text, index + quote.length, quote) + quote.length - 1;
    } else if ("[{".includes(character)) depth++;
    else if ("]}".includes(character) && --depth === 0) return index + 1;
  }
  return text.length;
}

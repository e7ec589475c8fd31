import { getPatternError } from "../../compiler/check-keywords.js";
import { translateEscape, translatePosixClass, UntranslatablePatternError } from "./pattern-escapes.js";

const escape = String.raw`\\[pPux]\{[^}]*\}|\\[pP][A-Z]|\\U[\da-fA-F]{8}|\\k<\w+>|\\0[0-7]{1,2}|\\[0-7]{3}|\\[^]`;
const posixClass = String.raw`\[:\^?[a-z]+:\]`;
const classItem = String.raw`${posixClass}|\\[^]|[^\]\\]`;
/** The lookahead and `\1` make the items atomic. A `]` that comes first is a literal if a later one closes the class. Otherwise it is JavaScript's `[]` or `[^]`. */
const characterClass = String.raw`\[\^?(?:\](?=(?:${posixClass}|\\[^]|[^[\]\\])*\]))?(?=((?:${classItem})*))\1\]`;
const groupStart = String.raw`\(\?#[^)]*\)|\(\?P=\w+\)|\(\?P?<\w+>|\(\?[a-zA-Z]*(?:-[a-zA-Z]+)?[:)]`;
const quotation = String.raw`\\Q[^]*?(?:\\E|$)`;
const tokenPattern = new RegExp(
  [quotation, escape, characterClass, groupStart, String.raw`\{\d+(?:,\d*)?\}|\{,\d+\}|[^]`].join("|"),
  "gu",
);
const classTokenPattern = new RegExp(`${posixClass}|${escape}|[^]`, "gu");

/** Syntax that shows a pattern to be RE2's or Python's, where `.` matches everything but a line feed. */
const foreignSyntax = /^\\([AzZQ]|x\{|[pP][A-Z])|^\(\?(P|[a-zA-Z-]+\))|^\[.*\[:\^?[a-z]+:\]/u;

/** Other dialects' names for the ends of the text. */
const anchors = new Map(Object.entries({ "\\A": "^", "\\z": "$", "\\Z": "$" }));

/** The result of `translatePattern`. `reason` names the construct that JavaScript cannot express. */
export type Translation = { pattern: string } | { reason: string };

/**
 * Translates an RE2, Python or non-Unicode JavaScript pattern to one that matches the same strings with JavaScript's
 * `u` flag. A pattern that is valid with that flag is kept, since JSON Schema gives it that meaning.
 */
export function translatePattern(source: string): Translation {
  if (getPatternError(source) === undefined) return { pattern: source };
  try {
    const pattern = new PatternTranslator(source).translate();
    const reason = getPatternError(pattern);
    return reason === undefined ? { pattern } : { reason };
  } catch (error) {
    if (error instanceof UntranslatablePatternError) return { reason: error.message };
    throw error;
  }
}

/** Returns the translation of `source`, or `source` itself when it has none. */
export function normalizePattern(source: string): string {
  const translation = translatePattern(source);
  return "pattern" in translation ? translation.pattern : source;
}

/** An open group, or the whole pattern. */
interface Group {
  /** The flags in force at the current position. */
  flags: Set<string>;
  /** Whether the emitted group ignores case. Where `flags` differs, a modifier group is open inside it. */
  ignoresCase: boolean;
}

class PatternTranslator {
  readonly #outerGroups: Group[] = [];
  #group: Group = { flags: new Set(), ignoresCase: false };
  readonly #isForeign: boolean;

  constructor(private readonly source: string) {
    this.#isForeign = source.matchAll(tokenPattern).some(([token]) => foreignSyntax.test(token));
  }

  translate(): string {
    const { source } = this;
    let pattern = "";
    for (let index = 0; index < source.length;) {
      if (this.#group.flags.has("x") && /[\s#]/.test(source[index]!)) {
        index = source[index] === "#" ? source.indexOf("\n", index) + 1 || source.length : index + 1;
        continue;
      }
      tokenPattern.lastIndex = index;
      const [token] = tokenPattern.exec(source)!;
      tokenPattern.lastIndex = 0;
      index += token.length;
      if (/^\(\?.*\)$/s.test(token) && !token.startsWith("(?P") && /[*+?]/.test(source[index] ?? "")) {
        throw new UntranslatablePatternError(`dialects disagree on the meaning of a quantifier after ${token}`);
      }
      pattern += this.#translateToken(token);
    }
    return pattern + this.#closeModifier();
  }

  #translateToken(token: string): string {
    const { flags } = this.#group;
    if (token.startsWith("\\Q")) return RegExp.escape(token.slice(2).replace(/\\E$/, ""));
    if (token.startsWith("\\")) return anchors.get(token) ?? this.#translateEscape(token, false);
    if (token.startsWith("[") && token.length > 1) return this.#translateClass(token);
    if (token.startsWith("(")) return this.#translateGroupStart(token);
    if (token.startsWith("{,")) throw new UntranslatablePatternError(`${token} repeats in Python and is text in RE2`);
    if (token === ")") return this.#closeGroup();
    if (token === "|") return `${this.#closeModifier()}|${this.#openModifier()}`;
    // JavaScript's own s and m flags are not used, because they count \r, U+2028 and U+2029 as line ends too.
    if (token === "." && flags.has("s")) return String.raw`[\s\S]`;
    if (token === "." && this.#isForeign) return String.raw`[^\n]`;
    if (token === "^" && flags.has("m")) return String.raw`(?<![^\n])`;
    if (token === "$" && flags.has("m")) return String.raw`(?![^\n])`;
    return /^[{}\]]$/.test(token) ? `\\${token}` : token;
  }

  #translateEscape(token: string, isInClass: boolean): string {
    const { flags } = this.#group;
    if (flags.has("u") && /^\\[bdw]$/i.test(token)) {
      throw new UntranslatablePatternError(`${token} matches only ASCII in JavaScript, unlike under (?u)`);
    }
    return translateEscape(token, isInClass, flags.has("i"));
  }

  #translateClass(token: string): string {
    const { flags } = this.#group;
    const opening = token.startsWith("[^") ? "[^" : "[";
    const items = token.slice(opening.length, -1).match(classTokenPattern) ?? [];
    const isSet = (item = "") => /^(\\[dswp]|\[:)/i.test(item);
    const translated = items.map((item, index) => {
      const [previous, next] = [items[index - 1], items[index + 1]];
      if (item.startsWith("[:")) return translatePosixClass(item, flags.has("i"));
      if (item.startsWith("\\")) return this.#translateEscape(item, true);
      if (item === "]" || (item === "-" && (isSet(previous) || isSet(next)))) return `\\${item}`;
      // Rust's regex crate, which pydantic uses, reads these as set operations and ignores this whitespace.
      const isSetOperation =
        next === item && (item === "&" || (/[-~]/.test(item) && /^[[\\]/.test(items[index + 2] ?? "")));
      if (isSetOperation || (flags.has("x") && /[\s#]/.test(item))) {
        throw new UntranslatablePatternError(`dialects disagree on the meaning of ${token}`);
      }
      return item;
    });
    return `${opening}${translated.join("")}]`;
  }

  #translateGroupStart(token: string): string {
    if (token.startsWith("(?#")) return "";
    if (token.startsWith("(?P=")) return `\\k<${token.slice(4, -1)}>`;
    const [, enabled = "", disabled = "", end] = /^\(\?(\w*)-?(\w*)([:)])$/.exec(token) ?? [];
    // U only swaps greedy and lazy repetition, which does not change whether a string matches.
    const unsupported = /[^imsxuU]/.exec(enabled + disabled);
    if (unsupported) throw new UntranslatablePatternError(`JavaScript has no flag "${unsupported[0]}"`);
    const flags = this.#group.flags.union(new Set(enabled)).difference(new Set(disabled));
    if (end === ")") {
      const closing = this.#closeModifier();
      this.#group.flags = flags;
      return closing + this.#openModifier();
    }
    const changesCase = flags.has("i") !== this.#group.flags.has("i");
    this.#outerGroups.push(this.#group);
    this.#group = { flags, ignoresCase: flags.has("i") };
    if (end === undefined) return token.replace("(?P<", "(?<");
    return changesCase ? formatModifier(flags) : "(?:";
  }

  #closeGroup(): string {
    const closing = this.#closeModifier();
    const outerGroup = this.#outerGroups.pop();
    if (!outerGroup) throw new UntranslatablePatternError('a ")" closes no group');
    this.#group = outerGroup;
    return `${closing})`;
  }

  #openModifier(): string {
    const { flags, ignoresCase } = this.#group;
    return flags.has("i") === ignoresCase ? "" : formatModifier(flags);
  }

  #closeModifier(): string {
    return this.#openModifier() === "" ? "" : ")";
  }
}

const formatModifier = (flags: ReadonlySet<string>) => (flags.has("i") ? "(?i:" : "(?-i:");

/**
 * Replaces the characters that are unsafe in a text file by `\uXXXX`. A control character makes Git treat the file as
 * binary, a lone surrogate has no UTF-8 encoding, and a bidirectional mark reorders the code that a reviewer sees.
 */
export const escapeInvisibleCharacters = (text: string): string =>
  text.replace(
    /[^\P{Cc}\t\n\r]|[\p{Cs}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

import picocolors from "picocolors";

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const supportsColor = FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb";

/** By default picocolors also colors a pipe, on Windows and wherever `CI` is set. */
export const colors = picocolors.createColors(supportsColor && !NO_COLOR);

/** Escapes control characters, so that text from a file cannot send commands to the terminal. */
export const escapeControlCharacters = (text: string): string =>
  text.replace(/(?![\n\t])\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);

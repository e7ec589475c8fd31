import { type Code, codes } from "../../diagnostics/codes.js";
import type { Json } from "../../json-schema/json.js";
import { parseJson } from "../../runtime/json-text.js";
import type { ReportViolation, Violation } from "../trace.js";
import { readBytes } from "./bytes.js";
import { LineDecoder, LineTooLongError, maxLineLength } from "./line-decoder.js";

/** Receives the parsed `value` of a line, with the line's number and text. */
export type ValueCallback = (value: Json, line: number, text: string) => void;

/** Creates a violation with the default severity of `code`. */
export function createViolation(code: Code, line: number, message: string): Violation {
  return { code, severity: codes[code][0], message, line, lines: [line] };
}

const maxValueCount = 4_000_000;

/** A parsed value takes many times the memory of its text, so values are counted before parsing. */
function hasTooManyValues(text: string): boolean {
  if (text.length <= maxValueCount) return false;
  let valueCount = 0;
  let isInString = false;
  for (let index = 0; index < text.length && valueCount <= maxValueCount; index++) {
    const character = text[index];
    if (character === '"') isInString = !isInString;
    else if (character === "\\") index++;
    else if (!isInString && (character === "," || character === "[" || character === "{")) valueCount++;
  }
  return valueCount > maxValueCount;
}

/**
 * Reads JSON Lines from `source`, and returns whether it reached the end. A violation never quotes an invalid line,
 * since the line may hold a secret.
 */
export async function readJsonLines(
  source: AsyncIterable<Uint8Array>,
  onValue: ValueCallback,
  reportViolation: ReportViolation,
): Promise<boolean> {
  const report = (code: Code, line: number, message: string) => reportViolation(createViolation(code, line, message));

  function parseLine(text: string, line: number, errorMessage = "This line is not JSON, so it was not checked."): void {
    // `trim` also removes the byte-order mark that a concatenated file has on a later line.
    const trimmed = text.trim();
    if (trimmed === "") return;
    if (hasTooManyValues(trimmed)) {
      return report("limit", line, `This line is over the limit of ${maxValueCount} values, so it was not checked.`);
    }
    let value: Json;
    try {
      value = parseJson(trimmed) as Json;
    } catch {
      return report("trace-line", line, errorMessage);
    }
    onValue(value, line, trimmed);
  }

  const decoder = new LineDecoder(parseLine);
  try {
    const gzipError = await readBytes(source, (chunk) => decoder.push(chunk));
    if (gzipError === undefined)
      parseLine(decoder.flush(), decoder.line, "The last line is truncated, or is not JSON.");
    else report("trace-line", decoder.line, `The gzip data is truncated or corrupt here: ${gzipError}.`);
    return gzipError === undefined;
  } catch (error) {
    if (!(error instanceof LineTooLongError)) throw error;
    const message = `This line is over the limit of ${maxLineLength / 2 ** 20} MB. Nothing from here on was checked.`;
    report("limit", decoder.line, message);
    return false;
  }
}

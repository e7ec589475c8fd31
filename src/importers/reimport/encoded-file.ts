import { readFileSync } from "node:fs";
import { diffArrays } from "diff";
import { Failure } from "../../diagnostics/failure.js";
import { readText } from "../../source/text.js";

/** The text of a file, and the means to write another text in the same encoding. */
export interface EncodedFile {
  /** Has LF line endings. */
  text: string;
  /** Encodes `newText` with the file's encoding, byte-order mark and line endings. */
  encode(newText: string): Buffer;
}

/** Reads `file`, which is UTF-8 or UTF-16. For any other encoding, `encode` throws a `Failure`. */
export function readEncodedFile(file: string): EncodedFile {
  const text = readText(file);
  const bytes = readFileSync(file);
  const firstBytes = bytes.subarray(0, 2).toString("hex");
  const isBigEndian = firstBytes === "feff";
  const encoding = isBigEndian || firstBytes === "fffe" ? "utf16le" : "utf8";
  const convertByteOrder = (buffer: Buffer) =>
    isBigEndian && buffer.length % 2 === 0 ? Buffer.from(buffer).swap16() : buffer;
  const toBytes = (content: string) => convertByteOrder(Buffer.from(content, encoding));
  const rawText = convertByteOrder(bytes).toString(encoding);
  const byteOrderMark = rawText.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lineEndings = rawText.match(/\r\n?|\n/g) ?? [];

  function encode(newText: string): Buffer {
    if (!toBytes(rawText).equals(bytes)) {
      throw new Failure(`${file} is neither UTF-8 nor UTF-16, so updating it would damage its text. Save it as UTF-8.`);
    }
    if (new Set(lineEndings).size > 1) return toBytes(byteOrderMark + restoreMixedEndings(text, newText, lineEndings));
    return toBytes(byteOrderMark + newText.replaceAll("\n", lineEndings[0] ?? "\n"));
  }
  return { text, encode };
}

/** Gives each unchanged line of `newText` its old ending, and each added line the ending of the line before it. */
function restoreMixedEndings(oldText: string, newText: string, lineEndings: readonly string[]): string {
  const splitLines = (text: string) => text.split(/(?<=\n)/);
  let oldIndex = -1;
  let result = "";
  for (const { value: lines, added, removed } of diffArrays(splitLines(oldText), splitLines(newText))) {
    for (const line of lines) {
      if (!added) oldIndex++;
      if (!removed) result += line.replace("\n", lineEndings[oldIndex] ?? lineEndings[0]!);
    }
  }
  return result;
}

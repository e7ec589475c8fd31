import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { Failure } from "../diagnostics/failure.js";
import { limits } from "./limits.js";

/** Reads a file in the encoding that its byte-order mark names, with LF line endings. */
export function readText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Failure(`${file} does not exist.`);
  if (stats.isDirectory()) throw new Failure(`${file} is a directory, not a file.`);
  if (stats.size > limits.fileBytes)
    throw new Failure(`${file} is over the limit of ${limits.fileBytes / 2 ** 20} MB.`);
  return decodeText(readFileSync(file));
}

/** Decodes `bytes` as `readText` does. */
export const decodeText = (bytes: Uint8Array): string => normalizeLineEndings(legacyHookDecode(bytes));

/** Replaces CRLF and CR by LF. */
export const normalizeLineEndings = (text: string): string =>
  text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;

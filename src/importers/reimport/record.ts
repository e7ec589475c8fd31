// The import record holds the result of the last import, which is the base of the three-way merge, and its `--open`.

import { existsSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { Failure } from "../../diagnostics/failure.js";
import { isRecord } from "../../json-schema/json.js";
import { readText } from "../../source/text.js";
import type { RawMap } from "../shorthands/long-form.js";

/** Returns the path of the import record of `definitionFile`. */
export const getRecordPath = (definitionFile: string): string => `${definitionFile}.imported`;

/** Reads the import record of `definitionFile`, if it has one. Throws a `Failure` if the record is invalid. */
export function readRecord(definitionFile: string): RawMap | undefined {
  const file = getRecordPath(definitionFile);
  if (!existsSync(file)) return undefined;
  const text = readText(file);
  try {
    const record: unknown = JSON.parse(text);
    if (isRecord(record) && record["format"] === 1) return record;
  } catch {
    // A syntax error gets the same message as a wrong value.
  }
  throw new Failure(
    `${file}, the record of the last import, is damaged. Restore it, or delete it to import without one.`,
  );
}

/** Writes the import record of `definitionFile`, unless it is unchanged. */
export async function writeRecord(definitionFile: string, imported: RawMap, open: boolean): Promise<void> {
  const file = getRecordPath(definitionFile);
  const text = `${formatRecordValue({ open, ...imported }, 0)}\n`;
  if (!existsSync(file) || readText(file) !== text) await writeFileAtomic(file, text);
}

/** Formats `value` as JSON with one line for each type and message, which keeps its diffs readable. */
function formatRecordValue(value: unknown, depth: number): string {
  if (depth >= 2 || !isRecord(value)) return JSON.stringify(value);
  const lines = Object.entries(value).map(
    ([key, child]) => `${JSON.stringify(key)}: ${formatRecordValue(child, depth + 1)}`,
  );
  return `{\n${lines.join(",\n")}\n}`;
}

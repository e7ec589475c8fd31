import writeFileAtomic from "write-file-atomic";
import type { Finding } from "../../diagnostics/finding.js";
import type { Report } from "../../diagnostics/report.js";
import { formatCount, formatList } from "../../diagnostics/format-text.js";
import { SourceDocument } from "../../source/document.js";
import { toRawMap, type RawMap } from "../shorthands/long-form.js";
import { type Change, formatChangesAsMarkdown, formatChangesAsText } from "./changes.js";
import { readEncodedFile } from "./encoded-file.js";
import { getRecordPath, writeRecord } from "./record.js";
import { updateDefinition } from "./update.js";

interface ReimportOptions {
  /** The result of the last import, if it is recorded. */
  record: RawMap | undefined;
  imported: RawMap;
  open: boolean;
  /** Returns the findings in the schema that the user's definition `previous` does not already resolve. */
  getSchemaFindings(previous: RawMap): Finding[];
}

/** Merges `options.imported` into the existing definition at `file`, and updates its import record. */
export async function updateDefinitionFile(file: string, options: ReimportOptions): Promise<Report> {
  const { record, imported, open, getSchemaFindings } = options;
  const original = readEncodedFile(file);
  const update = updateDefinition(new SourceDocument(file, original.text), record, imported);
  if ("errors" in update) return { findings: update.errors, summary: "Nothing was written." };

  const { previous, text, changes, findings, errorCount, retainedTypeNames } = update;
  const isChanged = text !== original.text;
  if (isChanged) await writeFileAtomic(file, original.encode(text));
  // Retained types stay in the record, so that a later import removes them when nothing uses them.
  const retainedTypes = retainedTypeNames.map((name) => [name, toRawMap(record?.["types"])[name]]);
  const types = { ...toRawMap(imported["types"]), ...Object.fromEntries(retainedTypes) };
  await writeRecord(file, retainedTypes.length > 0 ? { ...imported, types } : imported, open);

  const sentences = [isChanged ? formatUpdateSummary(file, changes) : `${file} is already up to date.`];
  if (!record && changes.length > 0) {
    sentences.push(`Without ${getRecordPath(file)}, your edits cannot be identified, so review the list.`);
  }
  if (errorCount > 0) sentences.push(`It has ${formatCount(errorCount, "error")} to fix before gen can run.`);
  return {
    findings: [...getSchemaFindings(previous), ...findings],
    summary: sentences.join(" "),
    data: {
      changes: changes.map(({ kind, path, oldValue, newValue }) => ({ kind, path, was: oldValue, now: newValue })),
    },
    ...(changes.length > 0 && {
      text: () => formatChangesAsText(changes),
      markdown: () => formatChangesAsMarkdown(changes),
    }),
  };
}

function formatUpdateSummary(file: string, changes: readonly Change[]): string {
  const counts = ["added", "changed", "removed", "kept"].flatMap((kind) => {
    const count = changes.filter((change) => change.kind === kind).length;
    return count > 0 ? `${count} ${kind}` : [];
  });
  return counts.length > 0 ? `Updated ${file}: ${formatList(counts, "and")}.` : `Updated ${file}.`;
}

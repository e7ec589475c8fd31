import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { editorLink, updateEditorSchema } from "../compiler/editor-schema.js";
import type { Finding } from "../diagnostics/finding.js";
import type { Report } from "../diagnostics/report.js";
import { formatCount } from "../diagnostics/format-text.js";
import { messageGroupKeys } from "../ir/program.js";
import { getOwn, getValueAt } from "../json-schema/json.js";
import { SourceDocument } from "../source/document.js";
import { readText } from "../source/text.js";
import { filterMessages } from "./filter-messages.js";
import { importSchemas } from "./import.js";
import { printDefinition } from "./print.js";
import { readRecord, writeRecord } from "./reimport/record.js";
import type { RawMap } from "./shorthands/long-form.js";

/** The options of the `import` command. */
export interface ImportFilesOptions {
  /** The paths of the published schemas. */
  schemas: string[];
  /** The path of the definition. An existing definition is updated, and keeps the user's edits. */
  output: string;
  /** The path of the same schema with its experimental parts. Each part that only it has is marked `experimental`. */
  experimental?: string | undefined;
  /** Imports a reference that cannot be resolved as `unknown`. */
  allowDangling?: boolean | undefined;
  /** Marks the enums and unions that a client reads as `open`. Defaults to the value at the last import. */
  open?: boolean | undefined;
  /** Keeps only the messages that match one of these patterns, and the types that they reach. */
  only?: readonly string[] | undefined;
}

const readDocument = (file: string) => new SourceDocument(file, readText(file));

/** Imports `options.schemas`, and creates or updates the definition at `options.output` and its import record. */
export async function importFiles(options: ImportFilesOptions): Promise<Report> {
  const { schemas, output, only, allowDangling } = options;
  const documents = schemas.map(readDocument);
  const experimental = options.experimental === undefined ? undefined : readDocument(options.experimental);
  const result = importSchemas(documents, { allowDangling, experimental });
  if (!result.definition) return { findings: result.findings, summary: "Nothing was written." };

  const isUpdate = existsSync(output) && readText(output).trim() !== "";
  const record = isUpdate ? readRecord(output) : undefined;
  const open = options.open ?? record?.["open"] === true;
  let imported = only ? filterMessages(result.definition, only) : result.definition;
  if (open) {
    const { openClientUnions } = await import("./open-unions.js");
    imported = openClientUnions(imported);
  }

  /** A request needs no finding on its result if `only` excludes it, or if `previous` already gives it one. */
  function getSchemaFindings(previous: RawMap): Finding[] {
    return result.getFindingsExcept(
      ({ group, name }) =>
        !getOwn(imported[group], name) || getValueAt(previous, [group, name, "result"]) !== undefined,
    );
  }
  if (isUpdate) {
    const { updateDefinitionFile } = await import("./reimport/reimport.js");
    return updateDefinitionFile(output, { record, imported, open, getSchemaFindings });
  }

  mkdirSync(dirname(output), { recursive: true });
  await writeFileAtomic(output, editorLink + printDefinition(imported));
  updateEditorSchema(output);
  await writeRecord(output, imported, open);
  const typeCount = Object.keys(imported.types ?? {}).length;
  const messageCount = messageGroupKeys.flatMap((group) => Object.keys(imported[group] ?? {})).length;
  const summary = `Wrote ${formatCount(messageCount, "message")} and ${formatCount(typeCount, "type")} to ${output}.`;
  return { findings: getSchemaFindings({}), summary };
}

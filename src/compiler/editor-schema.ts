import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { readText } from "../source/text.js";
import { definitionSchema, definitionSchemaNote } from "./structure.js";

/** The file is JSON, but with that extension formatters would rewrite it. */
const schemaFileName = "definition.schema";

/** The comment that links a definition to the schema beside it, which an editor finds without a network. */
export const editorLink = `# yaml-language-server: $schema=./${schemaFileName}\n`;

/** Rewrites the schema that `definition` links to, if it is stale. A user's own file of that name is not changed. */
export function updateEditorSchema(definition: string): void {
  if (!readText(definition).includes(editorLink)) return;
  const file = join(dirname(definition), schemaFileName);
  const expected = `${JSON.stringify(definitionSchema)}\n`;
  const actual = existsSync(file) ? readText(file) : undefined;
  const isStale = actual === undefined || (actual !== expected && actual.includes(definitionSchemaNote));
  if (isStale) writeFileAtomic.sync(file, expected, { fsync: false });
}

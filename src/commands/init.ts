import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import starterDefinition from "../../templates/init/protocol.yaml?raw";
import { editorLink, updateEditorSchema } from "../compiler/editor-schema.js";
import { Failure } from "../diagnostics/failure.js";
import type { Report } from "../diagnostics/report.js";
import { formatDisplayPath } from "../diagnostics/reporters/index.js";
import { readIfPresent } from "../output/paths.js";

/** Writes a starter definition to `file`, which must not exist. The summary tells the user to run `genCommand`. */
export function runInit(file: string, genCommand = "protocol gen"): Report {
  const displayPath = formatDisplayPath(file);
  if (readIfPresent(() => lstatSync(file))) {
    throw new Failure(`${displayPath} already exists and was not changed. Pass another path with -f.`);
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, editorLink + starterDefinition, { flag: "wx" });
  updateEditorSchema(file);
  const summary = [
    `Wrote ${displayPath}. The generated code needs ajv, and its tests need vitest:`,
    "  npm install ajv",
    "  npm install --save-dev vitest",
    `Then run ${genCommand}`,
  ].join("\n");
  return { findings: [], summary, data: { written: [displayPath] } };
}

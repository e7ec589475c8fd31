import { createFindingAt, type Finding, getFileStart } from "../diagnostics/finding.js";
import type { Program } from "../ir/program.js";
import { SourceDocument } from "../source/document.js";
import { fileSystemHost, type Host } from "../source/host.js";
import { buildProgram } from "./build-program.js";
import { suppressCascades } from "./cascades.js";
import { rules } from "./rules/index.js";
import { createSourceTextReader } from "./source-text.js";

/** The result of compiling a definition. If `findings` has errors, `program` lacks the invalid parts. */
export interface Compilation {
  program: Program;
  document: SourceDocument;
  findings: Finding[];
}

/** Compiles the definition `file`, which it reads through `host`. */
export const compileFile = (file: string, host: Host = fileSystemHost): Compilation =>
  compileDocument(new SourceDocument(file, host.readText(file)));

/** Runs every pass and rule on a definition that is already loaded. */
export function compileDocument(document: SourceDocument): Compilation {
  const reportFailure = (finding: Finding) => ({ program: buildProgram({}).program, document, findings: [finding] });
  const parsed = document.parse();
  if ("finding" in parsed) return reportFailure(parsed.finding);
  try {
    const { program, findings } = buildProgram(parsed.value, createSourceTextReader(document), document.file);
    const ruleFindings = rules.flatMap((rule) => rule(program));
    return { program, document, findings: document.locate(suppressCascades(program, findings, ruleFindings)) };
  } catch (error) {
    if (!(error instanceof RangeError && error.message.includes("call stack"))) throw error;
    const message = "Types are defined in terms of one another too many levels deep.";
    const fix = "Shorten the longest chain of references.";
    return reportFailure(createFindingAt("limit", getFileStart(document.file), message, { fix }));
  }
}

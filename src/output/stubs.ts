import { type Finding, createFindingAt, getFileStart } from "../diagnostics/finding.js";
import { manualTypeNames, emitStub } from "../generators/typescript/manual.js";
import { quote } from "../generators/typescript/syntax.js";
import { isManualFunctionName, type ManualFunction, getManualFunctions } from "../projections/manual.js";
import type { Program } from "../ir/program.js";
import type { ModuleSummary } from "./module-summary.js";

/** The user's file of manual functions. */
export interface ManualSource {
  file: string;
  /** Absent when the file does not exist. */
  text: string | undefined;
  /** The specifier with which the file imports the generated `index.ts`. */
  generatedIndex: string;
}

const emptySummary: ModuleSummary = {
  exported: new Map(),
  declared: new Set(),
  imported: new Map(),
  exportsAll: false,
};

/** Compares the file with the manual functions that `program` requires. `appended` has stubs for the missing ones. */
export async function checkStubs(
  program: Program,
  { file, text, generatedIndex }: ManualSource,
): Promise<{ findings: Finding[]; appended: string | undefined }> {
  const requiredFunctions = getManualFunctions(program);
  const summary = text?.trim() ? (await import("./module-summary.js")).summarizeModule(file, text) : emptySummary;
  if ("code" in summary) return { findings: [summary], appended: undefined };

  const findings: Finding[] = [];
  const missing: ManualFunction[] = [];
  for (const manual of requiredFunctions) {
    const { name, kind, event } = manual;
    const exportedValue = summary.exported.get(name);
    const description = `${name}, the manual ${kind} of ${event.name},`;
    if (exportedValue?.isStub) {
      findings.push(
        createFindingAt("stub-unimplemented", exportedValue.span, `${description} is still the stub.`, {
          fix: "Write its body.",
        }),
      );
    } else if (!exportedValue && summary.declared.has(name)) {
      findings.push(
        createFindingAt("stub-missing", getFileStart(file), `${description} is declared but not exported.`, {
          fix: "Export it.",
        }),
      );
    } else if (!exportedValue && !summary.exportsAll) {
      // With `export *`, another module may provide it, and a stub would shadow that. TypeScript reports it if none does.
      missing.push(manual);
      findings.push(
        createFindingAt("stub-missing", getFileStart(file), `${description} is missing.`, {
          fix: "Run protocol gen to add a stub.",
        }),
      );
    }
  }
  for (const [name, { span, isHelper }] of summary.exported) {
    if (isHelper || !isManualFunctionName(name) || requiredFunctions.some((manual) => manual.name === name)) continue;
    findings.push(
      createFindingAt("stub-orphaned", span, `No event requires the manual function ${name}.`, {
        fix: "Delete it, or rename it if its event was renamed.",
      }),
    );
  }
  return {
    findings,
    appended: missing.length > 0 ? emitStubs(missing, summary, text ?? "", generatedIndex) : undefined,
  };
}

function emitStubs(
  missing: readonly ManualFunction[],
  summary: ModuleSummary,
  text: string,
  generatedIndex: string,
): string {
  const typesToImport = new Set<string>();
  const stubs = missing.map((manual) => {
    const type = manualTypeNames[manual.kind];
    const local = summary.imported.get(type);
    if (local !== undefined) return emitStub(manual, local);
    if (summary.declared.has(type)) return emitStub(manual, `import(${quote(generatedIndex)}).${type}`);
    typesToImport.add(type);
    return emitStub(manual, type);
  });
  const imports =
    typesToImport.size > 0
      ? [`import type { ${[...typesToImport].toSorted().join(", ")} } from ${quote(generatedIndex)};\n`]
      : [];
  const separator = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return (separator + [...imports, ...stubs].join("\n")).replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
}

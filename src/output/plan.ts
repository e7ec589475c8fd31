import { join } from "node:path";
import type { Finding } from "../diagnostics/finding.js";
import { readText } from "../source/text.js";
import type { Cache } from "./cache.js";
import type { Compilation } from "./compile.js";
import { computeDigest } from "./digest.js";
import { areFilesCurrent, type Drift, findOrphanedFiles, findStaleFiles, type RenderedFile } from "./drift.js";
import type { CompileManifest } from "./manifest.js";
import { checkManualFile, type ManualFileResult } from "./manual-file.js";
import { createConflictFinding } from "./output-directory.js";
import { startPrettier } from "./prettier.js";
import { checkWitnesses } from "./witnesses.js";

/** The difference between a project and the output of its definition. `gen` applies it, and `check` reports it. */
export interface Plan {
  /** The findings of the definition, and the path conflicts. If one is an error, nothing may be written. */
  findings: Finding[];
  /** Absent if the definition has errors. */
  output?: {
    definitionFile: string;
    directory: string;
    files: string[];
    drift: Drift[];
    manual: ManualFileResult;
    /** Deferred, since a witness may be a test that `gen` is about to write. */
    checkWitnesses: () => Promise<Finding[]>;
  };
  /** The files other than the definition that the plan depends on. */
  inputFiles: string[];
}

/** Plans the output of `definitionFile`, whose content is `text`. Writes only the cache. */
export async function planOutput(definitionFile: string, cache: Cache, text = readText(definitionFile)): Promise<Plan> {
  const { manifest, program, files } = await compileUnlessCurrent(definitionFile, text, cache);
  const { findings, output } = manifest;
  if (!output) return { findings, inputFiles: [] };

  const { directory, manualFile } = output;
  const drift = [...(await findStaleFiles(directory, files, cache)), ...findOrphanedFiles(directory, output.files)];
  const loadProgram = async () => program ?? (await import("./compile.js")).readGeneratedProgram(definitionFile, text)!;
  return {
    findings: [...findings, ...reportConflicts(files)],
    output: {
      definitionFile,
      directory,
      files: output.files.map(({ path }) => join(directory, path)),
      drift,
      manual: manualFile ? await checkManualFile(manualFile, directory, loadProgram, cache) : { findings: [] },
      checkWitnesses: () => checkWitnesses(output.witnesses, cache),
    },
    inputFiles: manualFile ? [manualFile.file] : [],
  };
}

/** Does not load the compiler if the cache has the manifest of `text` and every file of it is current. */
async function compileUnlessCurrent(definitionFile: string, text: string, cache: Cache): Promise<Compilation> {
  const cacheKey = ["manifest", definitionFile, computeDigest(text)];
  const manifest = cache.get<CompileManifest>(cacheKey);
  if (manifest) {
    const { output } = manifest;
    const isCurrent = !output || (await areFilesCurrent(output.directory, output.files, cache));
    if (isCurrent) return { manifest, program: undefined, files: [] };
  }
  // A cold run nearly always needs Prettier, which can load while the definition is parsed.
  if (cache.isCold) startPrettier();
  const { compileDefinition } = await import("./compile.js");
  const compilation = await compileDefinition(definitionFile, text, cache);
  cache.set(cacheKey, compilation.manifest);
  return compilation;
}

/** Reports each conflict once, although a conflicting directory blocks many files. */
function reportConflicts(files: readonly RenderedFile[]): Finding[] {
  const conflicts = files.map(({ existing }) => existing).filter((existing) => existing.kind === "conflict");
  const conflictsByFile = new Map(conflicts.map((conflict) => [conflict.file, conflict]));
  return [...conflictsByFile.values()].map(createConflictFinding);
}

import { dirname, resolve } from "node:path";
import { compileFile } from "../compiler/compile.js";
import { type Finding, hasErrors } from "../diagnostics/finding.js";
import { getKeyLocation } from "../diagnostics/source-location.js";
import { createFinding, type UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import { withoutExperimental } from "../experimental/without-experimental.js";
import { type GeneratorContext, skipMemoization } from "../generators/generator.js";
import { loadGenerator, withRequiredTargets } from "../generators/index.js";
import type { Program } from "../ir/program.js";
import { getManualFunctions } from "../projections/manual.js";
import type { SourceDocument } from "../source/document.js";
import { CacheFile } from "./cache-file.js";
import type { Cache } from "./cache.js";
import { computeDigest } from "./digest.js";
import type { RenderedFile } from "./drift.js";
import { type FragmentCache, reuseFragments } from "./fragment-cache.js";
import type { CompileManifest, TestWitness } from "./manifest.js";
import { getPosixRelativePath } from "./paths.js";
import { renderFiles } from "./render.js";

/** A compiled definition. If it has errors, `program` is undefined and `files` is empty. */
export interface Compilation {
  manifest: CompileManifest;
  /** The part of the program that is generated. */
  program: Program | undefined;
  files: RenderedFile[];
}

const createFailedCompilation = (findings: Finding[]): Compilation => ({
  manifest: { findings },
  program: undefined,
  files: [],
});

const getGeneratedPart = (program: Program): Program =>
  program.generate.experimental ? program : withoutExperimental(program);

/** Returns the generated part of the definition `text`, or undefined if it has errors. */
export function readGeneratedProgram(file: string, text: string): Program | undefined {
  const { program, findings } = compileFile(file, { readText: () => text });
  return hasErrors(findings) ? undefined : getGeneratedPart(program);
}

/** Compiles the definition `text` of `file`, and renders the files of each target. Writes only the cache. */
export async function compileDefinition(file: string, text: string, cache: Cache): Promise<Compilation> {
  const { program: fullProgram, document, findings: definitionFindings } = compileFile(file, { readText: () => text });
  if (hasErrors(definitionFindings)) return createFailedCompilation(definitionFindings);

  const program = getGeneratedPart(fullProgram);
  const directory = resolve(dirname(file), program.generate.out);
  const manualPath = resolve(dirname(file), program.generate.projections);
  const targets = withRequiredTargets(program.generate.targets);

  // Fragments are large and only a compilation reads them, so they have a cache file of their own.
  const fragmentFile = cache.definitionFile ? new CacheFile<FragmentCache>(file, "fragments") : undefined;
  const reused = fragmentFile && reuseFragments(program, fragmentFile.read());
  const generatorFindings: UnresolvedFinding[] = [];
  const context: GeneratorContext = {
    manualFile: getPosixRelativePath(directory, manualPath),
    report: (finding) => generatorFindings.push(finding),
    memoize: reused?.memoize ?? skipMemoization,
  };
  let files: RenderedFile[] = [];
  for (const target of targets) {
    const generateTarget = await loadGenerator(target);
    files = files.concat(await renderFiles(directory, generateTarget(program, context), cache));
  }
  if (reused) fragmentFile.write(reused.fragments);

  if (files.some(({ entry }) => entry.path === context.manualFile)) {
    const location = { file, path: ["generate", "projections"] };
    const message = `generate.projections is "${program.generate.projections}", which is a generated file.`;
    const fix = "Set it to a path that gen does not write.";
    generatorFindings.push(createFinding("invalid-value", location, message, { fix }));
  }
  const findings = [...definitionFindings, ...document.locate(generatorFindings)];
  if (hasErrors(findings)) return createFailedCompilation(findings);

  const hasManualFile = targets.includes("typescript");
  const output = {
    directory,
    files: files.map(({ entry }) => entry),
    manualFile: hasManualFile ? { file: manualPath, functionsDigest: computeFunctionsDigest(program) } : undefined,
    witnesses: getTestWitnesses(fullProgram, document),
  };
  return { manifest: { findings, output }, program, files };
}

function getTestWitnesses(program: Program, document: SourceDocument): TestWitness[] {
  return [...program.promises.values()].flatMap(({ name, source, witness }) => {
    if (witness.kind !== "test") return [];
    return {
      promise: name,
      span: document.getSpan(getKeyLocation(source)),
      file: resolve(dirname(document.file), witness.file),
      declaredPath: witness.file,
      testName: witness.name,
    };
  });
}

function computeFunctionsDigest(program: Program): string | undefined {
  const signatures = getManualFunctions(program).map(({ name, kind, event }) => [name, kind, event.name]);
  return signatures.length === 0 ? undefined : computeDigest(signatures);
}

import { dirname, resolve, sep } from "node:path";
import { Project, ts } from "ts-morph";
import { Failure } from "../../../diagnostics/failure.js";
import { type Finding, createFindingAt, getFileStart } from "../../../diagnostics/finding.js";
import { readText } from "../../../source/text.js";
import { isComponentFile } from "../components/index.js";
import { macroDeclarations } from "../components/macros.js";
import type { ComponentModule } from "../components/module-writer.js";
import type { ScanRequest } from "../../scan.js";
import { getOriginalPath, getOriginalPosition, registerComponent } from "./positions.js";
import { createConfigFinder } from "./program-config.js";

const libDirectory = "/node_modules/typescript/lib";
const macrosPath = resolve("/node_modules/component-macros.d.ts");
/** The browser's and Node's types take longer to load than most projects, and only their generics can carry a union. */
const platformGenerics = /\b(?:(?:Custom|Message)Event|EventEmitter|(?:Readable|Writable|Transform)Stream\w*)</;

/** A TypeScript program with the consumer files that it contains. */
export interface LoadedProgram {
  program: ts.Program;
  /** The files to scan. */
  sources: ts.SourceFile[];
}

/**
 * Creates one program for each tsconfig that applies to the requested files. Adds read and syntax errors to `findings`.
 */
export function* loadPrograms(
  request: ScanRequest,
  components: ReadonlyMap<string, ComponentModule>,
  findings: Finding[],
): Generator<LoadedProgram> {
  const files = [...request.files.filter((file) => !isComponentFile(file)), ...components.keys()];
  const virtualFiles = new Map(request.pending).set(macrosPath, macroDeclarations);
  for (const [path, { text }] of components) virtualFiles.set(path, text);
  const failures = new Map<string, string>();
  const fileSystem = createFileSystem(virtualFiles, failures);
  const findConfig = createConfigFinder(fileSystem, findings);
  const groups = new Map<ts.ParsedCommandLine, string[]>();
  for (const file of files) {
    const config = findConfig(components.get(file)?.file ?? file);
    groups.getOrInsert(config, []).push(file);
  }
  const parsed = new Map<string, ts.SourceFile>();
  for (const [config, group] of groups) {
    const options: ts.CompilerOptions = { ...config.options, allowJs: true, noEmit: true, noResolve: false };
    if (!group.some((file) => platformGenerics.test(fileSystem.readFile(file) ?? ""))) {
      Object.assign(options, { types: [], lib: ["lib.es2023.d.ts"] });
    }
    const ambient = config.fileNames.filter((file) => /\.d\.[cm]?ts$/.test(file));
    // The macros come first, so that they take precedence over those of an installed framework.
    const macros = group.some((file) => components.has(file)) ? [macrosPath] : [];
    const program = ts.createProgram({
      rootNames: [...macros, ...group, ...ambient],
      options,
      projectReferences: config.projectReferences ?? [],
      host: createCompilerHost(fileSystem, parsed),
    });
    const sources = group.flatMap((file) => program.getSourceFile(file) ?? []);
    for (const source of sources) {
      const component = components.get(resolve(source.fileName));
      if (component) registerComponent(source, component);
    }
    for (const file of group.filter((name) => !program.getSourceFile(name))) {
      findings.push(
        createFindingAt("unreadable-consumer", getFileStart(file), failures.get(file) ?? "The file cannot be read."),
      );
    }
    findings.push(...sources.flatMap((source) => findSyntaxError(program, source) ?? []));
    yield { program, sources };
  }
}

function findSyntaxError(program: ts.Program, source: ts.SourceFile): Finding | undefined {
  const [first] = program.getSyntacticDiagnostics(source);
  if (!first) return undefined;
  const { line, column } = getOriginalPosition(source, first.start);
  const span = { file: getOriginalPath(source), line, column };
  const cause = ts.flattenDiagnosticMessageText(first.messageText, " ");
  return createFindingAt("unreadable-consumer", span, `The file has a syntax error, so sites may be missed: ${cause}`);
}

/** The file operations that the compiler uses. */
export type FileSystem = ReturnType<typeof createFileSystem>;

/** Overlays the disk with the `pending` files and with the standard library that ts-morph bundles. */
function createFileSystem(pending: ScanRequest["pending"], failures: Map<string, string>) {
  const libs = new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost();
  const isLib = (file: string) => dirname(file) === libDirectory;
  const texts = new Map<string, string | undefined>(pending);
  const directories = [...new Set([...pending.keys()].map((file) => dirname(file) + sep))];
  const read = (file: string) => {
    try {
      return readText(file);
    } catch (error) {
      if (!(error instanceof Failure || (error instanceof Error && "code" in error))) throw error;
      failures.set(file, error.message);
      return undefined;
    }
  };
  return {
    fileExists: (file: string) =>
      isLib(file) ? libs.fileExists(file) : pending.has(resolve(file)) || ts.sys.fileExists(file),
    directoryExists: (directory: string) =>
      ts.sys.directoryExists(directory) || directories.some((known) => known.startsWith(resolve(directory) + sep)),
    readFile(file: string): string | undefined {
      if (isLib(file)) return libs.fileExists(file) ? libs.readFile(file) : undefined;
      const path = resolve(file);
      if (!texts.has(path)) texts.set(path, read(path));
      return texts.get(path);
    },
  };
}

function createCompilerHost(fileSystem: FileSystem, parsed: Map<string, ts.SourceFile>): ts.CompilerHost {
  const host = {
    ...ts.createCompilerHost({}),
    ...fileSystem,
    getDefaultLibLocation: () => libDirectory,
    getDefaultLibFileName: (options: ts.CompilerOptions) => `${libDirectory}/${ts.getDefaultLibFileName(options)}`,
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    // As in an editor, a referenced project is read from its sources, so it need not be built.
    useSourceOfProjectReferenceRedirect: () => true,
    getSourceFile(file: string, parseOptions: ts.ScriptTarget | ts.CreateSourceFileOptions) {
      const text = fileSystem.readFile(file);
      if (text === undefined) return undefined;
      const source = parsed.get(file) ?? ts.createSourceFile(file, text, parseOptions);
      if (source.isDeclarationFile) parsed.set(file, source);
      return source;
    },
  };
  return host;
}

import type { Finding, Span } from "../diagnostics/finding.js";
import type { GeneratedFile } from "../generators/generator.js";

/** The cacheable result of compiling a definition. It has no `output` if the definition has errors. */
export interface CompileManifest {
  findings: Finding[];
  output?: {
    directory: string;
    files: ManifestFile[];
    manualFile: ManualFile | undefined;
    witnesses: TestWitness[];
  };
}

/** A generated file, without its text. */
export interface ManifestFile extends Pick<GeneratedFile, "path" | "format"> {
  /** The digest of everything that determines the text before it is formatted. */
  inputDigest: string;
}

/** The user's file of manual functions. */
export interface ManualFile {
  file: string;
  /** The digest of the functions that the definition requires, or undefined if it requires none. */
  functionsDigest: string | undefined;
}

/** A promise whose witness is a test. */
export interface TestWitness {
  promise: string;
  span: Span;
  /** The absolute path of the test file. */
  file: string;
  /** The path as the definition gives it. */
  declaredPath: string;
  testName: string;
}

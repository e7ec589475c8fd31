import { codes } from "../diagnostics/codes.js";
import { type Finding, hasErrors } from "../diagnostics/finding.js";
import type { UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import type { SourceDocument } from "../source/document.js";
import { type CombinedMessage, type CombinedProtocol, combineProtocols } from "./combine.js";
import { markExperimental } from "./experimental.js";
import { type DetectedDocument, detectFormat } from "./formats/detect-format.js";
import { convertDanglingToWarning, getDanglingReferences } from "./references/dangling.js";
import { type DocumentReader, readFromDisk } from "./references/schema-loader.js";
import { type Definition, writeDefinition } from "./shorthands/write-definition.js";

/** The options of `importSchemas`. */
export interface ImportOptions {
  /** Imports a reference that cannot be resolved as `unknown`, with a warning in place of an error. */
  allowDangling?: boolean | undefined;
  /** The keyword under which that `unknown` stores the reference. */
  danglingMark?: string | undefined;
  /** The same protocol with its experimental parts. Each part that only this document has is marked `experimental`. */
  experimental?: SourceDocument | undefined;
  /** Reads a referenced file. Defaults to reading from disk. */
  read?: DocumentReader | undefined;
}

/** The result of `importSchemas`. */
export interface ImportResult {
  /** The definition as a plain value, or `undefined` if a finding is an error. */
  definition: Definition | undefined;
  /** The text of each reference that cannot be resolved. */
  dangling: string[];
  /** Computed on first use, because line numbers cost a second parse. */
  readonly findings: Finding[];
  /** Returns `findings` without those on the guessed or missing result of each message that matches `isExempt`. */
  getFindingsExcept(isExempt: (message: CombinedMessage) => boolean): Finding[];
}

interface Combination {
  combined: CombinedProtocol;
  files: { document: SourceDocument; findings: UnresolvedFinding[] }[];
  parseErrors: Finding[];
}

const isNote = ({ code }: UnresolvedFinding) => code === "import-guess" || code === "import-unlinked";
const isError = ({ code, options }: UnresolvedFinding) => (options.severity ?? codes[code][0]) === "error";

/** Converts published `schemas` to one definition. It writes no file, and throws a `Failure` for an unknown format. */
export function importSchemas(schemas: readonly SourceDocument[], options: ImportOptions = {}): ImportResult {
  const { allowDangling, danglingMark, experimental, read: readDocument = readFromDisk } = options;
  const documents = experimental ? [...schemas, experimental] : schemas;
  const detections = documents.map((document) => detectFormat(document, readDocument));
  const inputErrors = detections.flatMap((detection) => ("finding" in detection ? detection.finding : []));
  if (hasErrors(inputErrors)) return createFailedResult(inputErrors);

  const detected = detections.filter((detection) => "protocol" in detection);
  const { combined, files, parseErrors } = experimental
    ? combineWithExperimental(detected, readDocument)
    : combineDocuments(detected, readDocument, danglingMark);
  if (parseErrors.length > 0) return createFailedResult(parseErrors);

  const dangling = getDanglingReferences(files.flatMap(({ findings }) => findings));
  if (allowDangling) for (const file of files) file.findings = file.findings.map(convertDanglingToWarning);

  function getFindingsExcept(isExempt: (message: CombinedMessage) => boolean): Finding[] {
    const exemptPaths = new Set(combined.messages.filter(isExempt).map(({ path }) => path));
    const isReported = (finding: UnresolvedFinding) => !isNote(finding) || !exemptPaths.has(finding.location.path);
    return files.flatMap(({ document, findings }) => document.locate(findings.filter(isReported)));
  }
  let allFindings: Finding[] | undefined;
  return {
    definition: files.some(({ findings }) => findings.some(isError)) ? undefined : writeDefinition(combined),
    dangling,
    get findings() {
      return (allFindings ??= getFindingsExcept(() => false));
    },
    getFindingsExcept,
  };
}

function createFailedResult(findings: Finding[]): ImportResult {
  return { definition: undefined, dangling: [], findings, getFindingsExcept: () => findings };
}

function combineDocuments(
  documents: readonly DetectedDocument[],
  readDocument: DocumentReader,
  danglingMark?: string,
): Combination {
  const { combined, loader } = combineProtocols(documents, readDocument, danglingMark);
  return { combined, files: loader.files, parseErrors: loader.parseErrors };
}

/** The last of `documents` is the experimental schema. The definition is written from it, so only its notes are kept. */
function combineWithExperimental(documents: readonly DetectedDocument[], readDocument: DocumentReader): Combination {
  const stable = combineDocuments(documents.slice(0, -1), readDocument);
  const full = combineDocuments(documents.slice(-1), readDocument);
  markExperimental(full.combined, stable.combined);
  for (const file of stable.files) file.findings = file.findings.filter((finding) => !isNote(finding));
  return {
    combined: { ...full.combined, optIn: documents.at(-1)!.protocol.optIn },
    files: [...stable.files, ...full.files],
    parseErrors: [...stable.parseErrors, ...full.parseErrors],
  };
}

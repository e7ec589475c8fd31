import { existsSync, statSync } from "node:fs";
import { isAbsolute, sep } from "node:path";
import { buildProgram } from "../compiler/build-program.js";
import { createSourceTextReader } from "../compiler/source-text.js";
import { Failure } from "../diagnostics/failure.js";
import type { Finding } from "../diagnostics/finding.js";
import { formatDisplayPath } from "../diagnostics/reporters/index.js";
import { findRepositoryRoot, parseRevisionPath } from "../diagnostics/repository.js";
import type { ImportOptions } from "../importers/import.js";
import { isRecord } from "../json-schema/json.js";
import type { Program } from "../ir/program.js";
import { SourceDocument } from "../source/document.js";
import { readText } from "../source/text.js";
import { hasRevision, readFileAtRevision, readPathAtRevision } from "./git.js";

/** The importer replaces an unresolved reference with `unknown`, and records the reference under this keyword. */
export const danglingKeyword = "x-dangling";

const schemaExtension = /\.(json|ya?ml)$/;

/** One side of a comparison. */
export interface Version {
  /** The file or revision as the user wrote it. */
  label: string;
  program: Program;
  /** Set for a definition, so that findings have source positions. */
  document?: SourceDocument;
  /** The unresolved references of a published schema. */
  danglingReferences?: readonly string[];
}

/**
 * Reads a definition, a published schema, `<revision>:<path>`, or the project's definition at a revision.
 * Returns `undefined` if that revision has no definition.
 */
export async function findVersion(
  name: string,
  getDefinitionFile: () => string,
  options: ImportOptions = {},
): Promise<Version | undefined> {
  if (isFileName(name)) return parseVersion(new SourceDocument(name, readText(name)), options);
  const revisionPath = parseRevisionPath(name);
  if (revisionPath) return loadCommittedVersion(revisionPath.revision, revisionPath.path, options);
  if (schemaExtension.test(name)) {
    throw new Failure(existsSync(name) ? `${name} is a directory. Name a file.` : `${name} does not exist.`);
  }
  const text = readFileAtRevision(getDefinitionFile(), name);
  if (text === undefined) return undefined;
  const version = await parseVersion(new SourceDocument(name, text), options);
  // Findings name the file as well as the revision, so that GitHub can annotate it.
  const file = `${name}:${formatDisplayPath(getDefinitionFile()).replace(/^(?!\.\.\/)/, "./")}`;
  return version.document ? { ...version, document: new SourceDocument(file, text) } : version;
}

/** A revision takes precedence over a directory, and over a file such as `main`, which `./main` still selects. */
function isFileName(name: string): boolean {
  if (!existsSync(name) || statSync(name).isDirectory()) return false;
  if (schemaExtension.test(name) || isAbsolute(name) || name.startsWith(".")) return true;
  return findRepositoryRoot(".") === undefined || !hasRevision(".", name);
}

function loadCommittedVersion(revision: string, path: string, options: ImportOptions): Promise<Version> {
  const text = readPathAtRevision(".", revision, path);
  if (text === undefined)
    throw new Failure(
      `${revision} has no file ${path}. The path is relative to the repository root, unless it starts with "./".`,
    );
  const readReferencedFile = (file: string) => {
    const referencedPath = (path.startsWith("./") ? "./" : "") + file.replaceAll(sep, "/");
    const referencedText = readPathAtRevision(".", revision, referencedPath);
    return referencedText === undefined ? undefined : new SourceDocument(file, referencedText);
  };
  return parseVersion(new SourceDocument(path, text), { ...options, read: readReferencedFile }, `${revision}:${path}`);
}

/** Like `findVersion`, but throws if the revision has no definition, so that moving the file cannot skip the comparison. */
export async function loadVersion(
  name: string,
  getDefinitionFile: () => string,
  options: ImportOptions = {},
): Promise<Version> {
  const version = await findVersion(name, getDefinitionFile, options);
  if (version) return version;
  throw new Failure(
    `${name} has no ${formatDisplayPath(getDefinitionFile())}. If it was elsewhere, name it as ${name}:<path>.`,
  );
}

/** Creates a version with no messages and no types. */
export const createEmptyVersion = (label: string): Version => ({
  label,
  program: buildProgram({ format: 1, name: "empty" }).program,
});

/** Parses a definition or imports a schema. The rules are not run, since a released version can no longer be fixed. */
async function parseVersion(document: SourceDocument, options: ImportOptions, label = document.file): Promise<Version> {
  const parsed = document.parse();
  if ("finding" in parsed) throw createReadFailure(label, [parsed.finding]);
  if (isDefinition(parsed.value)) {
    const { program, findings: unresolvedFindings } = buildProgram(
      parsed.value,
      createSourceTextReader(document),
      document.file,
    );
    const findings = document.locate(unresolvedFindings);
    if (findings.some(isError)) throw createReadFailure(label, findings);
    return { label, program, document: label === document.file ? document : new SourceDocument(label, document.text) };
  }
  const { importSchemas } = await import("../importers/import.js");
  const imported = importSchemas([document], {
    read: options.read,
    allowDangling: options.allowDangling,
    danglingMark: danglingKeyword,
  });
  if (!imported.definition) throw createReadFailure(label, imported.findings, document.file);
  const { program, findings: unresolvedFindings } = buildProgram(imported.definition);
  if (unresolvedFindings[0]) throw new Failure(`Cannot read ${label}: ${unresolvedFindings[0].message}`);
  // A published schema does not say how long the server waits.
  for (const request of program.messages.serverRequests.values()) request.wait = undefined;
  return { label, program, danglingReferences: imported.dangling };
}

/** A JSON Schema's `format` is a name. A quoted number counts as a definition's, so that it gets the right finding. */
const isDefinition = (value: unknown) =>
  isRecord(value) &&
  (typeof value.format === "number" || (typeof value.format === "string" && /^\d+$/.test(value.format)));

const isError = ({ severity }: Finding) => severity === "error";

function createReadFailure(label: string, findings: readonly Finding[], mainFile = findings[0]?.file): Failure {
  const lines = findings
    .filter(isError)
    .map(({ file, line, column, message }) => `  ${file === mainFile ? "" : `${file}:`}${line}:${column} ${message}`);
  const isDangling = findings.some(({ code }) => code === "dangling-reference");
  const hint = isDangling ? "\nprotocol diff --allow-dangling compares the rest." : "";
  return new Failure(`Cannot read ${label}:\n${lines.join("\n")}${hint}`);
}

import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createFindingAt, type Finding, getFileStart } from "../diagnostics/finding.js";
import { formatDisplayPath } from "../diagnostics/reporters/index.js";
import { readText } from "../source/text.js";
import { withMarker } from "./marker.js";
import { createConflictFinding, OutputDirectory } from "./output-directory.js";
import { getPosixRelativePath } from "./paths.js";
import { writeAtomically } from "./write.js";

/** The file in the output directory that names the definition which generates it. */
const ownerFile = ".definition.toml";

/**
 * Records `definitionFile` as the owner of `directory`. Returns an error instead if another definition still generates
 * into it, since each would overwrite and remove the files of the other.
 */
export async function registerOwner(definitionFile: string, directory: string): Promise<Finding | undefined> {
  const existing = new OutputDirectory(directory).read(ownerFile);
  if (existing.kind === "conflict") return createConflictFinding(existing);

  const path = getPosixRelativePath(directory, definitionFile);
  const recordedPath = existing.kind === "generated" ? parseOwnerPath(existing.text) : undefined;
  if (recordedPath === path) return undefined;
  const owner = recordedPath === undefined ? undefined : resolve(directory, recordedPath);
  if (owner !== undefined && (await isCompetingDefinition(owner, definitionFile, directory))) {
    const message = `${formatDisplayPath(directory)} is already the output directory of ${formatDisplayPath(owner)}.`;
    const fix = "Set generate.out to a different directory in one of the two definitions.";
    return createFindingAt("not-generated", getFileStart(definitionFile), message, { fix });
  }
  writeAtomically(join(directory, ownerFile), withMarker(ownerFile, `path = ${JSON.stringify(path)}\n`));
  return undefined;
}

function parseOwnerPath(text: string): string | undefined {
  const literal = /^path = ("(?:[^"\\\p{Cc}]|\\["\\bfnrt])*")$/mu.exec(text)?.[1];
  return literal === undefined ? undefined : (JSON.parse(literal) as string);
}

async function isCompetingDefinition(owner: string, definitionFile: string, directory: string): Promise<boolean> {
  if (!existsSync(owner) || realpathSync.native(owner) === realpathSync.native(definitionFile)) return false;
  const { readGeneratedProgram } = await import("./compile.js");
  const program = readGeneratedProgram(owner, readText(owner));
  // The output directory of a definition with errors is unknown, so it is assumed to be unchanged.
  if (!program) return true;
  const ownerDirectory = resolve(dirname(owner), program.generate.out);
  return existsSync(ownerDirectory) && realpathSync.native(ownerDirectory) === realpathSync.native(directory);
}

import { closeSync, existsSync, lstatSync, openSync, readdirSync, readFileSync } from "node:fs";
import { readSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { createFindingAt, type Finding, getFileStart } from "../diagnostics/finding.js";
import { targets } from "../ir/program.js";
import { decodeText } from "../source/text.js";
import { canHaveMarker, hasMarker, isReplaceable, markerSearchLength } from "./marker.js";
import { isWithin, readIfPresent } from "./paths.js";

/** A file, directory or link of the user's at a path that the output needs. */
export interface PathConflict {
  kind: "conflict";
  file: string;
  /** A predicate such as "is not a directory". */
  reason: string;
}

/** What is at the path of a generated file. */
export type ExistingFile = { kind: "absent" } | { kind: "generated"; text: string } | PathConflict;

/** The directories that other tools install or build inside a target's directory. */
const foreignDirectory = /(^|\/)(node_modules|__pycache__|\.[^/]+)$|^[^/]+\/(dist|build|target|coverage)$/;

/** The suffix of write-file-atomic's temporary files. */
const temporarySuffix = /\.\d{5,10}$/;

const createConflict = (file: string, reason: string): PathConflict => ({ kind: "conflict", file, reason });

/** Returns the error that reports `conflict`. */
export function createConflictFinding({ file, reason }: PathConflict): Finding {
  const message = `This path conflicts with the output: it ${reason}.`;
  const fix = "Move or delete it, or set generate.out to another directory.";
  return createFindingAt("not-generated", getFileStart(file), message, { detail: "", fix });
}

/** Reads the directory `generate.out`. Each `path` is relative to it, with forward slashes. */
export class OutputDirectory {
  readonly #realRoot: string | undefined;
  readonly #directoryConflicts = new Map<string, PathConflict | undefined>();

  constructor(private readonly root: string) {
    this.#realRoot = readIfPresent(() => realpathSync.native(root));
  }

  read(path: string): ExistingFile {
    const file = join(this.root, path);
    const conflict = this.#findDirectoryConflict(dirname(path)) ?? this.#findConflict(file, "file");
    if (conflict) return conflict;
    const text = readIfPresent(() => decodeText(readFileSync(file)));
    if (text === undefined) return { kind: "absent" };
    return isReplaceable(path, text) ? { kind: "generated", text } : createConflict(file, "was not written by gen");
  }

  /** Returns the files that `gen` wrote and that are not in `generatedPaths`, each with the start of its text. */
  findOrphans(generatedPaths: ReadonlySet<string>): { path: string; head: string }[] {
    const directories = targets.filter((target) => !this.#findDirectoryConflict(target));
    const paths = directories.flatMap((directory) => this.#listFiles(directory));
    return paths.flatMap((path) => {
      const finalPath = path.replace(temporarySuffix, "");
      if (generatedPaths.has(path) || !canHaveMarker(finalPath)) return [];
      const head = readHead(join(this.root, path));
      if (head === undefined) return [];
      const isEmptyTemporaryFile = head === "" && generatedPaths.has(finalPath);
      return hasMarker(finalPath, head) || isEmptyTemporaryFile ? [{ path, head }] : [];
    });
  }

  #listFiles(directory: string): string[] {
    const entries = readIfPresent(() => readdirSync(join(this.root, directory), { withFileTypes: true })) ?? [];
    return entries.flatMap((entry) => {
      const path = `${directory}/${entry.name}`;
      if (entry.isFile()) return [path];
      return entry.isDirectory() && !foreignDirectory.test(path) ? this.#listFiles(path) : [];
    });
  }

  #findDirectoryConflict(path: string): PathConflict | undefined {
    return this.#directoryConflicts.getOrInsertComputed(path, () => {
      const parentConflict = path === "." ? undefined : this.#findDirectoryConflict(dirname(path));
      return parentConflict ?? this.#findConflict(join(this.root, path), "directory");
    });
  }

  #findConflict(file: string, expectedKind: "file" | "directory"): PathConflict | undefined {
    let stats = readIfPresent(() => lstatSync(file));
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) {
      if (!existsSync(file)) return createConflict(file, "is a dangling symbolic link");
      const isInside = this.#realRoot !== undefined && isWithin(this.#realRoot, realpathSync.native(file));
      if (!isInside) return createConflict(file, "is a symbolic link to a path outside the output directory");
      stats = statSync(file);
    }
    const hasExpectedKind = expectedKind === "file" ? stats.isFile() : stats.isDirectory();
    return hasExpectedKind ? undefined : createConflict(file, `is not a ${expectedKind}`);
  }
}

/** Returns the part of `file` that can hold the marker. An unreadable file gives undefined, so it is never deleted. */
function readHead(file: string): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const bytes = Buffer.alloc(markerSearchLength);
    return decodeText(bytes.subarray(0, readSync(descriptor, bytes)));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

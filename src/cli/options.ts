import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Failure } from "../diagnostics/failure.js";
import type { Format } from "../diagnostics/report.js";
import { getDirectoryChain } from "../output/paths.js";

/** The options that every command takes. */
export type GlobalOptions = {
  file?: string;
  format: Format;
  cache: boolean;
};

/** The path of the definition if `-f` is absent. */
export const defaultDefinitionPath = "protocol/protocol.yaml";

/** Returns the definition that `-f` names, or else the nearest one in the working directory or its ancestors. */
export function findDefinition({ file }: GlobalOptions): string | undefined {
  if (file === undefined) {
    const candidates = getDirectoryChain(process.cwd()).map((directory) => join(directory, defaultDefinitionPath));
    return candidates.find(existsSync);
  }
  if (existsSync(file)) return resolve(file);
  throw new Failure(`${file} does not exist.`);
}

/** Like `findDefinition`, but throws a `Failure` if there is none. */
export function requireDefinition(options: GlobalOptions): string {
  const file = findDefinition(options);
  if (file !== undefined) return file;
  throw new Failure(
    `There is no ${defaultDefinitionPath} in this directory or its ancestors. Run protocol init, or pass a definition with -f.`,
  );
}

/** Returns the shell command that generates from the same definition. */
export const formatGenCommand = ({ file }: GlobalOptions): string =>
  file === undefined ? "protocol gen" : `protocol gen -f ${quoteForShell(file)}`;

function quoteForShell(path: string): string {
  if (/^[\w./:@-]+$/.test(path)) return path;
  // cmd.exe supports only double quotes, and a Windows path cannot contain one.
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

/** Expands `*` in file names, which Windows shells do not. A pattern that matches nothing is kept, to be reported. */
export async function expandWildcards(patterns: readonly string[]): Promise<string[]> {
  return (await Promise.all(patterns.map(expandWildcard))).flat();
}

async function expandWildcard(pattern: string): Promise<string[]> {
  if (!basename(pattern).includes("*") || existsSync(pattern)) return [pattern];
  const { glob } = await import("tinyglobby");
  const names = await glob(basename(pattern), { cwd: dirname(pattern), expandDirectories: false });
  return names.length > 0 ? names.toSorted().map((name) => join(dirname(pattern), name)) : [pattern];
}

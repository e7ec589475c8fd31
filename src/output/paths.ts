import { dirname, isAbsolute, relative, sep } from "node:path";

/** Returns `directory` and its ancestors, nearest first. */
export function getDirectoryChain(directory: string): string[] {
  const parent = dirname(directory);
  return parent === directory ? [directory] : [directory, ...getDirectoryChain(parent)];
}

/** Returns the relative path from `from` to `to`, with forward slashes. */
export const getPosixRelativePath = (from: string, to: string): string => relative(from, to).replaceAll(sep, "/");

/** Whether `path` is `directory` or is inside it. */
export function isWithin(directory: string, path: string): boolean {
  const relativePath = relative(directory, path);
  return relativePath.split(sep)[0] !== ".." && !isAbsolute(relativePath);
}

/** Returns the code of a system error, such as `ENOENT`. */
export const getErrorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** Returns the result of `read`, or undefined if its file does not exist. A concurrent run may remove any file. */
export function readIfPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (getErrorCode(error) === "ENOENT" || getErrorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

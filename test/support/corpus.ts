import { existsSync } from "node:fs";
import { resolve } from "node:path";

/** Returns a path in the corpus. Throws if it does not exist, so that a test fails rather than skips. */
export function getCorpusPath(...parts: string[]): string {
  const root = process.env["PROTOCOL_CORPUS"];
  if (!root) throw new Error("Set PROTOCOL_CORPUS to the corpus directory.");
  const path = resolve(root, ...parts);
  if (!existsSync(path)) throw new Error(`The corpus has no ${parts.join("/")}: looked for ${path}.`);
  return path;
}

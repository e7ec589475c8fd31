import { Failure } from "../diagnostics/failure.js";

/** Returns the path of the definition. A command calls it only if it needs one. */
export type GetDefinitionFile = () => string;

/** Returns `options.file`, which the library requires where the CLI would search for a definition. */
export function requireFileOption({ file }: { file?: string }): string {
  if (file !== undefined) return file;
  throw new Failure("options.file is undefined, but this call needs a definition. Set it to the definition's path.");
}

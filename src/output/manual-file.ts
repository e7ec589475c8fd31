import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Finding } from "../diagnostics/finding.js";
import type { Program } from "../ir/program.js";
import { decodeText } from "../source/text.js";
import type { Cache } from "./cache.js";
import type { ManualFile } from "./manifest.js";
import { getPosixRelativePath, readIfPresent } from "./paths.js";
import { writeAtomically } from "./write.js";

/** The state of the user's file of manual functions. */
export interface ManualFileResult {
  findings: Finding[];
  /** Set if stubs are missing. Appends them, and returns the remaining findings. */
  appendStubs?: () => Promise<Finding[]>;
}

/** Compares `manualFile` with the functions that the definition requires. `loadProgram` is called on a cache miss. */
export async function checkManualFile(
  manualFile: ManualFile,
  outputDirectory: string,
  loadProgram: () => Promise<Program>,
  cache: Cache,
): Promise<ManualFileResult> {
  const { file, functionsDigest } = manualFile;
  const readBytes = () => readIfPresent(() => readFileSync(file));
  const bytes = readBytes();
  if (!bytes && functionsDigest === undefined) return { findings: [] };

  const text = bytes && decodeText(bytes);
  const indexPath = getPosixRelativePath(dirname(file), join(outputDirectory, "typescript/index.js"));
  const generatedIndex = indexPath.startsWith("../") ? indexPath : `./${indexPath}`;
  const cacheKey = ["manual", manualFile, generatedIndex, text];
  const cachedFindings = cache.get<Finding[]>(cacheKey);
  if (cachedFindings) return { findings: cachedFindings };

  const { checkStubs } = await import("./stubs.js");
  const { findings, appended } = await checkStubs(await loadProgram(), { file, text, generatedIndex });
  if (appended === undefined) return { findings: cache.set(cacheKey, findings) };

  const appendStubs = async () => {
    // The user or a concurrent run may have saved the file since it was read.
    const currentBytes = readBytes();
    const isUnchanged = currentBytes && bytes ? currentBytes.equals(bytes) : currentBytes === bytes;
    if (isUnchanged) writeAtomically(file, appendText(bytes ?? Buffer.alloc(0), appended));
    const result = await checkManualFile(manualFile, outputDirectory, loadProgram, cache);
    return !isUnchanged && result.appendStubs ? result.appendStubs() : result.findings;
  };
  return { findings, appendStubs };
}

/** Returns `bytes` followed by `text`, in the encoding and line endings of `bytes`. */
export function appendText(bytes: Buffer, text: string): Buffer {
  const byteOrderMark = bytes.subarray(0, 2).toString("hex");
  const encode = (input: string) => {
    if (byteOrderMark === "fffe") return Buffer.from(input, "utf16le");
    return byteOrderMark === "feff" ? Buffer.from(input, "utf16le").swap16() : Buffer.from(input);
  };
  const usesCrlf = bytes.includes(encode("\r\n"));
  return Buffer.concat([bytes, encode(usesCrlf ? text.replace(/\r?\n/g, "\r\n") : text)]);
}

import { extname } from "node:path";
import type { DeclaredTest } from "./declared-test.js";

/** Returns the tests in `text`, or undefined if the language of `file` is not supported. Loads only its parser. */
export async function findDeclaredTests(file: string, text: string): Promise<DeclaredTest[] | undefined> {
  const extension = extname(file);
  if (/^\.[cm]?[jt]sx?$/.test(extension)) return (await import("./javascript.js")).findJavascriptTests(file, text);
  if (extension === ".rs") return (await import("./rust.js")).findRustTests(text);
  if (extension === ".py") return (await import("./python.js")).findPythonTests(text);
  return undefined;
}

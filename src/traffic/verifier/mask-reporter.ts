import type { Json } from "../../json-schema/json.js";
import type { FieldPath } from "../../ir/promises.js";
import { isMask } from "../masking/masks.js";
import type { PromiseReporter } from "./promise-reporter.js";

/** The fixes for a check that a mask prevents. */
export const unmaskFix = "Set secret: false on the field if it holds no credential, or record again with --no-mask.";

/** Reports where masks prevent a promise from being checked, once for each path. */
export class MaskReporter {
  readonly #promiseReporter: PromiseReporter;
  readonly #outer: { reporter: MaskReporter; keyLength: number } | undefined;
  readonly #reportedPaths = new Set<string>();
  /** For each index of the key, the first line on which it was masked, and the first on which it was not. */
  readonly #firstLines: { masked?: number; unmasked?: number }[] = [];

  /** `outer` is the lifecycle that this promise is `within`, whose key is the start of this one's. */
  constructor(promiseReporter: PromiseReporter, outer?: { reporter: MaskReporter; keyLength: number }) {
    this.#promiseReporter = promiseReporter;
    this.#outer = outer;
  }

  /** Reports that a selector cannot read or compare the value at `path`. */
  reportMaskedPath(path: FieldPath, line: number): void {
    const name = path.join(".");
    if (this.#reportedPaths.has(name)) return;
    this.#reportedPaths.add(name);
    this.#promiseReporter.reportUnchecked(`${name} is masked. ${unmaskFix}`, line);
  }

  /** Reports a part of the key that is masked in one message and not in another, since those never compare equal. */
  checkKey(parts: readonly Json[], line: number): void {
    this.#outer?.reporter.checkKey(parts.slice(0, this.#outer.keyLength), line);
    for (let index = 0; index < parts.length; index++) {
      const lines = (this.#firstLines[index] ??= {});
      if (lines.masked !== undefined && lines.unmasked !== undefined) continue;
      if (isMask(parts[index])) lines.masked ??= line;
      else lines.unmasked ??= line;
      if (lines.masked === undefined || lines.unmasked === undefined) continue;
      const cause = `part ${index + 1} of its key is masked at line ${lines.masked} and not at line ${lines.unmasked}`;
      const fix = "Set secret to the same value on both fields and record again, or record with --no-mask.";
      this.#promiseReporter.reportUnchecked(`${cause}. ${fix}`, line, lines.masked, lines.unmasked);
    }
  }
}

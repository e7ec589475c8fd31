import type { UnresolvedFinding } from "../diagnostics/unresolved-finding.js";
import type { Message, Program } from "../ir/program.js";
import type { Layout } from "./typescript/layout.js";

/** One output file. Its text is rendered on demand. */
export interface GeneratedFile {
  /** Relative to `generate.out`, with forward slashes. */
  path: string;
  /** JSON that determines the whole text. If it is set, the file is rendered only when it changes. */
  inputs?: unknown;
  /** Returns the text, without the header that marks it as generated. */
  render(layout?: Layout): string;
  /** `true` formats the text with the user's Prettier settings, and `"endOfLine"` applies only their line endings. */
  format: boolean | "endOfLine";
  /** Whether `text`, which was rendered with the user's layout, is already in Prettier's format. */
  isLaidOut?(text: string): boolean;
}

/**
 * Returns the result of `compute`, or that of an earlier run with the same inputs. `owner` is a message or the name of a
 * type. `compute` must return plain JSON. It may read only `owner`, the messages that it is projected to, `wire`,
 * `generate`, `context`, and the types that these reach.
 */
export type Memoize = <T>(kind: string, owner: string | Message, compute: () => T) => T;

/** Always calls `compute`. */
export const skipMemoization: Memoize = (_kind, _owner, compute) => compute();

/** The inputs and services of a generator, other than the program. */
export interface GeneratorContext {
  /** The file of manual functions, relative to `generate.out`, with forward slashes. */
  manualFile: string;
  report(finding: UnresolvedFinding): void;
  memoize: Memoize;
}

/** Returns the files of one target. A generator does no I/O. */
export type Generator = (program: Program, context: GeneratorContext) => GeneratedFile[];

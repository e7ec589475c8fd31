import { type Code, codes } from "./codes.js";

/** Only an error makes a command exit with status 1. */
export type Severity = "error" | "warning" | "note";

/** A range in one line of a file. Lines and columns count from 1, and `endColumn` is exclusive. */
export interface Span {
  file: string;
  line: number;
  column: number;
  endColumn?: number;
}

/** The optional members of a finding. */
export interface FindingOptions {
  severity?: Severity;
  /** How to resolve it. */
  fix?: string;
  /** The known name that is closest to a misspelled one. */
  nearest?: string | undefined;
  /** Preformatted lines, such as a diff, shown in place of a code frame. */
  detail?: string;
}

/** A diagnostic with its position. `code` is a built-in code or the name of a promise. */
export interface Finding extends Span, FindingOptions {
  code: string;
  severity: Severity;
  message: string;
}

/** Creates a finding whose position is already known. */
export function createFindingAt(code: Code, span: Span, message: string, options: FindingOptions = {}): Finding {
  return { code, severity: codes[code][0], message, ...span, ...options };
}

/** Returns the span for a finding about a whole file. */
export const getFileStart = (file: string): Span => ({ file, line: 1, column: 1 });

/** Whether any of `findings` is an error. */
export const hasErrors = (findings: readonly Finding[]): boolean => findings.some((f) => f.severity === "error");

/** Puts breaking changes first and drift last, since one edit causes drift in many files. The sort is stable. */
export function sortByPriority(findings: readonly Finding[]): Finding[] {
  const getRank = ({ code }: Finding) => (code === "breaking-change" ? 0 : code === "drift" ? 2 : 1);
  return findings.toSorted((first, second) => getRank(first) - getRank(second));
}

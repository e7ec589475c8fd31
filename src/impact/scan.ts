import type { Finding } from "../diagnostics/finding.js";

/** A union to look for in consumer code. */
export interface UnionQuery {
  /** The name of the type. */
  name: string;
  /** The discriminator field, if a definition gives it. */
  tag?: string | undefined;
  /** The wire names of the members, if a definition gives them. */
  members?: readonly string[] | undefined;
}

/** A member of a union that the scanned code declares. */
export interface DeclaredMember {
  /** The name in code: a Rust variant, a Python class, or the value of the tag in TypeScript. */
  name: string;
  /** Its name on the wire, where the code gives another, as `#[serde(rename)]` does. */
  wireName?: string | undefined;
  /** The names of the fields it carries, or else the name of its payload type. Used to find similar members. */
  payload?: readonly string[] | undefined;
}

/** The `origin` of a union that the scanned code does not declare, and whose members come from the definition. */
export const definitionOrigin = "the definition";

/** A union that matches a query. Two declarations with the same name are separate objects. */
export interface DeclaredUnion {
  /** The name in the query. */
  name: string;
  /** The absolute path of the file that declares it or, when that cannot be found, the module it is imported from. */
  origin: string;
  /** Empty when the declaration cannot be found. */
  members: DeclaredMember[];
}

/** The behavior of a site for a member that it does not reference. */
export type Role =
  /** The compiler or type checker reports an error. */
  | "exhaustive"
  /** It selects among members, and skips the others or sends them to a fallback. */
  | "dispatch"
  /** It only tests whether a value is one of the members that it references. */
  | "test"
  /** It constructs the members that it references. */
  | "emit";

/**
 * A construct that dispatches on the members of a union or constructs one. It is independent of the queried variant.
 */
export interface Site {
  union: DeclaredUnion;
  /** The absolute path of the file. */
  file: string;
  /** The start position and the last line of the construct, counted from 1. */
  line: number;
  column: number;
  endLine: number;
  /** For a site in a component's start tag: the line on which the tag begins, above which its comment is written. */
  tagLine?: number;
  /** Set for a site in code that was generated from a component, and that the component does not contain. */
  isSynthetic?: boolean;
  /** The enclosing function, such as `Renderer.show`. */
  within: string | undefined;
  /** A short description, such as "switch with default" or "match with a wildcard". */
  form: string;
  role: Role;
  /** The members that it references, by their names in code. */
  named: string[];
  /**
   * True if an attribute or a name marks the code as a test, as `#[cfg(test)]` does. File paths are classified
   * separately.
   */
  isTest?: boolean;
}

/** The result of scanning the files of one language. */
export interface Scan {
  unions: DeclaredUnion[];
  sites: Site[];
  /** Files that could not be read or parsed. */
  findings: Finding[];
}

/** The input of a scanner. */
export interface ScanRequest {
  /** Absolute paths, all in the scanner's language. */
  files: readonly string[];
  unions: readonly UnionQuery[];
  /** The text that `gen` would write, by absolute path, for each generated file that is missing or stale. */
  pending: ReadonlyMap<string, string>;
}

/** Finds the unions and sites in the files of one language. */
export type Scanner = (request: ScanRequest) => Promise<Scan>;

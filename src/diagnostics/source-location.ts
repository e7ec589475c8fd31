/** The keys that lead to a node of a YAML or JSON document. */
export type NodePath = readonly (string | number)[];

/** The position of a node in a definition. A `SourceDocument` turns it into a line and a column. */
export interface SourceLocation {
  /** Absent for a definition that was built in memory. */
  file: string | undefined;
  path: NodePath;
  /** The location is the key of the node, not its value. */
  isKey?: boolean;
  /** The location is this word inside the value. */
  word?: string;
}

/** Returns the location of the value under `keys`, relative to `parent`. */
export const getChildLocation = ({ file, path }: SourceLocation, ...keys: NodePath): SourceLocation => ({
  file,
  path: [...path, ...keys],
});

/** The same, but a finding marks the key instead of its value. */
export const getKeyLocation = (parent: SourceLocation, ...keys: NodePath): SourceLocation => ({
  ...getChildLocation(parent, ...keys),
  isKey: true,
});

/** Returns the location of `word` inside the value at `parent`. */
export const getWordLocation = ({ file, path }: SourceLocation, word: string): SourceLocation => ({ file, path, word });

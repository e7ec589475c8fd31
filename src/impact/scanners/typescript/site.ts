import { ts } from "ts-morph";
import type { DeclaredUnion, Site } from "../../scan.js";
import { getOriginalPath, getOriginalPosition } from "./positions.js";
import type { UnionMatch } from "./unions-types.js";
import type { UnionIndex } from "./unions.js";

/** Matches a value whose type is wider than a tag, such as `string`, with unions. `strings` are what it is compared with. */
export interface WidenedTagFinder {
  /** Returns the traced matches or, if there are none, the untyped ones. */
  findMatches(expression: ts.Expression, strings: readonly string[], context: ScanContext): UnionMatch[];
  /** Returns the unions whose tags flow into `expression`. */
  findTracedMatches(expression: ts.Expression, strings: readonly string[], context: ScanContext): UnionMatch[];
  /** Returns the unions that `strings` identify. `expression` is undefined for a table with no visible lookup. */
  findUntypedMatches(expression: ts.Expression | undefined, strings: readonly string[]): UnionMatch[];
}

/** The state that finders share while one file is scanned. */
export interface ScanContext {
  checker: ts.TypeChecker;
  options: ts.CompilerOptions;
  unions: UnionIndex;
  widenedTags: WidenedTagFinder;
  /** The literals of tables and lists for which a lookup or a type was found, in any file of the program. */
  resolvedTables: Set<ts.Node>;
  file: ts.SourceFile;
  /** Nodes that are part of a site already found. Parents are visited first, and may add their children. */
  claimed: Set<ts.Node>;
}

/** Is called for every node of every scanned file, so it must test the syntax before it requests a type. */
export type Finder = (node: ts.Node, context: ScanContext) => Site[] | undefined;

/** Creates a site that begins at `node` and ends with `last`. */
export function createSite(
  node: ts.Node,
  union: DeclaredUnion,
  { form, role, named }: Pick<Site, "form" | "role"> & { named: Iterable<string> },
  last: ts.Node = node,
): Site {
  const file = node.getSourceFile();
  const { line, column, tagLine, isSynthetic } = getOriginalPosition(file, node.getStart(file));
  return {
    union,
    file: getOriginalPath(file),
    line,
    column,
    endLine: getOriginalPosition(file, last.end - 1).line,
    ...(tagLine !== undefined && { tagLine }),
    ...(isSynthetic && { isSynthetic }),
    within: getEnclosingFunctionName(node),
    form,
    role,
    named: [...new Set(named)],
  };
}

/** Returns the name of the nearest named function around `node`, qualified by its class. */
function getEnclosingFunctionName(node: ts.Node): string | undefined {
  for (let ancestor = node.parent; ancestor; ancestor = ancestor.parent) {
    const container = ts.isFunctionLike(ancestor) ? findNamingDeclaration(ancestor) : undefined;
    if (!container) continue;
    const name = ts.getNameOfDeclaration(container)?.getText() ?? "constructor";
    return ts.isClassLike(container.parent) && container.parent.name ? `${container.parent.name.text}.${name}` : name;
  }
  return undefined;
}

function findNamingDeclaration(fn: ts.SignatureDeclaration): ts.Declaration | undefined {
  if (fn.name || ts.isConstructorDeclaration(fn)) return fn;
  // `const show = useCallback(() => …)` names its function, and `const texts = list.map(() => …)` does not.
  const isWrapped =
    ts.isCallExpression(fn.parent) && /^(?:\w+\.(?=use|memo))?\w+$/.test(fn.parent.expression.getText());
  const container = isWrapped ? fn.parent.parent : fn.parent;
  const isNamed =
    ts.isVariableDeclaration(container) || ts.isPropertyDeclaration(container) || ts.isPropertyAssignment(container);
  return isNamed && !ts.isObjectBindingPattern(container.name) && !ts.isArrayBindingPattern(container.name)
    ? container
    : undefined;
}

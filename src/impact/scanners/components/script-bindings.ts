import { ts } from "ts-morph";

/** Parses the script blocks of a component, to find the names that its template can use. */
export const parseScript = (code: string): ts.SourceFile =>
  ts.createSourceFile("script.ts", code, ts.ScriptTarget.Latest, true);

/** Returns the names that `script` declares or imports at its top level. */
export function findTopLevelNames(script: ts.SourceFile): Set<string> {
  const names = new Set<string>();
  const visit = (node: ts.Node): void => {
    const { name, propertyName } = node as Partial<ts.BindingElement>;
    if (name && ts.isIdentifier(name)) names.add(name.text);
    if (ts.isVariableDeclaration(node) || ts.isBindingElement(node)) visit(node.name);
    else if (!name && !propertyName) node.forEachChild(visit);
    else if (ts.isImportClause(node) && node.namedBindings) visit(node.namedBindings);
  };
  for (const statement of script.statements) {
    const isDeclaration =
      ts.isImportDeclaration(statement) || ts.isVariableStatement(statement) || ts.isFunctionDeclaration(statement);
    if (isDeclaration) visit(statement);
  }
  return names;
}

/** Returns the identifiers in `code` that can name a variable. The result may also hold words from string literals. */
export function findVariableNames(code: string): Set<string> {
  const words = new Set(code.match(/(?<![\p{ID_Continue}$]|[^.]\.)[\p{ID_Start}_$][\p{ID_Continue}$]*/gu));
  return new Set(words.values().filter((word) => !isReservedWord(word)));
}

function isReservedWord(word: string): boolean {
  const keyword = ts.identifierToKeywordKind(ts.factory.createIdentifier(word));
  const isKeyword = keyword !== undefined && keyword <= ts.SyntaxKind.LastFutureReservedWord;
  return isKeyword || ["await", "arguments", "eval", "undefined"].includes(word);
}

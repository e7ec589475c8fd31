import { ts } from "ts-morph";

/** Removes the parentheses, `!` and `satisfies` around `node`. */
export function unwrapExpression(node: ts.Expression): ts.Expression {
  const isWrapper =
    ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) || ts.isSatisfiesExpression(node);
  return isWrapper ? unwrapExpression(node.expression) : node;
}

/** Removes the parentheses, `!`, `satisfies` and type assertions around `node`. */
export function unwrapCasts(node: ts.Expression): ts.Expression {
  const inner = unwrapExpression(node);
  return ts.isAssertionExpression(inner) ? unwrapCasts(inner.expression) : inner;
}

/** Returns the constituents of a union type, or else `type` itself. */
export const getUnionParts = (type: ts.Type): readonly ts.Type[] => (type.isUnion() ? type.types : [type]);

/** Returns the value of a string or number literal type, with or without a brand. */
export function getLiteralValue(type: ts.Type): string | undefined {
  const parts = type.isIntersection() ? type.types : [type];
  const literal = parts.find((part) => part.isStringLiteral() || part.isNumberLiteral());
  return literal && String(literal.value);
}

/** Follows an import or export alias to its symbol. */
export const resolveAlias = (symbol: ts.Symbol | undefined, checker: ts.TypeChecker): ts.Symbol | undefined =>
  symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

/** Returns the first declaration of the symbol that `node` references. */
export const findDeclaration = (node: ts.Node, checker: ts.TypeChecker): ts.Declaration | undefined =>
  resolveAlias(checker.getSymbolAtLocation(node), checker)?.declarations?.[0];

/** Returns the initializer of the `const` that `node` references. */
export function findConstInitializer(node: ts.Node, checker: ts.TypeChecker): ts.Expression | undefined {
  const declaration = ts.isIdentifier(node) ? findDeclaration(node, checker) : undefined;
  const isConstant =
    declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
  return isConstant ? declaration.initializer : undefined;
}

/** Returns the object and the field of `a.b` or `a["b"]`. */
export function parseAccess(node: ts.Node): { object: ts.Expression; field: string } | undefined {
  if (ts.isPropertyAccessExpression(node)) return { object: node.expression, field: node.name.text };
  if (!ts.isElementAccessExpression(node) || !ts.isStringLiteralLike(node.argumentExpression)) return undefined;
  return { object: node.expression, field: node.argumentExpression.text };
}

/** Returns the name of the property that a binding element reads. */
export function getBoundField({ propertyName, name }: ts.BindingElement): string {
  const key = propertyName ?? name;
  return ts.isIdentifier(key) || ts.isStringLiteralLike(key) ? key.text : "";
}

/** Returns the value of a literal, a constant or an enum member. */
export function getConstantValue(expression: ts.Expression, checker: ts.TypeChecker): string | undefined {
  const node = unwrapCasts(expression);
  if (ts.isStringLiteralLike(node) || ts.isNumericLiteral(node)) return node.text;
  let root = node;
  while (ts.isPropertyAccessExpression(root)) root = root.expression;
  const declaration = ts.isIdentifier(root) ? findDeclaration(root, checker) : undefined;
  // Requesting a type is slow, so it is done only for literals and for declarations outside functions.
  if (!declaration) return undefined;
  const isLiteral =
    ts.isVariableDeclaration(declaration) &&
    declaration.initializer &&
    ts.isLiteralExpression(unwrapCasts(declaration.initializer));
  if (!isLiteral && ts.findAncestor(declaration, ts.isFunctionLike)) return undefined;
  return getLiteralValue(checker.getTypeAtLocation(node));
}

/** Returns a key that is equal for every alias of one value: `a.b`, `const c = a.b` and `const { b } = a`. */
export function getAccessPath(expression: ts.Expression, checker: ts.TypeChecker, depth = 0): string {
  const node = unwrapCasts(expression);
  const access = parseAccess(node);
  if (access) return `${getAccessPath(access.object, checker, depth)}.${access.field}`;
  const declaration = ts.isIdentifier(node) && depth < 8 ? findDeclaration(node, checker) : undefined;
  const pathOfName = (name: ts.Node): string => {
    if (ts.isBindingElement(name))
      return pathOfName(name.parent.parent) + (name.dotDotDotToken ? "" : `.${getBoundField(name)}`);
    const value = ts.isVariableDeclaration(name) && name.parent.flags & ts.NodeFlags.Const && name.initializer;
    const isAlias = value && (ts.isIdentifier(unwrapCasts(value)) || parseAccess(unwrapCasts(value)));
    return isAlias ? getAccessPath(value, checker, depth + 1) : `@${name.pos}`;
  };
  return declaration ? pathOfName(declaration) : node.getText();
}

/** Tests whether `node` is declared in the standard library. */
export const isInStandardLibrary = (node: ts.Node): boolean =>
  /\/lib\.[\w.]+\.d\.ts$/.test(node.getSourceFile().fileName);

import { ts } from "ts-morph";
import type { Scrutinee } from "./member-tests.js";
import type { ScanContext } from "./site.js";
import { unwrapExpression, getAccessPath } from "./syntax.js";

/** Tests whether `node` requires `scrutinee`, or its tag, to have the type `never`. */
export function hasNeverCheck(node: ts.Node, scrutinee: Scrutinee, context: ScanContext): boolean {
  const { checker } = context;
  const { parent } = node;
  const isChecked =
    ts.isSatisfiesExpression(parent) ||
    ts.isVariableDeclaration(parent) ||
    ts.isReturnStatement(parent) ||
    ts.isBinaryExpression(parent) ||
    ts.isCallOrNewExpression(parent);
  if (isChecked && ts.isExpression(node) && !ts.isAssertionExpression(unwrapExpression(node))) {
    const isSubject = [scrutinee.path, `${scrutinee.path}.${scrutinee.tag}`].includes(getAccessPath(node, checker));
    if (isSubject && expectsNever(node, checker) && !isSuppressed(node)) return true;
  }
  return node.forEachChild((child) => !ts.isTypeNode(child) && hasNeverCheck(child, scrutinee, context)) ?? false;
}

function expectsNever(node: ts.Expression, checker: ts.TypeChecker): boolean {
  const { parent } = node;
  const isNever = (type: ts.Type | undefined) =>
    !!type && !!((checker.getBaseConstraintOfType(type) ?? type).flags & ts.TypeFlags.Never);
  if (!ts.isCallOrNewExpression(parent)) return isNever(checker.getContextualType(node));
  const index = parent.arguments?.indexOf(node) ?? -1;
  if (index < 0) return false;
  const callee = checker.getTypeAtLocation(parent.expression);
  // A helper from a package that is not installed can be recognized only by its name.
  if (callee.flags & ts.TypeFlags.Any) return /never|unreachable|exhaustive|absurd/i.test(parent.expression.getText());
  // Uses the declared parameter type, since a generic parameter is inferred as `never` from a `never` argument.
  const signatures = ts.isNewExpression(parent) ? callee.getConstructSignatures() : callee.getCallSignatures();
  return (
    signatures.length > 0 &&
    signatures.every(({ parameters }) => parameters[index] && isNever(checker.getTypeOfSymbol(parameters[index])))
  );
}

function isSuppressed(node: ts.Node): boolean {
  const file = node.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(node.getStart());
  const starts = file.getLineStarts();
  return line > 0 && /@ts-(?:ignore|expect-error)/.test(file.text.slice(starts[line - 1], starts[line]));
}

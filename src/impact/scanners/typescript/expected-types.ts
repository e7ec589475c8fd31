import { ts } from "ts-morph";
import { findDeclaration } from "./syntax.js";
import { getTypeAnnotation } from "./type-origins.js";

/** Tests whether `node` is a call of `Object.freeze` or `Object.seal`. */
export const isFreeze = (node: ts.Node): node is ts.CallExpression =>
  ts.isCallExpression(node) && /^Object\.(?:freeze|seal)$/.test(node.expression.getText());

const isAsConst = (node: ts.Node) => ts.isAssertionExpression(node) && ts.isConstTypeReference(node.type);

/** Tests whether `node` evaluates to its operand, with the same type. */
const preservesType = (node: ts.Node) =>
  ts.isParenthesizedExpression(node) || ts.isSatisfiesExpression(node) || isAsConst(node) || isFreeze(node);

/** Returns `node` with all the type-preserving expressions around it. */
export const getOutermostWrapper = (node: ts.Expression): ts.Expression =>
  preservesType(node.parent) ? getOutermostWrapper(node.parent as ts.Expression) : node;

/** Returns the annotations to which `node` is assigned or cast, innermost first. */
export function findExpectedTypes(node: ts.Expression, checker: ts.TypeChecker): ts.TypeNode[] {
  const { parent } = node;
  const isChoice =
    ts.isConditionalExpression(parent) ||
    (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.QuestionQuestionToken);
  const outer = preservesType(parent) || isChoice ? findExpectedTypes(parent as ts.Expression, checker) : undefined;
  const own =
    outer && !ts.isSatisfiesExpression(parent) ? undefined : getTypeAnnotation(findAssignmentTarget(node, checker));
  return [...(own ? [own] : []), ...(outer ?? [])];
}

/** Returns the declaration that receives the value of `node`. */
function findAssignmentTarget(node: ts.Expression, checker: ts.TypeChecker): ts.Node | undefined {
  const { parent } = node;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) {
    const index = parent.arguments?.indexOf(node) ?? -1;
    return index < 0 ? undefined : checker.getResolvedSignature(parent)?.declaration?.parameters[index];
  }
  if (ts.isBinaryExpression(parent)) {
    const isAssigned = parent.right === node && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    return isAssigned ? findDeclaration(parent.left, checker) : undefined;
  }
  if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) {
    const container = checker.getContextualType(parent.parent)?.getNonNullableType();
    return container?.getProperty(parent.name.getText())?.declarations?.[0];
  }
  if (!ts.isReturnStatement(parent) && !ts.isArrowFunction(parent)) return parent;
  const fn = ts.findAncestor(parent, ts.isFunctionLike);
  if (!fn || fn.type || !ts.isExpression(fn)) return fn;
  return checker.getContextualType(fn)?.getNonNullableType().getCallSignatures()[0]?.declaration;
}

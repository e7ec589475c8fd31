import { ts } from "ts-morph";
import { isSwitchOnTrue, getFollowingStatements, findSwitchScrutinees, ControlFlowWalker } from "./control-flow.js";
import { isChecked, findNeverCheck, createScrutineeSite } from "./site-roles.js";
import type { Scrutinee } from "./member-tests.js";
import type { ScanContext, Finder } from "./site.js";
import { unwrapExpression, findDeclaration, getUnionParts } from "./syntax.js";

/** Finds `switch` statements on a tag. One is exhaustive only if a missing case causes a compile error. */
export const findSwitches: Finder = (node, context) => {
  if (!ts.isSwitchStatement(node) || isSwitchOnTrue(node)) return undefined;
  const { scrutinees, names } = findSwitchScrutinees(node, context);
  const hasDefault = node.caseBlock.clauses.some(ts.isDefaultClause);
  return scrutinees.map((scrutinee) => {
    const check = findNeverCheck(node, node, scrutinee, context);
    const exhaustivenessCheck =
      check === "here"
        ? "a never check"
        : hasDefault
          ? undefined
          : findImplicitExhaustivenessCheck(node, scrutinee, context);
    const form = `switch with ${exhaustivenessCheck ?? (hasDefault ? "default" : "no default")}`;
    const defersToLaterCheck = check === "later" && walkCases(node, context).every(({ ending }) => ending === "exit");
    return createScrutineeSite(
      scrutinee,
      [node, node],
      { form, role: exhaustivenessCheck ? "exhaustive" : defersToLaterCheck ? "test" : "dispatch", names },
      context,
    );
  });
};

/** Returns the completion and the executed nodes of each case, including those that it falls through to. */
function walkCases(node: ts.SwitchStatement, context: ScanContext) {
  const { clauses } = node.caseBlock;
  return clauses.flatMap((clause, index) => {
    if (ts.isDefaultClause(clause)) return [];
    const walk = new ControlFlowWalker(context);
    return {
      ending: walk.walkStatements(clauses.slice(index).flatMap(({ statements }) => statements)),
      ran: walk.executedNodes,
    };
  });
}

function findImplicitExhaustivenessCheck(
  node: ts.SwitchStatement,
  scrutinee: Scrutinee,
  context: ScanContext,
): string | undefined {
  // A switch on a `string`, as in `switch (update.type as string)`, is never exhaustive.
  const type = context.checker.getTypeAtLocation(unwrapExpression(node.expression));
  if (scrutinee.widening || !isChecked(context)) return undefined;
  if (getUnionParts(type).some(({ flags }) => flags & ts.TypeFlags.String)) return undefined;
  if (type.flags & ts.TypeFlags.Any && scrutinee.union.members.length > 0) return undefined;
  const nonExitingCases = walkCases(node, context).filter(({ ending }) => ending !== "exit");
  if (nonExitingCases.length === 0) {
    const fn = ts.findAncestor(node, ts.isFunctionLike);
    return fn && new ControlFlowWalker(context, scrutinee).walkToFunctionEnd(node) && mustReturn(fn, context)
      ? "a required return"
      : undefined;
  }
  const [first, ...others] = nonExitingCases.map(({ ran }) =>
    ran.flatMap((statement) => findAssignedVariables(statement, context)),
  );
  const assigned = first!.filter((variable) => others.every((list) => list.includes(variable)));
  return assigned.some((variable) => mustBeAssigned(variable, node, context)) ? "a required assignment" : undefined;
}

const hasNullChecks = ({ options }: ScanContext) => options.strictNullChecks ?? options.strict ?? true;

const allowsUndefined = (type: ts.Type) =>
  getUnionParts(type).some(
    ({ flags }) => flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Void | ts.TypeFlags.Any | ts.TypeFlags.Unknown),
  );

/** Tests whether the compiler reports an error when the end of `fn` is reachable. */
function mustReturn(fn: ts.SignatureDeclaration, context: ScanContext): boolean {
  const { checker, options } = context;
  if (ts.isConstructorDeclaration(fn) || (fn as ts.FunctionDeclaration).asteriskToken) return false;
  const isAsync = ts.getCombinedModifierFlags(fn) & ts.ModifierFlags.Async;
  const getResultType = (signature: ts.Signature | undefined) => {
    const type = signature?.getReturnType();
    return type && isAsync ? checker.getAwaitedType(type) : type;
  };
  const resultType = getResultType(checker.getSignatureFromDeclaration(fn));
  if (!resultType) return false;
  // An unresolved type is `any` here, but a concrete type once its package is installed.
  const isMissing =
    fn.type &&
    resultType.flags & ts.TypeFlags.Any &&
    !/\b(?:any|void|undefined|unknown|ReactNode)\b/.test(fn.type.getText());
  const returnsNothing =
    resultType.flags & (ts.TypeFlags.Any | ts.TypeFlags.Undefined) ||
    getUnionParts(resultType).some(({ flags }) => flags & ts.TypeFlags.Void);
  if (options.noImplicitReturns && (isMissing || !returnsNothing)) return true;
  if (!hasNullChecks(context)) return false;
  if (fn.type) return !!isMissing || !allowsUndefined(resultType);
  const expected =
    ts.isArrowFunction(fn) || ts.isFunctionExpression(fn)
      ? checker.getContextualType(fn)
      : getContextualMethodType(fn, checker);
  const signature = expected?.getNonNullableType().getCallSignatures()[0];
  // The return type that `list.map` expects is inferred from the callback, and widens with it.
  const declared =
    signature?.declaration && !ts.isJSDocSignature(signature.declaration) ? signature.declaration : undefined;
  const generic = declared && getResultType(checker.getSignatureFromDeclaration(declared));
  const isInferred =
    ts.isCallExpression(fn.parent) &&
    !fn.parent.typeArguments &&
    generic &&
    getUnionParts(generic).some((part) => part.isTypeParameter());
  const expectedResult = getResultType(signature);
  return expectedResult !== undefined && !isInferred && !allowsUndefined(expectedResult);
}

function getContextualMethodType(fn: ts.SignatureDeclaration, checker: ts.TypeChecker): ts.Type | undefined {
  if (!ts.isObjectLiteralExpression(fn.parent) || !fn.name) return undefined;
  const method = checker.getContextualType(fn.parent)?.getProperty(fn.name.getText());
  return method && checker.getTypeOfSymbol(method);
}

const isAssigned = (node: ts.Node) =>
  ts.isBinaryExpression(node.parent) &&
  node.parent.left === node &&
  node.parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;

function findAssignedVariables(node: ts.Node, { checker }: ScanContext): ts.Declaration[] {
  return collectIdentifiers(node).flatMap((name) => (isAssigned(name) && findDeclaration(name, checker)) || []);
}

/** Collects the identifiers in `node`, except those in nested functions, which run at another time. */
function collectIdentifiers(node: ts.Node, found: ts.Identifier[] = []): ts.Identifier[] {
  if (ts.isIdentifier(node)) found.push(node);
  else if (!ts.isFunctionLike(node)) node.forEachChild((child) => void collectIdentifiers(child, found));
  return found;
}

/** Whether a variable has no value before the switch and is read after it. */
function mustBeAssigned(variable: ts.Declaration, node: ts.SwitchStatement, context: ScanContext): boolean {
  const { checker } = context;
  if (!ts.isVariableDeclaration(variable) || !variable.type || variable.initializer || variable.exclamationToken)
    return false;
  if (!hasNullChecks(context) || allowsUndefined(checker.getTypeFromTypeNode(variable.type))) return false;
  if (ts.findAncestor(variable, ts.isFunctionLike) !== ts.findAncestor(node, ts.isFunctionLike)) return false;
  const isUse = (name: ts.Identifier) =>
    name.text === variable.name.getText() &&
    (ts.isShorthandPropertyAssignment(name.parent) || findDeclaration(name, checker) === variable);
  const statements = getFollowingStatements(variable.parent.parent);
  const isSetBefore = statements.some(
    (each) =>
      each.end <= node.pos && ts.isExpressionStatement(each) && findAssignedVariables(each, context).includes(variable),
  );
  const next = statements
    .flatMap((statement) => collectIdentifiers(statement))
    .find((name) => name.pos >= node.end && isUse(name) && !ts.isNonNullExpression(name.parent));
  return !isSetBefore && next !== undefined && !isAssigned(next);
}

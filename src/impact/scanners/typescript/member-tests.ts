import { ts } from "ts-morph";
import type { ScanContext } from "./site.js";
import {
  unwrapExpression,
  getConstantValue,
  findDeclaration,
  findConstInitializer,
  isInStandardLibrary,
  getAccessPath,
  unwrapCasts,
} from "./syntax.js";
import { getTagValues } from "./unions-declared.js";
import type { UnionMatch } from "./unions-types.js";

/** A union value that code tests. `path` is the same for every alias of the value. */
export interface Scrutinee extends UnionMatch {
  path: string;
}

/** A comparison, or a call of a type guard, that tests whether a scrutinee is one of some members. */
export interface MemberTest {
  node: ts.Node;
  scrutinee: Scrutinee;
  names: string[];
  /** The result of the test for a member that it does not reference. */
  resultForOthers: boolean;
  form: "comparison" | "type guard" | "alias";
}

const { SyntaxKind: Kind } = ts;
const equalities = new Map([
  [Kind.EqualsEqualsEqualsToken, false],
  [Kind.EqualsEqualsToken, false],
  [Kind.ExclamationEqualsEqualsToken, true],
  [Kind.ExclamationEqualsToken, true],
]);
const testCache = new WeakMap<ts.Node, MemberTest[]>();

/** Tests whether `a` and `b` are the same value of the same union. */
export const isSameScrutinee = (a: Scrutinee, b: Scrutinee): boolean => a.union === b.union && a.path === b.path;

/** Tests whether `node` is an `&&` or `||` expression. */
export const isLogical = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && [Kind.AmpersandAmpersandToken, Kind.BarBarToken].includes(node.operatorToken.kind);

/** Tests whether `node` is a `!` expression. */
const isNegation = (node: ts.Node): node is ts.PrefixUnaryExpression =>
  ts.isPrefixUnaryExpression(node) && node.operator === Kind.ExclamationToken;

/** Tests whether `node` is an equality or inequality comparison. */
export const isEquality = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && equalities.has(node.operatorToken.kind);

/** Returns the unions whose tag `node` holds. `names` are the strings that it is compared with. */
export function findTagMatches(node: ts.Expression, names: readonly string[], context: ScanContext): UnionMatch[] {
  const typedMatches = context.unions.matchExpression(node, names).filter(({ kind }) => kind === "tag");
  return typedMatches.length > 0 ? typedMatches : context.widenedTags.findMatches(node, names, context);
}

/** Adds the access path of `node` to each of its `matches`. */
export function createScrutinees(
  node: ts.Expression,
  matches: readonly UnionMatch[],
  { checker }: ScanContext,
): Scrutinee[] {
  return matches.map((match) => {
    const path = getAccessPath(node, checker);
    const suffix = `.${match.tag}`;
    return { ...match, path: match.kind === "tag" && path.endsWith(suffix) ? path.slice(0, -suffix.length) : path };
  });
}

/** Returns the member tests of which `condition` is composed. */
export function findMemberTests(condition: ts.Expression, context: ScanContext): MemberTest[] {
  const node = unwrapExpression(condition);
  if (isLogical(node)) return [...findMemberTests(node.left, context), ...findMemberTests(node.right, context)];
  if (isNegation(node)) return findMemberTests(node.operand, context);
  if (!testCache.has(node)) {
    testCache.set(node, []); // Ends the recursion for `const a = !a`.
    if (isEquality(node)) testCache.set(node, findComparisonTests(node, context));
    else if (ts.isCallExpression(node)) testCache.set(node, findTypeGuardTests(node, context));
    else testCache.set(node, findAliasedTests(node, context));
  }
  return testCache.get(node)!;
}

/**
 * Returns the result of `condition` for a member that it does not reference, or undefined if that does not determine
 * it.
 */
export function evaluateForNewMember(
  condition: ts.Expression,
  scrutinee: Scrutinee,
  context: ScanContext,
): boolean | undefined {
  const node = unwrapExpression(condition);
  if (isLogical(node)) {
    const decisive = node.operatorToken.kind === Kind.BarBarToken;
    const sides = [
      evaluateForNewMember(node.left, scrutinee, context),
      evaluateForNewMember(node.right, scrutinee, context),
    ];
    return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
  }
  if (isNegation(node)) {
    const inner = evaluateForNewMember(node.operand, scrutinee, context);
    return inner === undefined ? undefined : !inner;
  }
  const test = findMemberTests(node, context).find((each) => isSameScrutinee(each.scrutinee, scrutinee));
  return test?.form === "alias"
    ? evaluateForNewMember(findConstInitializer(node, context.checker)!, scrutinee, context)
    : test?.resultForOthers;
}

function findComparisonTests(node: ts.BinaryExpression, context: ScanContext): MemberTest[] {
  const resultForOthers = equalities.get(node.operatorToken.kind)!;
  for (const [side, other] of [
    [node.left, node.right],
    [node.right, node.left],
  ] as const) {
    if (ts.isTypeOfExpression(side) || ts.isLiteralExpression(unwrapCasts(side))) continue;
    const name = getConstantValue(other, context.checker);
    if (name === undefined || !context.unions.mayBeMemberName(name, context.file)) continue;
    const scrutinees = createScrutinees(side, findTagMatches(side, [name], context), context);
    if (scrutinees.length > 0)
      return scrutinees.map((scrutinee) => ({ node, scrutinee, names: [name], resultForOthers, form: "comparison" }));
  }
  return [];
}

function findTypeGuardTests(node: ts.CallExpression, context: ScanContext): MemberTest[] {
  const { checker } = context;
  const declaration = node.arguments.length > 0 ? findDeclaration(node.expression, checker) : undefined;
  const fn = declaration && ((declaration as ts.VariableDeclaration).initializer ?? declaration);
  if (!fn || !ts.isFunctionLike(fn) || isInStandardLibrary(fn)) return [];
  const result = getReturnedExpression(fn);
  // With no annotation, the compiler infers a guard from a body that is one test.
  const isInferred = !fn.type && result && (isEquality(result) || isLogical(result));
  if (!isInferred && !(fn.type && ts.isTypePredicateNode(fn.type))) return [];
  if (node.arguments.every((argument) => context.unions.matchExpression(argument).length === 0)) return [];
  const signature = checker.getResolvedSignature(node);
  const predicate = signature && checker.getTypePredicateOfSignature(signature);
  const argument = node.arguments[predicate?.parameterIndex ?? -1];
  if (!predicate?.type || !argument) return [];
  const { type } = predicate;
  return createScrutinees(argument, context.unions.matchExpression(argument), context).flatMap((scrutinee) => {
    const parts = type.isUnion() ? type.types : [type];
    const typed = parts.flatMap((part) =>
      getTagValues(part, scrutinee.kind === "value" ? scrutinee.tag : undefined, checker),
    );
    const inBody = result
      ? findMemberTests(result, context).filter((test) => test.scrutinee.union === scrutinee.union)
      : [];
    const resultForOthers = (inBody[0] && evaluateForNewMember(result!, inBody[0].scrutinee, context)) ?? false;
    const names = typed.length > 0 && !resultForOthers ? typed : inBody.flatMap((test) => test.names);
    const { members } = scrutinee.union;
    const isWhole = members.length > 0 && members.every(({ name }) => names.includes(name));
    return names.length === 0 || isWhole
      ? []
      : { node, scrutinee, names, resultForOthers, form: "type guard" as const };
  });
}

function getReturnedExpression(fn: ts.SignatureDeclaration): ts.Expression | undefined {
  const { body } = fn as ts.FunctionLikeDeclaration;
  if (!body || !ts.isBlock(body)) return body && unwrapExpression(body);
  const [only, second] = body.statements;
  return only && !second && ts.isReturnStatement(only) && only.expression
    ? unwrapExpression(only.expression)
    : undefined;
}

/** Resolves a constant that holds a test, as in `const isPlan = update.type === "plan"`. */
function findAliasedTests(node: ts.Expression, context: ScanContext): MemberTest[] {
  const value = findConstInitializer(node, context.checker);
  if (value?.getSourceFile() !== context.file) return [];
  return findMemberTests(value, context).map((test) => ({ ...test, node, form: "alias" }));
}

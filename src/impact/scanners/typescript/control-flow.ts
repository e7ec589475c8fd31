import { ts } from "ts-morph";
import {
  findTagMatches,
  isLogical,
  isSameScrutinee,
  evaluateForNewMember,
  type Scrutinee,
  createScrutinees,
  findMemberTests,
} from "./member-tests.js";
import type { ScanContext } from "./site.js";
import { unwrapExpression, getConstantValue, findDeclaration } from "./syntax.js";

/** How a statement completes for a member that the code does not reference. */
export type Completion = "next" | "break" | "exit";

/** Tests whether `node` is a `switch (true)`. */
export const isSwitchOnTrue = (node: ts.SwitchStatement): boolean =>
  unwrapExpression(node.expression).kind === ts.SyntaxKind.TrueKeyword;

/** Returns the expressions of the `case` clauses of `node`. */
export const getCaseLabels = (node: ts.SwitchStatement): ts.Expression[] =>
  node.caseBlock.clauses.filter(ts.isCaseClause).map((clause) => clause.expression);

/** Returns the union values that `node` switches on, and the strings of its case labels. */
export function findSwitchScrutinees(
  node: ts.SwitchStatement,
  context: ScanContext,
): { scrutinees: Scrutinee[]; names: string[] } {
  const names = getCaseLabels(node).flatMap((value) => getConstantValue(value, context.checker) ?? []);
  const isCandidate =
    getCaseLabels(node).length === 0 || names.some((name) => context.unions.mayBeMemberName(name, context.file));
  return {
    names,
    scrutinees: isCandidate
      ? createScrutinees(node.expression, findTagMatches(node.expression, names, context), context)
      : [],
  };
}

/** Returns the statements that follow `node` in its block. */
export const getFollowingStatements = (node: ts.Node): readonly ts.Statement[] => {
  const siblings = (node.parent as Partial<ts.Block>).statements ?? ([] as ts.Statement[]);
  return siblings.slice(siblings.indexOf(node as ts.Statement) + 1);
};

/**
 * Simulates the control flow for a member that the code does not reference. Without a scrutinee, it follows every path.
 */
export class ControlFlowWalker {
  /** The expressions and simple statements that were executed, in order. */
  readonly executedNodes: ts.Node[] = [];
  /** The statements that tested the scrutinee, each with the length of `executedNodes` at that point. */
  readonly scrutineeTests: { node: ts.Node; at: number }[] = [];

  constructor(
    private readonly context: ScanContext,
    private readonly scrutinee?: Scrutinee,
  ) {}

  walkStatements(statements: readonly ts.Statement[]): Completion {
    for (const statement of statements) {
      const completion = this.walkStatement(statement);
      if (completion !== "next") return completion;
    }
    return "next";
  }

  walkStatement(node: ts.Statement | undefined): Completion {
    if (!node) return "next";
    if (ts.isBlock(node)) return this.walkStatements(node.statements);
    if (ts.isIfStatement(node)) {
      const result = this.#evaluateCondition(node.expression, node);
      return mergeCompletions([
        result !== false && this.walkStatement(node.thenStatement),
        result !== true && this.walkStatement(node.elseStatement),
      ]);
    }
    if (ts.isSwitchStatement(node)) {
      const { clauses } = node.caseBlock;
      const entries = clauses.map(
        (clause, index) =>
          this.canEnterClause(clause) &&
          this.walkStatements(clauses.slice(index).flatMap(({ statements }) => statements)),
      );
      const completion = mergeCompletions([
        ...entries,
        !clauses.some(ts.isDefaultClause) && this.#canSkipAllCases(node) && "next",
      ]);
      return completion === "break" ? "next" : completion;
    }
    if (ts.isTryStatement(node)) {
      const completion = mergeCompletions([
        this.walkStatement(node.tryBlock),
        node.catchClause !== undefined && this.walkStatement(node.catchClause.block),
      ]);
      return this.walkStatement(node.finallyBlock) === "exit" ? "exit" : completion;
    }
    this.executedNodes.push(node);
    if (ts.isBreakStatement(node)) return node.label ? "exit" : "break";
    const isExit = ts.isReturnStatement(node) || ts.isThrowStatement(node) || ts.isContinueStatement(node);
    return isExit || this.#neverReturns(node) ? "exit" : "next";
  }

  /** Walks `start` and the statements after it. Returns true if the end of the function is reachable. */
  walkToFunctionEnd(start: ts.Statement): boolean {
    let completion = this.walkStatement(start);
    for (let node: ts.Node = start; !ts.isFunctionLike(node.parent); node = node.parent) {
      if (completion === "break" && ts.isSwitchStatement(node)) completion = "next";
      if (completion === "next") completion = this.walkStatements(getFollowingStatements(node));
      if (completion === "exit" || ts.isSourceFile(node.parent) || ts.isIterationStatement(node.parent, false))
        return false;
    }
    return completion === "next";
  }

  canEnterClause(clause: ts.CaseOrDefaultClause): boolean {
    const node = clause.parent.parent;
    if (ts.isDefaultClause(clause)) return true;
    return isSwitchOnTrue(node)
      ? this.#evaluateCondition(clause.expression, node) !== false
      : !this.#switchesOnScrutinee(node);
  }

  /** A switch without a default is assumed to be exhaustive, unless it switches on the scrutinee. */
  #canSkipAllCases(node: ts.SwitchStatement): boolean {
    if (isSwitchOnTrue(node) || this.#switchesOnScrutinee(node)) return true;
    const type = this.context.checker.getTypeAtLocation(node.expression);
    return !type.isUnion() || type.types.length > getCaseLabels(node).length;
  }

  #switchesOnScrutinee(node: ts.SwitchStatement): boolean {
    const { scrutinee } = this;
    if (this.scrutineeTests.some((test) => test.node === node)) return true;
    if (
      !scrutinee ||
      !findSwitchScrutinees(node, this.context).scrutinees.some((each) => isSameScrutinee(each, scrutinee))
    )
      return false;
    this.scrutineeTests.push({ node, at: this.executedNodes.length });
    return true;
  }

  #evaluateCondition(condition: ts.Expression, node: ts.Node): boolean | undefined {
    const { scrutinee, context } = this;
    if (!scrutinee || !findMemberTests(condition, context).some((test) => isSameScrutinee(test.scrutinee, scrutinee)))
      return undefined;
    this.scrutineeTests.push({ node, at: this.executedNodes.length });
    return evaluateForNewMember(condition, scrutinee, context);
  }

  #neverReturns(node: ts.Statement): boolean {
    if (!ts.isExpressionStatement(node) || !ts.isCallExpression(node.expression)) return false;
    const callee = findDeclaration(node.expression.expression, this.context.checker);
    return callee !== undefined && ts.isFunctionLike(callee) && callee.type?.kind === ts.SyntaxKind.NeverKeyword;
  }
}

function mergeCompletions(completions: readonly (Completion | false)[]): Completion {
  return completions.includes("next") ? "next" : completions.includes("break") ? "break" : "exit";
}

/** Tests whether every path through `statement` returns, throws, breaks or continues. */
export const hasEarlyExit = (statement: ts.Statement, context: ScanContext): boolean =>
  new ControlFlowWalker(context).walkStatement(statement) !== "next";

/** Tests whether a new member can reach `start`, which is false if earlier tests admit only particular members. */
export function isReachable(start: ts.Node, scrutinee: Scrutinee, context: ScanContext): boolean {
  if (scrutinee.closed) return false;
  const evaluatesTo = (condition: ts.Expression, result: boolean) =>
    evaluateForNewMember(condition, scrutinee, context) === result;
  for (let node = start; node.parent; node = node.parent) {
    const { parent } = node;
    if (
      ts.isIfStatement(parent) &&
      node !== parent.expression &&
      evaluatesTo(parent.expression, node === parent.elseStatement)
    )
      return false;
    if (
      ts.isConditionalExpression(parent) &&
      node !== parent.condition &&
      evaluatesTo(parent.condition, node === parent.whenFalse)
    )
      return false;
    if (
      isLogical(parent) &&
      node === parent.right &&
      evaluatesTo(parent.left, parent.operatorToken.kind === ts.SyntaxKind.BarBarToken)
    )
      return false;
    const walker = new ControlFlowWalker(context, scrutinee);
    if (ts.isCaseClause(node) && start.pos >= node.expression.end) {
      const earlier = node.parent.clauses.slice(0, node.parent.clauses.indexOf(node));
      const fallsThrough = earlier.some(
        (clause, index) =>
          walker.canEnterClause(clause) &&
          walker.walkStatements(earlier.slice(index).flatMap(({ statements }) => statements)) === "next",
      );
      if (!walker.canEnterClause(node) && !fallsThrough) return false;
    }
    const before = (parent as Partial<ts.Block>).statements?.filter(({ end }) => end <= node.pos) ?? [];
    const branching = before.filter((statement) => ts.isIfStatement(statement) || ts.isSwitchStatement(statement));
    if (walker.walkStatements(branching) !== "next" && walker.scrutineeTests.length > 0) return false;
  }
  return true;
}

import { ts } from "ts-morph";
import type { Role, Site } from "../../scan.js";
import {
  getCaseLabels,
  isSwitchOnTrue,
  hasEarlyExit,
  getFollowingStatements,
  ControlFlowWalker,
} from "./control-flow.js";
import { hasNeverCheck } from "./never-checks.js";
import { isChecked, findNeverCheck, createScrutineeSite } from "./site-roles.js";
import {
  isEquality,
  isLogical,
  isSameScrutinee,
  type Scrutinee,
  type MemberTest,
  findMemberTests,
} from "./member-tests.js";
import type { ScanContext, Finder } from "./site.js";
import { unwrapExpression } from "./syntax.js";

interface Chain {
  /** Every condition of the chain, including those on other values. */
  conditions: ts.Expression[];
  last: ts.Node;
  form: string;
  check?: "here" | "later" | undefined;
}

/** Finds chains of `if`, of `?:` and of `case` under `switch (true)`, and standalone comparisons. */
export const findConditions: Finder = (node, context) => {
  if (ts.isIfStatement(node))
    return createChainSites(node, [node.expression], (scrutinee) => readIfChain(node, scrutinee, context), context);
  if (ts.isConditionalExpression(node))
    return createChainSites(node, [node.condition], (scrutinee) => readTernaryChain(node, scrutinee, context), context);
  if (ts.isSwitchStatement(node) && isSwitchOnTrue(node)) {
    const conditions = getCaseLabels(node);
    const chain = (scrutinee: Scrutinee) => ({
      conditions,
      last: node,
      form: "switch (true)",
      check: findNeverCheck(node, node, scrutinee, context),
    });
    return createChainSites(node, conditions, chain, context);
  }
  if (isEquality(node) || isLogical(node))
    return createChainSites(node, [node], () => ({ conditions: [node], last: node, form: "" }), context);
  return undefined;
};

function createChainSites(
  node: ts.Node,
  heads: ts.Expression[],
  readChain: (scrutinee: Scrutinee) => Chain,
  context: ScanContext,
): Site[] | undefined {
  const unclaimedTests = heads
    .flatMap((head) => findMemberTests(head, context))
    .filter((test) => !context.claimed.has(test.node));
  if (unclaimedTests.length === 0) return undefined;
  const scrutinees = unclaimedTests
    .map((test) => test.scrutinee)
    .filter((scrutinee, index, all) => all.findIndex((other) => isSameScrutinee(other, scrutinee)) === index);
  return scrutinees.flatMap((scrutinee) => {
    const { conditions, last, form, check } = readChain(scrutinee);
    const branches = conditions
      .map((condition) => findScrutineeTests(scrutinee, condition, context))
      .filter((tests) => tests.length > 0);
    const tests = branches.flat();
    for (const test of tests) context.claimed.add(test.node);
    const names = tests.flatMap((test) => test.names);
    const hasSeveralBranches = new Set(branches.map((branch) => String(branch.flatMap((test) => test.names)))).size > 1;
    const role: Role = check === "here" ? "exhaustive" : hasSeveralBranches && !check ? "dispatch" : "test";
    // An aliased test is reported where it is defined.
    if (role === "test" && tests.every((test) => test.form === "alias")) return [];
    const formText =
      check === "here"
        ? `${form} with a never check`
        : hasSeveralBranches
          ? form
          : tests.find((test) => test.form !== "alias")!.form;
    return createScrutineeSite(scrutinee, [node, last], { form: formText, role, names }, context);
  });
}

const findScrutineeTests = (scrutinee: Scrutinee, condition: ts.Expression, context: ScanContext): MemberTest[] =>
  findMemberTests(condition, context).filter((test) => isSameScrutinee(test.scrutinee, scrutinee));

/** Returns `node` and its `else if` statements. */
function getElseIfChain(node: ts.IfStatement): ts.IfStatement[] {
  const links = [node];
  for (const { elseStatement: rest } of links) {
    const next = rest && ts.isBlock(rest) && rest.statements.length === 1 ? rest.statements[0] : rest;
    if (next && ts.isIfStatement(next)) links.push(next);
  }
  return links;
}

/** Reads an if-chain. A following `if` continues it while each branch exits early and a new member falls through. */
function readIfChain(first: ts.IfStatement, scrutinee: Scrutinee, context: ScanContext): Chain {
  const findTestingLinks = (node: ts.IfStatement) =>
    getElseIfChain(node).filter((link) => findScrutineeTests(scrutinee, link.expression, context).length > 0);
  const run = [first];
  for (const next of getFollowingStatements(first)) {
    if (!ts.isIfStatement(next) || findTestingLinks(next).length === 0) continue;
    const previous = run.at(-1)!;
    const fallsThrough = new ControlFlowWalker(context, scrutinee).walkStatement(previous) === "next";
    if (!fallsThrough || !findTestingLinks(previous).every((link) => hasEarlyExit(link.thenStatement, context))) break;
    run.push(next);
  }
  const last = run.at(-1)!;
  const conditions = run.flatMap(getElseIfChain).map((link) => link.expression);
  return {
    conditions,
    last,
    form: run.length > 1 ? "early returns" : "if-chain",
    check: findNeverCheck(first, last, scrutinee, context),
  };
}

function readTernaryChain(first: ts.ConditionalExpression, scrutinee: Scrutinee, context: ScanContext): Chain {
  const links = [first];
  for (const { whenFalse } of links) {
    const next = unwrapExpression(whenFalse);
    if (ts.isConditionalExpression(next)) links.push(next);
  }
  const check = isChecked(context) && hasNeverCheck(first, scrutinee, context) ? "here" : undefined;
  return { conditions: links.map((link) => link.condition), last: first, form: "ternary chain", check };
}

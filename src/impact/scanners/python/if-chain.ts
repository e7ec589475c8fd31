import type { SgNode } from "@ast-grep/napi";
import type { Check } from "./checks.js";
import {
  isNeverAssertion,
  readConditionChecks,
  type Construct,
  type ModuleContext,
  getNeverCheckRole,
  getNextStatement,
} from "./construct.js";
import { unwrapNode, getKind, getChildren } from "./syntax.js";

/** Returns the conditions of an `if` and its `elif` clauses, and its `else` block. `else: if` counts as an `elif`. */
function getBranches(node: SgNode): { conditions: SgNode[]; otherwise: SgNode | undefined } {
  const parts = getChildren(node);
  const isStatement = getKind(node) === "if_statement";
  const conditions = isStatement ? [node, ...parts].flatMap((part) => part.field("condition") ?? []) : [parts[1]!];
  const otherwise = isStatement ? parts.find((part) => getKind(part) === "else_clause")?.field("body") : parts[2];
  const [inner, more] = isStatement ? getChildren(otherwise) : [otherwise && unwrapNode(otherwise)];
  if (!inner || more || getKind(inner) !== getKind(node)) return { conditions, otherwise: otherwise ?? undefined };
  const rest = getBranches(inner);
  return { conditions: [...conditions, ...rest.conditions], otherwise: rest.otherwise };
}

/** Reads an `if` chain, merged with the following `if` statements that test the same value. */
export function readChain(context: ModuleContext, first: SgNode, claimedIds: Set<number>): Construct[] {
  const { membership } = context;
  const read = (node: SgNode, seen: Set<number>): Check[][] =>
    getBranches(node).conditions.map((condition) => readConditionChecks(context, condition, seen));
  const getRoots = (checks: Check[]) =>
    checks
      .filter((check) => membership.findNamedMembers([check]).length > 0)
      .map(({ scrutinee }) => scrutinee?.root.text());
  const branches = read(first, claimedIds);
  const roots = new Set(branches.flat().map(({ scrutinee }) => scrutinee?.root.text()));
  let last = first;
  if (roots.size === 0) return [];
  if (getKind(first) === "if_statement") {
    const testsUnion = getRoots(branches.flat()).length > 0;
    for (let next = getNextStatement(first); next && !getBranches(last).otherwise; next = getNextStatement(next)) {
      if (getKind(unwrapNode(next)) === "assignment" && !roots.has(unwrapNode(next).field("left")?.text())) continue;
      const checks = getKind(next) === "if_statement" ? read(next, new Set()).flat() : [];
      const related = checks.filter(({ scrutinee }) => roots.has(scrutinee?.root.text()));
      // A guard such as `if not isinstance(…): return` does not begin the chain that follows it.
      if (
        related.length === 0 ||
        (!testsUnion && membership.findNamedMembers(related).length > 0 && !haveSameFieldPath(branches.flat(), related))
      )
        break;
      branches.push(...read(next, claimedIds));
      last = next;
    }
  }
  const checks = branches.flat();
  const named = membership.findNamedMembers(checks);
  const construct = { first, last, named };
  const after = getKind(first) === "if_statement" ? getNextStatement(last) : undefined;
  if (isNeverAssertion(context, getBranches(last).otherwise ?? after)) {
    return [{ ...construct, form: "if chain with assert_never", role: getNeverCheckRole(context, checks) }];
  }
  const chooses = named.length > 1 && branches.filter((branch) => branch.length > 0).length > 1;
  return [chooses ? { ...construct, form: "if chain", role: "dispatch" } : { ...construct, form: "if", role: "test" }];
}

const haveSameFieldPath = (earlier: Check[], later: Check[]): boolean =>
  earlier.some(
    ({ scrutinee }) =>
      scrutinee?.fieldPath.length &&
      later.some((check) => check.scrutinee?.fieldPath.join() === scrutinee.fieldPath.join()),
  );

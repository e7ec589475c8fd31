import type { SgNode } from "@ast-grep/napi";
import { readPatternChecks } from "./checks.js";
import {
  isNeverAssertion,
  readConditionChecks,
  type Construct,
  type ModuleContext,
  getNeverCheckRole,
  getNextStatement,
} from "./construct.js";
import { readScrutinee } from "./scrutinees.js";
import { unwrapNode, getKind, getChildren } from "./syntax.js";

function isWildcard(pattern: SgNode): boolean {
  const node = unwrapNode(pattern);
  if (getKind(node) === "as_pattern") return isWildcard(getChildren(node)[0]!);
  return /^\p{ID_Continue}+$/u.test(node.text()) && !/^(none|true|false|integer)$/.test(getKind(node));
}

/** Reads a `match` statement as a construct. */
export function readMatch(context: ModuleContext, node: SgNode, claimedIds: Set<number>): Construct {
  const { names, module, membership } = context;
  const values = node.fieldChildren("subject").filter((value) => value.isNamed());
  const spread = values.flatMap((value) => (getKind(value) === "tuple" ? getChildren(value) : [value]));
  const scrutinees = spread.map((value) => readScrutinee(names, module, value));
  const cases = getChildren(node.field("body")).map((clause) => {
    const patternNodes = getChildren(clause).filter((part) => getKind(part) === "case_pattern");
    const isSequence =
      scrutinees.length > 1 &&
      patternNodes.length === 1 &&
      /^(tuple|list)_pattern$/.test(getKind(unwrapNode(patternNodes[0]!)));
    return {
      clause,
      patterns: isSequence ? getChildren(unwrapNode(patternNodes[0]!)) : patternNodes,
      guard: clause.field("guard"),
    };
  });
  const checks = cases.flatMap(({ patterns, guard }) => [
    ...patterns.flatMap((pattern, index) => readPatternChecks(module, pattern, scrutinees[index] ?? scrutinees[0]!)),
    ...readConditionChecks(context, guard, claimedIds),
  ]);
  const wildcard = cases.find(({ patterns, guard }) => !guard && patterns.every(isWildcard));
  const construct = { first: node, named: membership.findNamedMembers(checks) };
  if (isNeverAssertion(context, wildcard?.clause.field("consequence") ?? getNextStatement(node))) {
    return { ...construct, form: "match with assert_never", role: getNeverCheckRole(context, checks) };
  }
  return { ...construct, form: wildcard ? "match with a wildcard" : "match with no wildcard", role: "dispatch" };
}

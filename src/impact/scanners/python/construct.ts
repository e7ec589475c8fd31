import type { SgNode } from "@ast-grep/napi";
import type { Role } from "../../scan.js";
import { type Check, readTestChecks } from "./checks.js";
import type { Membership } from "./membership.js";
import type { Module, NameResolver } from "./names.js";
import { unwrapNode, getKind, getLastName, getChildren } from "./syntax.js";

/** The state for scanning one module for one union. */
export interface ModuleContext {
  names: NameResolver;
  module: Module;
  membership: Membership;
}

/** A site before its position is resolved. */
export interface Construct {
  first: SgNode;
  last?: SgNode;
  form: string;
  role: Role;
  named: string[];
}

/** Returns the checks in `condition` that are not in `claimedIds`, and adds their nodes to it. */
export function readConditionChecks(
  { names, module }: ModuleContext,
  condition: SgNode | null | undefined,
  claimedIds: Set<number>,
): Check[] {
  const collect = (node: SgNode): Check[] => {
    const kind = getKind(node);
    if (/^(boolean_operator|not_operator|parenthesized_expression|if_clause)$/.test(kind))
      return getChildren(node).flatMap(collect);
    if ((kind !== "call" && kind !== "comparison_operator") || claimedIds.has(node.id())) return [];
    claimedIds.add(node.id());
    return readTestChecks(names, module, node);
  };
  return condition ? collect(condition) : [];
}

/** Tests for `assert_never(x)` or `_: Never = x`, which a type checker rejects while a member is unhandled. */
export function isNeverAssertion(context: ModuleContext, statement: SgNode | undefined): boolean {
  const { names, module } = context;
  if (!statement) return false;
  const node = unwrapNode(statement);
  const nameOf = (used: SgNode | null): string =>
    (used && names.resolve(module, unwrapNode(used))?.name) ?? getLastName(used);
  if (getKind(node) === "call") return /^_?assert_never$/.test(nameOf(node.field("function")));
  if (getKind(node) === "assignment" && /^"?(Never|NoReturn)"?$/.test(nameOf(node.field("type")))) return true;
  if (getKind(node) === "assignment") return isNeverAssertion(context, node.field("right") ?? undefined);
  const holds = /^(block|else_clause|return_statement|raise_statement)$/.test(getKind(node));
  return holds && getChildren(node).some((part) => isNeverAssertion(context, part));
}

/** Returns the statement after `node`, skipping comments. */
export function getNextStatement(node: SgNode): SgNode | undefined {
  const next = node.next() ?? undefined;
  return next && getKind(next) === "comment" ? getNextStatement(next) : next;
}

/** Returns "exhaustive" if one of `checks` is on a value of the whole union, and otherwise "test". */
export function getNeverCheckRole({ membership }: ModuleContext, checks: Check[]): Role {
  return checks.some((check) => membership.findNamedMembers([check]).length > 0 && !membership.isNarrower(check))
    ? "exhaustive"
    : "test";
}

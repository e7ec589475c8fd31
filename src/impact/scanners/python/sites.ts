import type { SgNode } from "@ast-grep/napi";
import { readConditionChecks, type Construct, type ModuleContext } from "./construct.js";
import { readChain } from "./if-chain.js";
import { readMatch } from "./match.js";
import { findByKind, getKind, getChildren, getStringValue } from "./syntax.js";

/** Returns every construct in a module that references a member of one union. */
export function findConstructs(context: ModuleContext): Construct[] {
  const { root } = context.module;
  // Tests that are part of a larger construct, by node id.
  const claimedIds = new Set<number>();
  const calls = findByKind(root, "call");
  return [
    ...findByKind(root, "match_statement").map((node) => readMatch(context, node, claimedIds)),
    ...findByKind(root, "if_statement", "conditional_expression").flatMap((node) =>
      readChain(context, node, claimedIds),
    ),
    ...[...calls, ...findByKind(root, "comparison_operator")].flatMap((node) => readTest(context, node, claimedIds)),
    ...findByKind(root, "dictionary").map((node) => readDictionary(context, node)),
    ...calls.map((node) => readConstructor(context, node)),
  ].filter(({ named }) => named.length > 0);
}

function readTest(context: ModuleContext, node: SgNode, claimedIds: Set<number>): Construct[] {
  const isCall = getKind(node) === "call";
  if (isCall && node.field("function")?.text() !== "isinstance") return [];
  let whole = node;
  while (/^(boolean_operator|not_operator|parenthesized_expression)$/.test(getKind(whole.parent())))
    whole = whole.parent()!;
  const named = context.membership.findNamedMembers(readConditionChecks(context, whole, claimedIds));
  return [{ first: whole, form: isCall ? "isinstance" : "comparison", role: "test", named }];
}

/** A table keyed by class or tag, or a message written as a dictionary. */
function readDictionary({ names, module, membership }: ModuleContext, node: SgNode): Construct {
  const pairs = getChildren(node).filter((part) => getKind(part) === "pair");
  const namedBy = (targets: SgNode[]) =>
    membership.findNamedMembers(targets.map((target) => ({ scrutinee: undefined, target, module })));
  const tag = pairs.find((pair) => membership.isTag(getStringValue(pair.field("key"))));
  if (tag) return { first: node, form: "dictionary", role: "emit", named: namedBy([tag.field("value")!]) };
  const keys = pairs.map((pair) => pair.field("key")!);
  // Plain data also has string keys, so one matching key does not identify a handler table.
  const named = namedBy(keys);
  const isTable =
    named.length > 1 || keys.some((key) => names.resolve(module, key) ?? getStringValue(key)?.includes("/"));
  if (named.length > 0) return { first: node, form: "handler table", role: "dispatch", named: isTable ? named : [] };
  const classes = pairs
    .map((pair) => pair.field("value")!)
    .filter((value) => names.resolve(module, value)?.kind === "class");
  return { first: node, form: "table of classes", role: "dispatch", named: classes.length > 1 ? namedBy(classes) : [] };
}

function readConstructor({ names, module, membership }: ModuleContext, node: SgNode): Construct {
  const callee = node.field("function")!;
  const constructed = membership.findConstructedMember(
    names.resolve(module, callee, callee.text().replace(/\.(model_validate\w*|model_construct|parse_obj)$/, "")),
  );
  return { first: node, form: "constructor", role: "emit", named: constructed ? [constructed] : [] };
}

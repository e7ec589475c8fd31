import type { SgNode } from "@ast-grep/napi";

/** Returns the kind of `node`, or "" if it is absent. */
export const getKind = (node: SgNode | null | undefined): string => String(node?.kind() ?? "");

/** Returns the named children of `node`, without comments. */
export const getChildren = (node: SgNode | null | undefined): SgNode[] =>
  node?.namedChildren().filter((child) => !["comment", "line_continuation"].includes(getKind(child))) ?? [];

/** Returns the descendants of `node` that have one of `kinds`. */
export const findByKind = (node: SgNode, ...kinds: string[]): SgNode[] =>
  node.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });

const WRAPPERS = new Set(["parenthesized_expression", "type", "case_pattern", "expression_statement"]);

/** Removes parentheses and other wrapper nodes around `node`. */
export function unwrapNode(node: SgNode): SgNode {
  const inner = WRAPPERS.has(getKind(node)) ? getChildren(node)[0] : undefined;
  return inner ? unwrapNode(inner) : node;
}

/** Returns the value of a string literal without interpolation. */
export function getStringValue(node: SgNode | null | undefined): string | undefined {
  if (!node || getKind(unwrapNode(node)) !== "string") return undefined;
  const inside = getChildren(unwrapNode(node)).slice(1, -1);
  return inside.some((part) => getKind(part) === "interpolation")
    ? undefined
    : inside.map((part) => part.text()).join("");
}

/** Returns `c` for `a.b.c`. */
export const getLastName = (node: SgNode | null | undefined): string => node?.text().split(".").at(-1) ?? "";

/** Returns the arguments of `call`. */
export const getArguments = (call: SgNode): SgNode[] => getChildren(call.field("arguments"));

/** Tests whether `node` is a function or a class. */
export const isScope = (node: SgNode): boolean => ["function_definition", "class_definition"].includes(getKind(node));

/** Parses `Head[a, b]`, which has different node kinds in an annotation and in an expression. */
export function parseGeneric(node: SgNode): { head: SgNode; items: SgNode[] } | undefined {
  if (!["subscript", "generic_type"].includes(getKind(node))) return undefined;
  const [head, ...rest] = getChildren(node);
  return head && { head, items: getKind(node) === "subscript" ? rest : getChildren(rest[0]) };
}

/** Returns the qualified name of the scope around `node`, and whether that scope is a test. */
export function getEnclosingScope(node: SgNode): { within: string | undefined; isTest: boolean } {
  const scopes = node.ancestors().filter(isScope).toReversed();
  const names = scopes.map((scope) => scope.field("name")?.text() ?? "");
  const isTest = scopes.some((scope, index) =>
    getKind(scope) === "class_definition"
      ? /^Test(?![a-z])/.test(names[index]!) || /TestCase\b/.test(scope.field("superclasses")?.text() ?? "")
      : /^test(_|$)/.test(names[index]!),
  );
  return { within: names.join(".") || undefined, isTest };
}

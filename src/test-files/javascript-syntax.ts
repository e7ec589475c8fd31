import { ts } from "ts-morph";

/** Returns `root` and its descendants in source order, so a parent precedes its children. */
export function getDescendants(root: ts.Node, nodes: ts.Node[] = []): ts.Node[] {
  nodes.push(root);
  root.forEachChild((child) => void getDescendants(child, nodes));
  return nodes;
}

/** Returns the names in a callee, with `aliases` expanded. `test.skipIf(x).each(rows)` has three. */
export function getCalleeNames(
  node: ts.Node,
  aliases: ReadonlyMap<string, ts.Node>,
  visitedAliases: string[] = [],
): string[] {
  const getInnerNames = (inner: ts.Node) => getCalleeNames(inner, aliases, visitedAliases);
  if (ts.isIdentifier(node)) {
    const aliased = visitedAliases.includes(node.text) ? undefined : aliases.get(node.text);
    return [node.text, ...(aliased ? getCalleeNames(aliased, aliases, [...visitedAliases, node.text]) : [])];
  }
  if (ts.isPropertyAccessExpression(node)) return [...getInnerNames(node.expression), node.name.text];
  if (ts.isElementAccessExpression(node))
    return [...getInnerNames(node.expression), getTitle(node.argumentExpression) ?? ""];
  if (ts.isConditionalExpression(node)) return [...getInnerNames(node.whenTrue), ...getInnerNames(node.whenFalse)];
  if (ts.isTaggedTemplateExpression(node)) return getInnerNames(node.tag);
  if (ts.isParenthesizedExpression(node)) return getInnerNames(node.expression);
  // The result of `test.extend(…)` declares tests, although that call itself declares none.
  return ts.isCallExpression(node) ? getInnerNames(node.expression).filter((name) => name !== "extend") : [];
}

/** Returns the source text of a title, including its placeholders. */
export function getTitle(node: ts.Node): string | undefined {
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isTemplateExpression(node)) return node.getText().slice(1, -1);
  if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.PlusToken) return undefined;
  return [node.left, node.right].map((part) => getTitle(part) ?? `\${${part.getText()}}`).join("");
}

/** Matches the expansions of `title`. A placeholder expands only to `literals`, or "%s" would match every name. */
export function createTitleMatcher(title: string, literals: ReadonlySet<string>): (name: string) => boolean {
  const fixedParts = title.split(/%[sdifjop]|\$\{[^}]*\}|\$\w+(?:\.\w+)*/);
  const matchesFrom = (name: string, index: number): boolean => {
    if (!name.startsWith(fixedParts[index]!)) return false;
    const rest = name.slice(fixedParts[index]!.length);
    if (index === fixedParts.length - 1) return rest === "";
    return [...literals]
      .flatMap((literal) => [literal, `'${literal}'`, `"${literal}"`])
      .some((value) => rest.startsWith(value) && matchesFrom(rest.slice(value.length), index + 1));
  };
  return (name) => matchesFrom(name, 0);
}

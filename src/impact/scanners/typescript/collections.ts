import { ts } from "ts-morph";
import { getLiteralKeys } from "./handler-maps.js";
import type { ScanContext } from "./site.js";
import { unwrapExpression, getConstantValue, findDeclaration, unwrapCasts } from "./syntax.js";
import { isFreeze } from "./expected-types.js";
import { getTypeAnnotation } from "./type-origins.js";

/** The literal that defines the contents of a collection. */
export interface CollectionLiteral {
  literal: ts.ArrayLiteralExpression | ts.ObjectLiteralExpression;
  /** The declaration that holds the literal, or else the literal. */
  start: ts.Node;
  form: "list" | "lookup table";
  names: string[];
  /** True if an annotation or a cast gives its type, which is then not inferred from the contents. */
  isAnnotated: boolean;
}

/** Follows `expression` through constants and constructors to the literal that defines its contents. */
export function findCollectionLiteral(
  expression: ts.Expression,
  context: ScanContext,
  depth = 0,
): CollectionLiteral | undefined {
  const { checker } = context;
  const node = unwrapExpression(expression);
  const follow = (next: ts.Expression | undefined, isAnnotated = false) => {
    const collectionLiteral = next && depth < 8 ? findCollectionLiteral(next, context, depth + 1) : undefined;
    return collectionLiteral && { ...collectionLiteral, isAnnotated: collectionLiteral.isAnnotated || isAnnotated };
  };
  if (ts.isAssertionExpression(node)) return follow(node.expression, !ts.isConstTypeReference(node.type));
  if (ts.isObjectLiteralExpression(node)) {
    return {
      literal: node,
      start: node,
      form: "lookup table",
      names: getLiteralKeys(node, context),
      isAnnotated: false,
    };
  }
  if (ts.isArrayLiteralExpression(node)) {
    const names = node.elements.flatMap((element) => {
      if (ts.isSpreadElement(element)) return follow(element.expression)?.names ?? [];
      const item = unwrapCasts(element);
      const name = ts.isArrayLiteralExpression(item) ? item.elements[0] : item;
      return (name && getConstantValue(name, checker)) ?? [];
    });
    const form = node.elements.some((element) => ts.isArrayLiteralExpression(unwrapCasts(element)))
      ? "lookup table"
      : "list";
    return { literal: node, start: node, form, names, isAnnotated: node.elements.some(ts.isAssertionExpression) };
  }
  if (ts.isNewExpression(node) || ts.isCallExpression(node)) {
    const keepsContents = /^(?:Set|Map|Object\.(?:keys|entries|fromEntries))$/.test(node.expression.getText());
    return keepsContents || isFreeze(node) ? follow(node.arguments?.[0], !!node.typeArguments) : undefined;
  }
  if (!ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node)) return undefined;
  const declaration = findDeclaration(node, checker);
  const isHolder =
    declaration &&
    (ts.isVariableDeclaration(declaration) ||
      ts.isPropertyDeclaration(declaration) ||
      ts.isPropertyAssignment(declaration));
  const collectionLiteral = isHolder ? follow(declaration.initializer, !!getTypeAnnotation(declaration)) : undefined;
  return collectionLiteral && collectionLiteral.start === collectionLiteral.literal
    ? { ...collectionLiteral, start: declaration! }
    : collectionLiteral;
}

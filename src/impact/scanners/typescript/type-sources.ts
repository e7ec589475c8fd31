import { ts } from "ts-morph";
import { parseAccess, unwrapExpression, findDeclaration, getBoundField, isInStandardLibrary } from "./syntax.js";

/** The annotation from which an expression's type derives, and the fields that are read from it. */
export interface TypeSource {
  /** A type, or the name of an imported value. */
  source: ts.Node;
  fields: string[];
}

const elementAccessMethods = new Set(["find", "findLast", "filter", "at", "pop", "shift", "slice", "get", "values"]);

/**
 * Follows declarations to the annotation of `node`. This reveals the alias of a string type, or the type from a missing
 * package.
 */
export function findTypeSource(node: ts.Node | undefined, checker: ts.TypeChecker, depth = 0): TypeSource | undefined {
  if (!node || depth > 24) return undefined;
  const follow = (next: ts.Node | undefined) => findTypeSource(next, checker, depth + 1);
  const read = (typeSource: TypeSource | undefined, field: string) =>
    typeSource && { ...typeSource, fields: [...typeSource.fields, field] };
  if (ts.isTypeNode(node)) return { source: node, fields: [] };
  if (ts.isIdentifier(node)) {
    const declaration = findDeclaration(node, checker);
    return declaration ? follow(declaration) : { source: node, fields: [] };
  }
  const access = parseAccess(node);
  if (access) {
    const declaration = findDeclaration(ts.isElementAccessExpression(node) ? node.argumentExpression : node, checker);
    return declaration ? follow(declaration) : read(follow(access.object), access.field);
  }
  if (ts.isBindingElement(node)) {
    const container = node.parent.parent;
    if (ts.isArrayBindingPattern(node.parent) || node.dotDotDotToken) return follow(container);
    const field = checker.getTypeAtLocation(node.parent).getProperty(getBoundField(node))?.declarations?.[0];
    return field ? follow(field) : read(follow(container), getBoundField(node));
  }
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const method = parseAccess(node.expression);
    if (method && elementAccessMethods.has(method.field)) return follow(method.object);
    return follow(node.typeArguments?.[0] ?? node.expression);
  }
  if (ts.isShorthandPropertyAssignment(node))
    return follow(checker.getShorthandAssignmentValueSymbol(node)?.valueDeclaration);
  if (ts.isAwaitExpression(node) || ts.isElementAccessExpression(node)) return follow(node.expression);
  if (ts.isBinaryExpression(node)) return follow(node.left);
  if (ts.isExpression(node) && unwrapExpression(node) !== node) return follow(unwrapExpression(node));
  const { type, initializer } = node as Partial<ts.VariableDeclaration>;
  if (type ?? initializer) return follow(type ?? initializer);
  if (ts.isVariableDeclaration(node) && ts.isForOfStatement(node.parent.parent))
    return follow(node.parent.parent.expression);
  return ts.isParameter(node) ? findParameterTypeSource(node, checker, follow) : undefined;
}

function findParameterTypeSource(
  node: ts.ParameterDeclaration,
  checker: ts.TypeChecker,
  follow: (next?: ts.Node) => TypeSource | undefined,
) {
  const fn = node.parent;
  if (!ts.isArrowFunction(fn) && !ts.isFunctionExpression(fn)) return undefined;
  const signature = checker.getContextualType(fn)?.getNonNullableType().getCallSignatures()[0]?.declaration;
  if (signature && !isInStandardLibrary(signature)) {
    return follow(signature.parameters[fn.parameters.indexOf(node)]);
  }
  // A callback of `list.map` receives the list's elements. One of an unresolved function receives a type of that module.
  if (!ts.isCallExpression(fn.parent)) return undefined;
  return follow(signature ? parseAccess(fn.parent.expression)?.object : fn.parent.expression);
}

/**
 * Returns the types that the annotation `node` wraps, such as `A` for `Promise<A[] | undefined>` and `Extract<A, …>`.
 */
function getInnerTypes(node: ts.Node, checker: ts.TypeChecker): readonly ts.Node[] {
  if (ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node)) return node.types;
  if (ts.isParenthesizedTypeNode(node) || ts.isTypeOperatorNode(node)) return [node.type];
  if (ts.isFunctionTypeNode(node)) return [node.type];
  if (ts.isArrayTypeNode(node)) return [node.elementType];
  if (!ts.isTypeReferenceNode(node)) return [];
  const declaration = findDeclaration(node.typeName, checker);
  if (declaration && ts.isTypeParameterDeclaration(declaration))
    return declaration.constraint ? [declaration.constraint] : [];
  if (node.typeArguments)
    return node.typeArguments.slice(0, /^Ex(?:tract|clude)$/.test(node.typeName.getText()) ? 1 : undefined);
  return declaration && ts.isTypeAliasDeclaration(declaration) ? [declaration.type] : [];
}

/** Returns the annotation `node` and all its inner types, transitively. */
export function collectInnerTypes(node: ts.Node, checker: ts.TypeChecker): ts.Node[] {
  const types = new Set([node]);
  for (const type of types) for (const inner of getInnerTypes(type, checker)) types.add(inner);
  return [...types];
}

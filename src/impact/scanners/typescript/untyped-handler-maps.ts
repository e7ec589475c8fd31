import { ts } from "ts-morph";
import type { Site } from "../../scan.js";
import { findKeyOrigins, getLiteralKeys } from "./handler-maps.js";
import { createSite } from "./site.js";
import { getUnionParts } from "./syntax.js";
import { getOutermostWrapper } from "./expected-types.js";
import type { MemberLookupContext } from "./member-lookup.js";

/**
 * Finds a map from tags to functions whose lookup is out of sight, such as one passed to a library.
 * Runs after every other finder, which add the literals that they account for to `context.resolvedTables`.
 */
export function findUntypedHandlerMaps(node: ts.Node, context: MemberLookupContext): Site[] | undefined {
  if (!ts.isObjectLiteralExpression(node) || node.properties.length < 2) return undefined;
  const { checker, unions, file } = context;
  const hasMemberKey = node.properties.some(
    ({ name }) => name && "text" in name && unions.mayBeMemberName(name.text, file),
  );
  const container = getOutermostWrapper(node).parent;
  if (!hasMemberKey || context.resolvedTables.has(node) || ts.isSpreadAssignment(container)) return undefined;

  const keys = getLiteralKeys(node, context);
  const matches = context.widenedTags.findUntypedMatches(undefined, keys);
  if (matches.length === 0 || findKeyOrigins(node, node, context).length > 0) return undefined;
  const expectedType = checker.getContextualType(node);
  const hasDeclaredKeys =
    expectedType !== undefined &&
    getUnionParts(expectedType).some((type) => keys.some((key) => isDeclaredOutside(type.getProperty(key), node)));
  if (hasDeclaredKeys || !node.properties.every((property) => isHandler(property, checker))) return undefined;

  const start = ts.isVariableDeclaration(container) || ts.isPropertyDeclaration(container) ? container : node;
  return matches.map(({ union }) =>
    createSite(start, union, { form: "untyped handler map", role: "dispatch", named: keys }),
  );
}

/** A generic parameter infers its properties from `literal` itself, which constrains nothing. */
function isDeclaredOutside(property: ts.Symbol | undefined, literal: ts.ObjectLiteralExpression): boolean {
  return property !== undefined && property.valueDeclaration?.parent !== literal;
}

function isHandler(property: ts.ObjectLiteralElementLike, checker: ts.TypeChecker): boolean {
  if (ts.isSpreadAssignment(property)) return true;
  const type = checker.getTypeAtLocation(property);
  return (type.flags & ts.TypeFlags.Any) !== 0 || type.getCallSignatures().length > 0;
}

import { ts } from "ts-morph";
import type { Site } from "../../scan.js";
import { type ScanContext, createSite } from "./site.js";
import { getConstantValue, findDeclaration } from "./syntax.js";
import { findExpectedTypes, getOutermostWrapper } from "./expected-types.js";
import { getTypeAnnotation, type TypeOrigin, TypeOrigins } from "./type-origins.js";
import type { MemberLookupContext, MemberLookupFinder } from "./member-lookup.js";

/** Finds objects and classes whose type has a key for each member of a union. */
export const findHandlerMaps: MemberLookupFinder = (node, context) => {
  if (ts.isClassLike(node)) return findImplementedMaps(node, context);
  if (!ts.isObjectLiteralExpression(node) || context.claimed.has(node)) return undefined;
  const container = getOutermostWrapper(node).parent;
  if (ts.isSpreadAssignment(container)) return undefined;
  const isDeclared = ts.isVariableDeclaration(container) || ts.isPropertyDeclaration(container);
  const mayBeMap =
    (isDeclared && container.type && node.properties.some(ts.isSpreadAssignment)) ||
    node.properties.some(
      ({ name }) =>
        name &&
        getKeyAliases(getPropertyKey(name, context)).some((key) => context.unions.mayBeMemberName(key, context.file)),
    );
  if (!mayBeMap) return undefined;

  const createSites = (use: ts.Expression, start: ts.Node) =>
    findKeyOrigins(use, node, context)
      .filter((origin) => !spreadsFullMap(node, origin, context))
      .map((origin) => createMapSite(origin, getLiteralKeys(node, context), start));
  const declaredSites = createSites(node, isDeclared ? container : node);
  if (declaredSites.length > 0 || !ts.isVariableDeclaration(container) || container.type) return declaredSites;
  // A constant without an annotation is checked against a type only where it is used.
  const used = findReferences(container, context).flatMap((use) => createSites(use, use));
  if (used.length > 0) context.resolvedTables.add(node);
  return used.some(({ role }) => role === "exhaustive")
    ? used.filter(({ role }) => role === "exhaustive")
    : used.slice(0, 1).map((site) => createSite(container, site.union, site));
};

function createMapSite({ union, optional, closed }: TypeOrigin, keys: string[], node: ts.Node): Site {
  const isMember = (name: string) => union.members.some((member) => member.name === name);
  const named = keys.map((key) => getKeyAliases(key).find(isMember) ?? key);
  return optional || closed
    ? createSite(node, union, { form: "partial handler map", role: "dispatch", named })
    : createSite(node, union, { form: "full handler map", role: "exhaustive", named });
}

/** Returns the tags for which `key` may stand, since a mapped type can rename its keys, as in `onWarning`. */
function getKeyAliases(key: string): string[] {
  const rest = /^(?:on|handle|visit)([A-Z].*)/.exec(key)?.[1];
  return rest ? [key, rest[0]!.toLowerCase() + rest.slice(1), rest] : [key];
}

const getPropertyKey = (name: ts.PropertyName, { checker }: ScanContext): string =>
  ts.isComputedPropertyName(name) ? (getConstantValue(name.expression, checker) ?? "") : name.text;

/** Returns the keys of `literal`, including the required keys of its spreads. */
export const getLiteralKeys = (literal: ts.ObjectLiteralExpression, context: ScanContext): string[] =>
  literal.properties.flatMap((property) => {
    if (!ts.isSpreadAssignment(property)) return getPropertyKey(property.name, context) || [];
    const spread = context.checker.getTypeAtLocation(property.expression).getProperties();
    return spread.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map(({ name }) => name);
  });

/** Returns the unions whose tags are the keys that the context of `use` expects `literal` to have. */
export function findKeyOrigins(
  use: ts.Expression,
  literal: ts.ObjectLiteralExpression,
  context: MemberLookupContext,
): TypeOrigin[] {
  const origins = new TypeOrigins(context);
  const annotatedOrigins = findExpectedTypes(use, context.checker).flatMap((type) =>
    // A cast accepts an object that lacks keys.
    origins
      .findKeyOrigins(type)
      .map((origin) => (ts.isAssertionExpression(type.parent) ? { ...origin, optional: true } : origin)),
  );
  if (annotatedOrigins.length === 0)
    return origins.hasExplicitLiterals ? [] : findInferredOrigins(use, literal, context);
  const strictestLast = annotatedOrigins.toSorted(
    (a, b) => Number(requiresEveryMember(a)) - Number(requiresEveryMember(b)),
  );
  return [...new Map(strictestLast.map((origin) => [origin.union, origin])).values()];
}

/** Tests whether a map of this origin must have a key for every member. */
export const requiresEveryMember = ({ optional, closed }: TypeOrigin): boolean => !optional && !closed;

/** Matches an inferred type argument, which has no annotation to follow, by its having every tag as a key. */
function findInferredOrigins(
  use: ts.Expression,
  literal: ts.ObjectLiteralExpression,
  context: MemberLookupContext,
): TypeOrigin[] {
  const type = context.checker.getContextualType(use)?.getNonNullableType() as ts.ObjectType | undefined;
  if (!type || !(type.flags & ts.TypeFlags.Object && type.objectFlags & ts.ObjectFlags.Mapped)) return [];
  const fields = type.getProperties();
  const optional = fields.every(({ flags }) => flags & ts.SymbolFlags.Optional);
  return context
    .findUnionsByMember(getLiteralKeys(literal, context))
    .filter(({ union: { members } }) => members.length > 1 && members.every(({ name }) => type.getProperty(name)))
    .map(({ union, tag }) => ({ union, tag, kind: "tag", closed: false, optional }));
}

/** Tests for `{ ...defaults, warning }`, where a missing member is a compile error in `defaults`. */
const spreadsFullMap = (literal: ts.ObjectLiteralExpression, { union }: TypeOrigin, context: MemberLookupContext) =>
  literal.properties
    .filter(ts.isSpreadAssignment)
    .flatMap(({ expression }) =>
      new TypeOrigins(context).findKeyOrigins(getTypeAnnotation(findDeclaration(expression, context.checker))),
    )
    .some((origin) => origin.union === union && requiresEveryMember(origin));

function findReferences(variable: ts.VariableDeclaration, { checker }: MemberLookupContext): ts.Identifier[] {
  const name = variable.name.getText();
  const uses: ts.Identifier[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node) && node.text === name && node !== variable.name) {
      if (ts.isShorthandPropertyAssignment(node.parent) || findDeclaration(node, checker) === variable) uses.push(node);
    }
    node.forEachChild(visit);
  };
  visit(ts.findAncestor(variable, ts.isBlock) ?? variable.getSourceFile());
  return uses;
}

function findImplementedMaps(node: ts.ClassLikeDeclaration, context: MemberLookupContext): Site[] | undefined {
  const clause = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ImplementsKeyword);
  return clause?.types
    .flatMap((type) => new TypeOrigins(context).findKeyOrigins(type))
    .map((origin) => {
      const fields = context.checker.getTypeAtLocation(node).getProperties();
      return createMapSite(
        origin,
        fields.map(({ name }) => name),
        node,
      );
    });
}

import { ts } from "ts-morph";
import type { DeclaredUnion, Site } from "../../scan.js";
import { isChecked } from "./site-roles.js";
import { requiresEveryMember, findKeyOrigins } from "./handler-maps.js";
import { type CollectionLiteral, findCollectionLiteral } from "./collections.js";
import { createSite } from "./site.js";
import { parseAccess, unwrapExpression, getUnionParts, getAccessPath, unwrapCasts } from "./syntax.js";
import type { UnionMatch } from "./unions-types.js";
import type { MemberLookupContext, MemberLookupFinder } from "./member-lookup.js";

interface Lookup {
  collection: ts.Expression;
  key: ts.Expression;
}

/** The unions already reported for each literal, since many lookups can share one collection. */
const reportedUnions = new WeakMap<ts.Node, Set<DeclaredUnion>>();

/** Finds lists, sets, maps and objects in which a tag is looked up. */
export const findLookups: MemberLookupFinder = (node, context) => {
  const lookup = parseLookup(node);
  if (!lookup || ts.isLiteralExpression(lookup.key)) return undefined;
  const collectionLiteral = findCollectionLiteral(lookup.collection, context);
  if (!collectionLiteral?.names.some((name) => context.unions.mayBeMemberName(name, context.file))) return undefined;
  const { literal, start, names: named, form } = collectionLiteral;
  const typed = ts.isObjectLiteralExpression(literal) ? findKeyOrigins(literal, literal, context) : [];
  context.resolvedTables.add(literal);
  return findKeyMatches(lookup.key, collectionLiteral, context).flatMap((match): Site | [] => {
    // A table whose type has the tags as keys is a handler map, and a site already.
    const origin = typed.find(({ union }) => union === match.union);
    if (origin && requiresEveryMember(origin)) return [];
    if (
      !match.closed &&
      !match.widening &&
      isChecked(context) &&
      rejectsUnlistedKeys(node, lookup, collectionLiteral, context) &&
      !isNarrowed(node, lookup.key, match, context)
    ) {
      return createSite(node, match.union, { form: `${form} that must hold every member`, role: "exhaustive", named });
    }
    const unions = reportedUnions.get(literal) ?? new Set();
    if (origin || unions.has(match.union)) return [];
    reportedUnions.set(literal, unions.add(match.union));
    const role = match.closed || (named.length < 2 && form === "list") ? "test" : "dispatch";
    return createSite(start, match.union, {
      form: match.widening === "untyped" ? `untyped ${form}` : form,
      role,
      named,
    });
  });
};

/** Returns the unions whose tag `key` holds. */
function findKeyMatches(
  key: ts.Expression,
  { names, form }: CollectionLiteral,
  context: MemberLookupContext,
): UnionMatch[] {
  const { unions, widenedTags } = context;
  const typedMatches = unions.matchExpression(key, names).filter(({ kind }) => kind === "tag");
  if (typedMatches.length > 0) return typedMatches;
  const tracedMatches = widenedTags.findTracedMatches(key, names, context);
  if (tracedMatches.length > 0) return tracedMatches;
  // A list of strings has many other uses, so its key must also be read from the tag field.
  const isTagField = ({ tag }: UnionMatch) =>
    tag !== undefined && (parseAccess(unwrapCasts(key))?.field ?? key.getText()) === tag;
  return widenedTags.findUntypedMatches(key, names).filter((match) => form !== "list" || isTagField(match));
}

function parseLookup(node: ts.Node): Lookup | undefined {
  if (ts.isElementAccessExpression(node)) return { collection: node.expression, key: node.argumentExpression };
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) {
    return { collection: node.right, key: node.left };
  }
  if (!ts.isCallExpression(node)) return undefined;
  const method = parseAccess(node.expression);
  const [first, second] = node.arguments;
  if (!method || !first) return undefined;
  if (second && /^(?:hasOwn|has)$/.test(method.field)) return { collection: first, key: second };
  if (/^(?:has|get|includes|indexOf|hasOwnProperty)$/.test(method.field))
    return { collection: method.object, key: first };
  const key = /^(?:some|every|find|findIndex)$/.test(method.field) ? findComparedValue(first) : undefined;
  return key && { collection: method.object, key };
}

/** Returns `tag` for the callback `(name) => name === tag`. */
function findComparedValue(callback: ts.Expression): ts.Expression | undefined {
  if (!ts.isArrowFunction(callback)) return undefined;
  const [statement] = ts.isBlock(callback.body) ? callback.body.statements : [];
  const result = statement && ts.isReturnStatement(statement) ? statement.expression : callback.body;
  if (!result || !ts.isBinaryExpression(result) || !/^[!=]==?$/.test(result.operatorToken.getText())) return undefined;
  const item = callback.parameters[0]?.name.getText();
  return result.left.getText() === item ? result.right : result.right.getText() === item ? result.left : undefined;
}

/** Tests whether the compiler accepts only the listed keys. */
function rejectsUnlistedKeys(
  node: ts.Node,
  { collection, key }: Lookup,
  collectionLiteral: CollectionLiteral,
  { checker, options }: MemberLookupContext,
) {
  if (collectionLiteral.isAnnotated || unwrapCasts(key) !== unwrapExpression(key)) return false;
  const keyType = checker.getTypeAtLocation(key);
  if (keyType.flags & ts.TypeFlags.String) return false;
  if (ts.isElementAccessExpression(node)) {
    const rejectsImplicitAny = options.noImplicitAny ?? options.strict ?? true;
    return rejectsImplicitAny && !checker.getTypeAtLocation(collection).getNonNullableType().getStringIndexType();
  }
  if (!ts.isCallExpression(node) || node.arguments[0] !== key) return false;
  const parameter = checker.getResolvedSignature(node)?.parameters[0];
  const isListed = (type: ts.Type) => type.isStringLiteral() && !(type.flags & ts.TypeFlags.EnumLiteral);
  return parameter !== undefined && getUnionParts(checker.getTypeOfSymbol(parameter)).every(isListed);
}

/** Tests whether an earlier guard admits only known members to `node`. */
function isNarrowed(
  node: ts.Node,
  key: ts.Expression,
  { excluded }: UnionMatch,
  { checker }: MemberLookupContext,
): boolean {
  const scope = ts.findAncestor(node, ts.isFunctionLike) ?? node.getSourceFile();
  const path = getAccessPath(key, checker);
  const isGuard = (current: ts.Node): boolean | undefined => {
    if (current.pos >= node.pos) return false;
    const isCallOnKey =
      ts.isCallExpression(current) &&
      current.arguments.some((argument) => `${path}.`.startsWith(`${getAccessPath(argument, checker)}.`));
    const signature = isCallOnKey && checker.getResolvedSignature(current);
    return (signature && !!checker.getTypePredicateOfSignature(signature)) || current.forEachChild(isGuard);
  };
  const isChosen = (current: ts.Node) =>
    ts.isCaseClause(current) ||
    (current.parent &&
      ts.isIfStatement(current.parent) &&
      current.parent.thenStatement === current &&
      /[^!=]==/.test(current.parent.expression.getText()));
  return (
    !!scope.forEachChild(isGuard) ||
    (excluded.length > 0 &&
      !!ts.findAncestor(node, (current) => current !== current.getSourceFile() && isChosen(current)))
  );
}

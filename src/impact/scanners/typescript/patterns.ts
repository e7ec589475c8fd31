import { ts } from "ts-morph";
import { findTagMatches } from "./member-tests.js";
import { type ScanContext, type Finder, createSite } from "./site.js";
import { parseAccess, getConstantValue, findConstInitializer, unwrapCasts } from "./syntax.js";
import type { UnionMatch } from "./unions-types.js";

/** A constraint that a pattern puts on the value at `path`. */
interface PatternConstraint {
  path: string[];
  name?: string | undefined;
  /** True if a new member satisfies the constraint. */
  isOpen: boolean;
}

/** Finds `match(…)` chains of ts-pattern. They are recognized by the import, so the package need not be installed. */
export const findPatterns: Finder = (node, context) => {
  if (!ts.isCallExpression(node) || !/^(?:with|when|returnType)$/.test(parseAccess(node.parent)?.field ?? ""))
    return undefined;
  const [subject] = node.arguments;
  if (!subject || !isFromTsPattern(node.expression, context.checker)) return undefined;

  const alternatives: { constraints: PatternConstraint[]; isGuarded: boolean }[] = [];
  let [last, ending] = [node, ""];
  while (
    parseAccess(last.parent) &&
    ts.isCallExpression(last.parent.parent) &&
    !/^(?:exhaustive|otherwise|run)$/.test(ending)
  ) {
    [ending, last] = [parseAccess(last.parent)!.field, last.parent.parent];
    if (ending !== "with") continue;
    const inputs = last.arguments.slice(0, -1);
    const isGuarded =
      inputs.length === 2 && context.checker.getTypeAtLocation(inputs[1]!).getCallSignatures().length > 0;
    for (const pattern of isGuarded ? inputs.slice(0, 1) : inputs) {
      alternatives.push(...listAlternatives(pattern, [], context).map((constraints) => ({ constraints, isGuarded })));
    }
  }
  const hasWildcard = alternatives.some(
    ({ constraints, isGuarded }) => !isGuarded && constraints.every(({ isOpen }) => isOpen),
  );
  const form = hasWildcard ? "ts-pattern with a wildcard" : `ts-pattern with .${ending}()`;
  const role = ending === "exhaustive" && !hasWildcard ? "exhaustive" : "dispatch";

  const byPath = new Map<string, { path: string[]; named: string[] }>();
  for (const { path, name } of alternatives.flatMap(({ constraints }) => constraints)) {
    const key = JSON.stringify(path);
    if (name !== undefined) byPath.set(key, { path, named: [...(byPath.get(key)?.named ?? []), name] });
  }
  return [...byPath.values()]
    .filter(({ named }) => named.some((name) => context.unions.mayBeMemberName(name, context.file)))
    .flatMap(({ path, named }) =>
      findTagsAtPath(subject, path, named, context).map(({ union, closed }) =>
        createSite(node, union, { form, role: closed ? "test" : role, named }, last),
      ),
    );
};

function isFromTsPattern(callee: ts.Expression, checker: ts.TypeChecker): boolean {
  const name = parseAccess(callee)?.object ?? callee;
  const declaration = ts.isIdentifier(name) ? checker.getSymbolAtLocation(name)?.declarations?.[0] : undefined;
  const specifier = ts.findAncestor(declaration, ts.isImportDeclaration)?.moduleSpecifier;
  return specifier !== undefined && /\bts-pattern\b/.test(specifier.getText());
}

/** Returns the alternatives of `pattern`, each as its list of constraints. */
function listAlternatives(
  pattern: ts.Expression,
  path: string[],
  context: ScanContext,
  depth = 0,
): PatternConstraint[][] {
  const node = unwrapCasts(pattern);
  const inner = (next: ts.Expression, at = path) => (depth < 16 ? listAlternatives(next, at, context, depth + 1) : []);
  const parts = getLiteralEntries(node);
  if (parts) {
    // Prevents the pattern from being reported as an emitted object.
    context.claimed.add(node);
    const each = parts.map(([field, part]) => inner(part, [...path, field]));
    return each.length === 1 ? each[0]! : [each.flat(2)];
  }
  const helper = parseAccess(ts.isCallExpression(node) ? node.expression : node)?.field ?? "";
  const inputs = ts.isCallExpression(node) ? node.arguments : [];
  if (helper === "union") return inputs.flatMap((part) => inner(part));
  if (helper === "not")
    return [
      inputs.flatMap((part) => inner(part).flat()).map((constraint) => ({ ...constraint, isOpen: !constraint.isOpen })),
    ];
  if (helper === "select" && inputs.length === 2) return inner(inputs[1]!);
  if (/^(?:_|any|unknown|string|nonNullable|select)$/.test(helper)) return [[{ path, isOpen: true }]];
  const name = getConstantValue(node, context.checker);
  const constant = name === undefined ? findConstInitializer(node, context.checker) : undefined;
  return constant ? inner(constant) : [[{ path, name, isOpen: false }]];
}

function getLiteralEntries(node: ts.Expression): [string, ts.Expression][] | undefined {
  if (ts.isArrayLiteralExpression(node)) return node.elements.map((element, index) => [String(index), element]);
  if (!ts.isObjectLiteralExpression(node)) return undefined;
  return node.properties.flatMap((property): [string, ts.Expression][] => {
    if (ts.isShorthandPropertyAssignment(property)) return [[property.name.text, property.name]];
    const isPlain = ts.isPropertyAssignment(property) && !ts.isComputedPropertyName(property.name);
    return isPlain ? [[property.name.text, property.initializer]] : [];
  });
}

/** Returns the unions whose tag is at `path` in the value of `subject`. */
function findTagsAtPath(subject: ts.Expression, path: string[], named: string[], context: ScanContext): UnionMatch[] {
  const { checker, unions } = context;
  if (path.length === 0) return findTagMatches(subject, named, context);
  const part = getLiteralEntries(unwrapCasts(subject))?.find(([field]) => field === path[0])?.[1];
  if (part) return findTagsAtPath(part, path.slice(1), named, context);
  const read = (types: ts.Type[], field: string) =>
    types
      .flatMap((type) => (type.isUnion() ? type.types : type))
      .flatMap((type) => type.getProperty(field) ?? [])
      .map((symbol) => checker.getTypeOfSymbol(symbol));
  const containers =
    path.length === 1
      ? unions.matchExpression(subject, named)
      : path
          .slice(0, -1)
          .reduce(read, [checker.getTypeAtLocation(subject)])
          .flatMap((type) => unions.matchType(type));
  const taggedMatches = containers.filter(({ kind, tag }) => kind === "value" && (tag ?? path.at(-1)) === path.at(-1));
  return [...new Map(taggedMatches.map((match) => [match.union, match])).values()];
}

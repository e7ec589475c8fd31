import { ts } from "ts-morph";
import { isDispatchOnTags } from "../untyped-evidence.js";
import { getCaseLabels, isReachable } from "./control-flow.js";
import { isEquality, createScrutinees } from "./member-tests.js";
import { FlowIndex } from "./flow-index.js";
import { FlowTracer } from "./flow.js";
import type { ScanContext, WidenedTagFinder } from "./site.js";
import {
  parseAccess,
  unwrapExpression,
  getConstantValue,
  findDeclaration,
  getBoundField,
  getLiteralValue,
  getUnionParts,
  getAccessPath,
  unwrapCasts,
} from "./syntax.js";
import type { MemberLookupContext } from "./member-lookup.js";
import type { UnionMatch } from "./unions-types.js";

const wideTypeFlags = ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.String;

/** Matches values of type `string`, `any`, `unknown` or a branded string with the unions whose tags they hold. */
export class WidenedTags implements WidenedTagFinder {
  #tracer: FlowTracer | undefined;
  /** By function or file: the strings that each access path is compared with. */
  readonly #comparedStrings = new Map<ts.Node, Map<string, string[]>>();
  readonly #tracedMatches = new Map<ts.Node, UnionMatch[]>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly sourceFiles: readonly ts.SourceFile[],
    private readonly findUnionsByMember: MemberLookupContext["findUnionsByMember"],
  ) {}

  findMatches(expression: ts.Expression, strings: readonly string[], context: ScanContext): UnionMatch[] {
    if (strings.length === 0) return [];
    const allStrings = [...strings, ...this.#findComparedStrings(expression)];
    const tracedMatches = this.findTracedMatches(expression, allStrings, context);
    return tracedMatches.length > 0 ? tracedMatches : this.findUntypedMatches(expression, allStrings);
  }

  findTracedMatches(expression: ts.Expression, strings: readonly string[], context: ScanContext): UnionMatch[] {
    const isWide = this.#isWide(expression);
    // An inferred type, as in `let name = notice.method`, lists the tags without referring to the union.
    const literals = new Set(
      getUnionParts(this.#getDeclaredType(expression)).flatMap((part) => getLiteralValue(part) ?? []),
    );
    if (!isWide && literals.size < 2) return [];
    // Every reference to one variable has the same sources.
    const cacheKey = (ts.isIdentifier(expression) && findDeclaration(expression, this.checker)) || expression;
    if (!this.#tracedMatches.has(cacheKey)) {
      // The reachability test of a source may ask about this expression again.
      this.#tracedMatches.set(cacheKey, []);
      this.#tracedMatches.set(cacheKey, this.#traceSources(expression, strings, context));
    }
    const hasComparedMember = ({ union: { members } }: UnionMatch) =>
      members.length === 0 || members.some(({ name }) => strings.includes(name));
    const acceptsEveryMember = ({ union }: UnionMatch) =>
      isWide || union.members.every(({ name }) => literals.has(name));
    return this.#tracedMatches.get(cacheKey)!.filter(hasComparedMember).filter(acceptsEveryMember);
  }

  findUntypedMatches(expression: ts.Expression | undefined, strings: readonly string[]): UnionMatch[] {
    if (expression && !this.#isWide(expression)) return [];
    const valueName = expression ? this.#getValueName(expression) : "";
    return this.findUnionsByMember(strings)
      .filter(({ union, tag }) => {
        const tags = union.members.map(({ name }) => name);
        return isDispatchOnTags(strings, valueName, { name: union.name, tagField: tag, tags });
      })
      .map(({ union, tag }) => ({ union, kind: "tag", tag, closed: false, excluded: [], widening: "untyped" }));
  }

  #traceSources(expression: ts.Expression, strings: readonly string[], context: ScanContext): UnionMatch[] {
    this.#tracer ??= new FlowTracer(this.checker, new FlowIndex(this.checker, this.sourceFiles));
    const sources: UnionMatch[] = [];
    this.#tracer.trace(expression, (node, fieldPath) => {
      const matches = this.#matchSource(node, fieldPath, strings, { ...context, file: node.getSourceFile() });
      sources.push(...matches);
      return matches.length > 0;
    });
    return [...Map.groupBy(sources, ({ union }) => union).values()].map(mergeSources);
  }

  /** Returns the unions whose tag is at `fieldPath` in the value of `node`, according to its type. */
  #matchSource(node: ts.Expression, fieldPath: readonly string[], strings: readonly string[], context: ScanContext) {
    const isTagAtPath = ({ kind, tag }: UnionMatch) =>
      fieldPath.length === 0 ? kind === "tag" : kind === "value" && tag === fieldPath.at(-1);
    if (fieldPath.length <= 1) {
      return createScrutinees(node, context.unions.matchExpression(node, strings), context)
        .filter(isTagAtPath)
        .map((scrutinee): UnionMatch => ({ ...scrutinee, closed: !isReachable(node, scrutinee, context) }));
    }
    let types = [this.checker.getTypeAtLocation(node)];
    for (const field of fieldPath.slice(0, -1)) {
      types = [...new Set(types.flatMap(getUnionParts).flatMap((type) => this.#getFieldType(type, field) ?? []))];
    }
    return types.flatMap((type) => context.unions.matchType(type)).filter(isTagAtPath);
  }

  #getFieldType(type: ts.Type, field: string): ts.Type | undefined {
    const property = type.getProperty(field);
    return property ? this.checker.getTypeOfSymbol(property) : type.getNumberIndexType();
  }

  /** Returns the type of `expression` before any narrowing. */
  #getDeclaredType(expression: ts.Expression): ts.Type {
    const symbol = this.checker.getSymbolAtLocation(expression);
    return symbol ? this.checker.getTypeOfSymbol(symbol) : this.checker.getTypeAtLocation(expression);
  }

  #isWide(expression: ts.Expression): boolean {
    const { checker } = this;
    const isWideType = (type: ts.Type): boolean =>
      type.isUnionOrIntersection() ? type.types.some(isWideType) : (type.flags & wideTypeFlags) !== 0;
    return [unwrapExpression(expression), unwrapCasts(expression)].some((node) => {
      const type = this.#getDeclaredType(node);
      return isWideType(
        type.isTypeParameter() ? (checker.getBaseConstraintOfType(type) ?? checker.getAnyType()) : type,
      );
    });
  }

  /** Returns the field or variable name that `expression` reads, through `String(...)` and local aliases. */
  #getValueName(expression: ts.Expression): string {
    const node = unwrapCasts(expression);
    if (ts.isCallExpression(node) && node.expression.getText() === "String" && node.arguments[0]) {
      return this.#getValueName(node.arguments[0]);
    }
    if (!ts.isIdentifier(node)) return parseAccess(node)?.field ?? "";
    const declaration = findDeclaration(node, this.checker);
    if (declaration && ts.isBindingElement(declaration)) return getBoundField(declaration);
    const initializer = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
    return (initializer && parseAccess(unwrapCasts(initializer))?.field) ?? node.text;
  }

  /** Returns every string that the enclosing function compares with the same value, so that a chain counts as a whole. */
  #findComparedStrings(expression: ts.Expression): string[] {
    const scope = ts.findAncestor(expression.parent, ts.isFunctionLike) ?? expression.getSourceFile();
    const stringsByPath = this.#comparedStrings.getOrInsertComputed(scope, () => this.#indexComparisons(scope));
    return stringsByPath.get(getAccessPath(expression, this.checker)) ?? [];
  }

  #indexComparisons(scope: ts.Node): Map<string, string[]> {
    const stringsByPath = new Map<string, string[]>();
    const record = (value: ts.Expression, constant: ts.Expression) => {
      const text = getConstantValue(constant, this.checker);
      if (text !== undefined) stringsByPath.getOrInsert(getAccessPath(value, this.checker), []).push(text);
    };
    const visit = (node: ts.Node): void => {
      if (ts.isSwitchStatement(node)) for (const label of getCaseLabels(node)) record(node.expression, label);
      if (isEquality(node)) {
        record(node.left, node.right);
        record(node.right, node.left);
      }
      if (!ts.isFunctionLike(node)) node.forEachChild(visit);
    };
    scope.forEachChild(visit);
    return stringsByPath;
  }
}

/** Combines the sources of one union. A member is excluded only if every open source excludes it. */
function mergeSources(sources: UnionMatch[]): UnionMatch {
  const { union, tag } = sources[0]!;
  const openSources = sources.filter(({ closed }) => !closed);
  const excluded = (openSources[0]?.excluded ?? []).filter((name) =>
    openSources.every((source) => source.excluded.includes(name)),
  );
  return { union, kind: "tag", tag, closed: openSources.length === 0, excluded, widening: "traced" };
}

import { ts } from "ts-morph";
import type { UnionQuery } from "../../scan.js";
import { parseAccess, unwrapExpression, findDeclaration, getBoundField, findConstInitializer } from "./syntax.js";
import { findDeclaredUnions, type UnionInterner } from "./unions-declared.js";
import { MissingUnions } from "./unions-missing.js";
import { type TypeSource, findTypeSource, collectInnerTypes } from "./type-sources.js";
import { isUtilityType, type UnionMatch, UnionTypes } from "./unions-types.js";

/** Finds the queried unions to which a type or an expression belongs. `A | B` belongs to both. */
export class UnionIndex {
  readonly #checker: ts.TypeChecker;
  readonly #types: UnionTypes;
  readonly #tags: Set<string | undefined>;
  readonly #missing: MissingUnions;
  readonly #names: Set<string>;

  constructor(
    program: ts.Program,
    sources: readonly ts.SourceFile[],
    queries: readonly UnionQuery[],
    intern: UnionInterner,
  ) {
    this.#checker = program.getTypeChecker();
    const resolved = findDeclaredUnions(program, queries, intern);
    this.#types = new UnionTypes(this.#checker, resolved);
    this.#tags = new Set(resolved.map(({ tag }) => tag));
    this.#missing = new MissingUnions(this.#checker, queries, intern, sources);
    this.#names = new Set([
      ...resolved.flatMap(({ members }) => [...members.keys()]),
      ...queries.flatMap(({ members }) => members ?? []),
    ]);
  }

  /** A fast filter, which returns false if `name` cannot be a member of a queried union in `file`. */
  mayBeMemberName(name: string, file: ts.SourceFile): boolean {
    return this.#names.has(name) || this.#missing.mayHaveSites(file);
  }

  /**
   * Matches `expression` by its type. If that is unresolved, it uses `names`, the strings that the expression is
   * compared with.
   */
  matchExpression(expression: ts.Expression, names: readonly string[] = [], depth = 0): UnionMatch[] {
    const checker = this.#checker;
    const node = unwrapExpression(expression);
    const type = checker.getTypeAtLocation(node);
    const matchNext = (next: ts.Expression | undefined) =>
      next && depth < 8 ? this.matchExpression(next, names, depth + 1) : [];
    const narrowMatches = (matches: UnionMatch[]) => matches.map((match) => this.#types.narrowMatch(match, type));
    const annotation = (of: ts.Node = node) => findTypeSource(of, checker)?.source;
    const access = parseAccess(node);
    const declaration = ts.isIdentifier(node) ? findDeclaration(node, checker) : undefined;
    const binding = declaration && ts.isBindingElement(declaration) ? declaration : undefined;
    const field = access?.field ?? (binding && getBoundField(binding));
    if (field !== undefined && this.#tags.has(field)) {
      const containers = binding
        ? this.matchType(checker.getTypeAtLocation(binding.parent), annotation(binding.parent.parent))
        : matchNext(access?.object);
      const tagged = containers.filter(({ kind, tag }) => kind === "value" && tag === field);
      if (tagged.length > 0) return narrowMatches(tagged.map((match) => ({ ...match, kind: "tag" })));
    }
    // An alias takes the narrowed type of its value, which hides whether a new member could arrive.
    const value = findConstInitializer(node, checker);
    const isAlias =
      value && !(declaration as ts.VariableDeclaration).type && (ts.isIdentifier(value) || parseAccess(value));
    const original = isAlias ? matchNext(value) : [];
    if (original.length > 0) return narrowMatches(original);
    const symbol = checker.getSymbolAtLocation(node);
    const declared = symbol ? checker.getTypeOfSymbol(symbol) : type;
    const values = [declared, type]
      .map((each) => this.#types.matchValues(each, annotation))
      .find((found) => found.length > 0);
    if (values) return narrowMatches(values);
    const inner = isAlias ? [] : matchNext(ts.isAssertionExpression(node) ? node.expression : value);
    if (inner.length > 0) return narrowMatches(inner);
    return type.flags & ts.TypeFlags.Any
      ? this.#matchUnresolved(findTypeSource(node, checker), names)
      : narrowMatches(this.#types.matchTags(declared, annotation));
  }

  /**
   * Matches `type`. A string literal type does not record its origin, so prefer `matchTypeNode` if there is an
   * annotation.
   */
  matchType(type: ts.Type, annotation?: ts.Node): UnionMatch[] {
    return [...this.#types.matchValues(type, () => annotation), ...this.#types.matchTags(type, () => annotation)];
  }

  matchTypeNode(node: ts.TypeNode, names: readonly string[] = []): UnionMatch[] {
    const type = this.#checker.getTypeFromTypeNode(node);
    return type.flags & ts.TypeFlags.Any
      ? this.#matchUnresolved({ source: node, fields: [] }, names)
      : this.matchType(type, node);
  }

  #matchUnresolved(typeSource: TypeSource | undefined, names: readonly string[]): UnionMatch[] {
    if (!typeSource) return [];
    const closed = collectInnerTypes(typeSource.source, this.#checker).some((node) => isUtilityType(node, "Extract"));
    return this.#missing.match(typeSource, names).map((match) => ({ ...match, closed, excluded: [] }));
  }
}

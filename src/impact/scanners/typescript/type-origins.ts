import { ts } from "ts-morph";
import type { ScanContext } from "./site.js";
import { findDeclaration, getLiteralValue } from "./syntax.js";
import type { UnionMatch } from "./unions-types.js";

/** A union whose tags are the keys or the values of a type. */
export interface TypeOrigin extends Pick<UnionMatch, "union" | "kind" | "tag" | "closed"> {
  optional?: boolean;
}

/** The argument of each type parameter, with the bindings in scope at that argument. */
type Bindings = ReadonlyMap<ts.Node, [ts.TypeNode, Bindings]>;
type Follow = (node: ts.TypeNode | undefined, bindings: Bindings) => TypeOrigin[];

const unbound: Bindings = new Map();
const maxSteps = 500;

/** Traces string literal types to their unions through annotations, since such a type does not record its origin. */
export class TypeOrigins {
  /** True if the trace met explicit literal types, which do not change when a union gains a member. */
  hasExplicitLiterals = false;
  #steps = 0;

  constructor(private readonly context: ScanContext) {}

  /** Returns the unions whose tags are the keys of the object type `node`. */
  findKeyOrigins(node: ts.TypeNode | undefined, bindings = unbound): TypeOrigin[] {
    if (!node || this.#steps++ > maxSteps) return [];
    const follow: Follow = (next, inner) => this.findKeyOrigins(next, inner);
    if (ts.isMappedTypeNode(node)) return this.#findMappedOrigins(node, bindings);
    if (ts.isTypeQueryNode(node))
      return follow(getTypeAnnotation(findDeclaration(node.exprName, this.context.checker)), unbound);
    if (ts.isIndexedAccessTypeNode(node)) {
      const { checker } = this.context;
      const field = getLiteralValue(checker.getTypeFromTypeNode(node.indexType)) ?? "";
      const container = checker.getTypeFromTypeNode(node.objectType);
      return follow(getTypeAnnotation(container.getProperty(field)?.valueDeclaration), bindings);
    }
    if (ts.isTypeReferenceNode(node) && node.typeName.getText() === "Promise")
      return follow(node.typeArguments?.[0], bindings);
    return this.#followReferences(node, bindings, follow);
  }

  /** Returns the unions that `node` denotes, or whose tags it denotes. */
  findValueOrigins(node: ts.TypeNode | undefined, bindings = unbound): TypeOrigin[] {
    if (!node || this.#steps++ > maxSteps) return [];
    const { checker, unions } = this.context;
    if (ts.isLiteralTypeNode(node) || ts.isTypeQueryNode(node)) this.hasExplicitLiterals = true;
    if (isKeyof(node)) return this.findKeyOrigins(node.type, bindings);
    if (ts.isIndexedAccessTypeNode(node)) {
      const field = getLiteralValue(checker.getTypeFromTypeNode(node.indexType));
      const tags = this.findValueOrigins(node.objectType, bindings)
        .filter(({ kind, tag }) => kind === "value" && (tag ?? field) === field)
        .map((origin) => ({ ...origin, kind: "tag" as const }));
      return tags.length > 0 ? tags : this.hasExplicitLiterals ? [] : unions.matchTypeNode(node);
    }
    if (ts.isConditionalTypeNode(node)) {
      // `Extract` admits only the listed members, whereas `Exclude` admits new ones.
      const picks = node.falseType.kind === ts.SyntaxKind.NeverKeyword && !isAnything(node.extendsType);
      return this.findValueOrigins(node.checkType, bindings).map((origin) => ({
        ...origin,
        closed: origin.closed || picks,
      }));
    }
    if (ts.isTypeReferenceNode(node) && !node.typeArguments) {
      const declaration = findDeclaration(node.typeName, checker);
      const isItself = ({ kind, tag, union }: UnionMatch) => kind === "value" || !tag || union.members.length === 0;
      const origins = declaration && bindings.has(declaration) ? [] : unions.matchTypeNode(node).filter(isItself);
      if (origins.length > 0) return origins;
    }
    return this.#followReferences(node, bindings, (next, inner) => this.findValueOrigins(next, inner));
  }

  #findMappedOrigins(
    { typeParameter: { constraint }, questionToken }: ts.MappedTypeNode,
    bindings: Bindings,
  ): TypeOrigin[] {
    if (!constraint) return [];
    const parameter = ts.isTypeReferenceNode(constraint) && findDeclaration(constraint.typeName, this.context.checker);
    const range = parameter && ts.isTypeParameterDeclaration(parameter) ? parameter.constraint : constraint;
    const keepsModifiers = range !== undefined && isKeyof(range);
    return this.findValueOrigins(constraint, bindings).map((origin) => ({
      ...origin,
      kind: "tag",
      optional: questionToken ? questionToken.kind !== ts.SyntaxKind.MinusToken : keepsModifiers && !!origin.optional,
    }));
  }

  /** Steps through parentheses, unions, intersections, type parameters, aliases and what an interface extends. */
  #followReferences(node: ts.TypeNode, bindings: Bindings, follow: Follow): TypeOrigin[] {
    if (ts.isParenthesizedTypeNode(node)) return follow(node.type, bindings);
    if (ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node)) {
      const isAbsorbed =
        ts.isUnionTypeNode(node) && node.types.some(({ kind }) => kind === ts.SyntaxKind.StringKeyword);
      const origins = node.types.flatMap((part) => follow(part, bindings));
      return isAbsorbed ? origins.map((origin) => ({ ...origin, closed: true })) : origins;
    }
    if (!ts.isTypeReferenceNode(node) && !ts.isExpressionWithTypeArguments(node)) return [];
    const declaration = findDeclaration(
      ts.isTypeReferenceNode(node) ? node.typeName : node.expression,
      this.context.checker,
    );
    if (!declaration) return [];
    if (ts.isTypeParameterDeclaration(declaration)) {
      const [argument, outer] = bindings.get(declaration) ?? [declaration.constraint, bindings];
      return follow(argument, outer);
    }
    if (!ts.isTypeAliasDeclaration(declaration) && !ts.isInterfaceDeclaration(declaration)) return [];
    const inner = new Map<ts.Node, [ts.TypeNode, Bindings]>();
    for (const [index, parameter] of (declaration.typeParameters ?? []).entries()) {
      const argument = node.typeArguments?.[index];
      if (argument) inner.set(parameter, [argument, bindings]);
      else if (parameter.default) inner.set(parameter, [parameter.default, inner]);
    }
    if (ts.isTypeAliasDeclaration(declaration)) return follow(declaration.type, inner);
    return (declaration.heritageClauses ?? []).flatMap(({ types }) => types.flatMap((type) => follow(type, inner)));
  }
}

/** Returns the type annotation of `declaration`. */
export const getTypeAnnotation = (declaration: ts.Node | undefined): ts.TypeNode | undefined =>
  (declaration as Partial<ts.VariableDeclaration> | undefined)?.type;

const isKeyof = (node: ts.TypeNode): node is ts.TypeOperatorNode =>
  ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.KeyOfKeyword;

const isAnything = ({ kind }: ts.TypeNode) =>
  kind === ts.SyntaxKind.AnyKeyword || kind === ts.SyntaxKind.UnknownKeyword;

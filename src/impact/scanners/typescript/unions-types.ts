import { ts } from "ts-morph";
import type { DeclaredUnion } from "../../scan.js";
import { getLiteralValue, getUnionParts, resolveAlias } from "./syntax.js";
import { type ResolvedUnion, getTagValues } from "./unions-declared.js";
import { collectInnerTypes } from "./type-sources.js";

/** The relation of a type or an expression to a union. */
export interface UnionMatch {
  union: DeclaredUnion;
  /** A whole member, or the value that names one. The values of a union of literals or an enum are tags. */
  kind: "value" | "tag";
  /** The field that holds the tag, when there is one and it is known. */
  tag: string | undefined;
  /** Its declared type lists particular members, so a new one cannot arrive here. */
  closed: boolean;
  /** The members that its type rules out here. */
  excluded: string[];
  /** Set when its type is wider than the tag: a tag was `traced` into it, or only the compared strings identify it. */
  widening?: "traced" | "untyped";
}

/** Matches resolved types with the declared unions. It requests an annotation only for a type that can match. */
export class UnionTypes {
  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly unions: readonly ResolvedUnion[],
  ) {}

  matchValues(type: ts.Type, annotation: () => ts.Node | undefined): UnionMatch[] {
    const parts = this.#getConstraintParts(type);
    return this.unions.flatMap((resolved) => {
      const { union, tag, members } = resolved;
      if (tag === undefined) return [];
      const memberTypes = parts.filter((part) => this.#isMember(part, resolved));
      if (memberTypes.length === 0) return [];
      const present = new Set(memberTypes.flatMap((part) => getTagValues(part, tag, this.checker)));
      const excluded = [...members.keys()].filter((name) => !present.has(name));
      const sources = this.#collectAnnotations(type, annotation());
      const isDerived = sources.some((node) => this.#refersTo(node, resolved));
      // Another union can have the same members, but it does not gain a member when this one does.
      const isOpen =
        excluded.length === 0
          ? isDerived || !this.#listsEveryMember(sources, resolved)
          : isDerived && sources.some(isExclusion);
      const isForeign =
        !isOpen &&
        parts.some((part) => !memberTypes.includes(part) && getTagValues(part, tag, this.checker).length > 0);
      const isSibling = !isDerived && this.unions.some((other) => other !== resolved && other.type === type);
      return isForeign || isSibling ? [] : { union, kind: "value" as const, tag, closed: !isOpen, excluded };
    });
  }

  matchTags(type: ts.Type, annotation: () => ts.Node | undefined): UnionMatch[] {
    const parts = this.#getConstraintParts(type);
    const present = new Set(parts.flatMap((part) => getLiteralValue(part) ?? []));
    if (![...present].some((name) => this.unions.some(({ members }) => members.has(name)))) return [];
    const sources = this.#collectAnnotations(type, annotation());
    return this.unions.flatMap((resolved) => {
      const { union, tag, members } = resolved;
      const excluded = [...members.keys()].filter((name) => !present.has(name));
      const isTagOfUnion = (node: ts.Node) =>
        ts.isIndexedAccessTypeNode(node) &&
        getLiteralValue(this.checker.getTypeFromTypeNode(node.indexType)) === tag &&
        this.matchValues(this.checker.getTypeFromTypeNode(node.objectType), () => node.objectType).some(
          (match) => match.union === union && !match.closed,
        );
      const isEnum = resolved.symbol.flags & ts.SymbolFlags.Enum;
      const isDerived = isEnum
        ? parts.some((part) => getUnionParts(resolved.type).some((member) => member.symbol === part.symbol))
        : sources.some((node) => (tag === undefined ? this.#refersTo(node, resolved) : isTagOfUnion(node)));
      // Without explicit literals, as in `keyof Handlers`, an equal set of names identifies the union.
      const isComputed =
        !isEnum &&
        excluded.length === 0 &&
        present.size === members.size &&
        present.size > 1 &&
        !sources.some(isExplicitLiteral);
      if (excluded.length === members.size || !(isDerived || isComputed)) return [];
      return { union, kind: "tag" as const, tag, closed: excluded.length > 0 && !sources.some(isExclusion), excluded };
    });
  }

  /** A member keeps the declaration of its tag through intersections, mapped types and generics. */
  #isMember(type: ts.Type, { tag, members }: ResolvedUnion): boolean {
    const declarations = (of: ts.Type) => this.checker.getPropertyOfType(of, tag!)?.declarations ?? [];
    return getTagValues(type, tag, this.checker)
      .flatMap((name) => members.get(name) ?? [])
      .some((member) => member === type || declarations(member).some((node) => declarations(type).includes(node)));
  }

  #getConstraintParts(type: ts.Type): readonly ts.Type[] {
    return getUnionParts(this.checker.getBaseConstraintOfType(type) ?? type);
  }

  #collectAnnotations(type: ts.Type, annotation: ts.Node | undefined): ts.Node[] {
    const alias = type.aliasSymbol?.declarations?.find(ts.isTypeAliasDeclaration);
    return [annotation, alias?.name, alias?.type].flatMap((node) =>
      node ? collectInnerTypes(node, this.checker) : [],
    );
  }

  #refersTo(node: ts.Node, { symbol }: ResolvedUnion): boolean {
    const name = ts.isTypeReferenceNode(node) ? node.typeName : node;
    return ts.isEntityName(name) && resolveAlias(this.checker.getSymbolAtLocation(name), this.checker) === symbol;
  }

  /** Tests whether an annotation in `sources` lists the members explicitly. */
  #listsEveryMember(sources: readonly ts.Node[], resolved: ResolvedUnion): boolean {
    const isOneMember = (node: ts.TypeNode) => this.#isMember(this.checker.getTypeFromTypeNode(node), resolved);
    const isList = (node: ts.Node) =>
      ts.isUnionTypeNode(node) && node.types.filter(isOneMember).length >= resolved.members.size;
    const memberTypes = resolved.symbol.declarations!.flatMap((node) =>
      ts.isTypeAliasDeclaration(node) ? collectInnerTypes(node.type, this.checker) : [],
    );
    return resolved.members.size > 1 && sources.some((node) => isList(node) && !memberTypes.includes(node));
  }

  /** Returns `match` with the members that the narrowed `type` excludes. */
  narrowMatch(match: UnionMatch, type: ts.Type): UnionMatch {
    const tag = match.kind === "value" ? match.tag : undefined;
    const present = new Set(this.#getConstraintParts(type).flatMap((part) => getTagValues(part, tag, this.checker)));
    const absent = match.union.members.map(({ name }) => name).filter((name) => !present.has(name));
    return { ...match, excluded: present.size === 0 ? [] : absent };
  }
}

/** Tests whether `node` references the utility type `name`. */
export const isUtilityType = (node: ts.Node, name: string) =>
  ts.isTypeReferenceNode(node) && node.typeName.getText() === name;
const isExclusion = (node: ts.Node) => isUtilityType(node, "Exclude");
const isExplicitLiteral = (node: ts.Node) =>
  (ts.isLiteralTypeNode(node) && ts.isLiteralExpression(node.literal)) || ts.isIndexedAccessTypeNode(node);

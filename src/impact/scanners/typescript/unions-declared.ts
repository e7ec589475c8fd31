import { ts } from "ts-morph";
import type { DeclaredMember, DeclaredUnion, UnionQuery } from "../../scan.js";
import { getOriginalPath } from "./positions.js";
import { getLiteralValue, getUnionParts, resolveAlias } from "./syntax.js";

/** A union that the program declares, with its type. */
export interface ResolvedUnion {
  union: DeclaredUnion;
  symbol: ts.Symbol;
  type: ts.Type;
  /** Absent for a union of literals or an enum, whose values are their own tags. */
  tag: string | undefined;
  /** The types of each member, by its name. */
  members: Map<string, ts.Type[]>;
}

/** Returns one shared object for a union that several programs contain. */
export type UnionInterner = (union: DeclaredUnion, position?: number) => DeclaredUnion;

/** The usual names of a discriminator field. */
export const commonTagFields = ["type", "kind", "method", "tag", "_tag", "event"];

/** Returns the literal values of the field `tag` of `type`, or of `type` itself if `tag` is undefined. */
export function getTagValues(type: ts.Type, tag: string | undefined, checker: ts.TypeChecker): string[] {
  const field = tag === undefined ? undefined : checker.getPropertyOfType(type, tag);
  if (tag !== undefined && !field) return [];
  return getUnionParts(field ? checker.getTypeOfSymbol(field) : type).flatMap((part) => getLiteralValue(part) ?? []);
}

/** Returns every union that `program` declares or exports under a queried name. */
export function findDeclaredUnions(
  program: ts.Program,
  queries: readonly UnionQuery[],
  intern: UnionInterner,
): ResolvedUnion[] {
  const checker = program.getTypeChecker();
  const files = program.getSourceFiles().filter((file) => !program.isSourceFileDefaultLibrary(file));
  return queries.flatMap((query) => {
    const symbols = files
      .filter((file) => file.text.includes(query.name))
      .flatMap((file) => findTypeNames(file, query.name))
      .flatMap((name) => resolveAlias(checker.getSymbolAtLocation(name), checker) ?? [])
      .filter((symbol) => symbol.flags & ts.SymbolFlags.Type && symbol.declarations?.length);
    const byType = new Map<ts.Type, ts.Symbol>();
    for (const symbol of new Set(symbols.map((found) => resolveTypeAlias(found, checker)))) {
      byType.set(checker.getDeclaredTypeOfSymbol(symbol), symbol);
    }
    return [...byType].flatMap(([type, symbol]) => {
      const parts = getUnionParts(type);
      const isLiteral = parts.some((part) => getLiteralValue(part) !== undefined);
      const tag = isLiteral ? undefined : inferTag(parts, query, checker);
      const members = new Map<string, ts.Type[]>();
      for (const part of parts) {
        for (const name of getTagValues(part, tag, checker)) members.set(name, [...(members.get(name) ?? []), part]);
      }
      if (members.size === 0) return [];
      const declaration = symbol.declarations![0]!;
      const origin = getOriginalPath(declaration.getSourceFile());
      const listed = [...members].map(([name, [first]]) => createMember(name, first!, tag, checker));
      return {
        union: intern({ name: query.name, origin, members: listed }, declaration.pos),
        symbol,
        type,
        tag,
        members,
      };
    });
  });
}

/** Follows an alias such as `type A = sdk.A`, which does not declare a second union. */
function resolveTypeAlias(symbol: ts.Symbol, checker: ts.TypeChecker, depth = 0): ts.Symbol {
  const node = symbol.declarations?.find(ts.isTypeAliasDeclaration)?.type;
  if (!node || !ts.isTypeReferenceNode(node) || node.typeArguments || depth > 8) return symbol;
  const target = resolveAlias(checker.getSymbolAtLocation(node.typeName), checker);
  return target?.declarations?.length ? resolveTypeAlias(target, checker, depth + 1) : symbol;
}

function findTypeNames(node: ts.Node, name: string, found: ts.Node[] = []): ts.Node[] {
  const isType = ts.isTypeAliasDeclaration(node) || ts.isEnumDeclaration(node) || ts.isExportSpecifier(node);
  if (isType && node.name.text === name) found.push(node.name);
  const holdsTypes =
    ts.isSourceFile(node) ||
    ts.isModuleDeclaration(node) ||
    ts.isModuleBlock(node) ||
    ts.isExportDeclaration(node) ||
    ts.isNamedExports(node);
  if (holdsTypes) node.forEachChild((child) => void findTypeNames(child, name, found));
  return found;
}

/** Returns the field whose literal values discriminate the most members. */
function inferTag(parts: readonly ts.Type[], query: UnionQuery, checker: ts.TypeChecker): string | undefined {
  const tagged = (field: string) =>
    parts.map((part) => getTagValues(part, field, checker)).filter((values) => values.length > 0);
  if (query.tag !== undefined && tagged(query.tag).length > 0) return query.tag;
  const fields = new Set(parts.flatMap((part) => checker.getPropertiesOfType(part).map(({ name }) => name)));
  const scored = [...fields].map((field) => {
    const values = tagged(field);
    return {
      field,
      score: new Set(values.map(String)).size * values.length + (commonTagFields.includes(field) ? 0.5 : 0),
    };
  });
  return scored.toSorted((a, b) => b.score - a.score).find(({ score }) => score >= 1)?.field;
}

function createMember(name: string, type: ts.Type, tag: string | undefined, checker: ts.TypeChecker): DeclaredMember {
  if (tag === undefined) return { name };
  const fields = checker.getPropertiesOfType(type).filter((field) => field.name !== tag);
  // Every message has `params`, so the fields inside it are what distinguishes a member.
  const body = fields.find((field) => ["params", "payload"].includes(field.name));
  const inner = body ? checker.getNonNullableType(checker.getTypeOfSymbol(body)) : undefined;
  const isObject = inner && inner.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
  return { name, payload: (isObject ? checker.getPropertiesOfType(inner) : fields).map((field) => field.name) };
}

import { isBuiltin } from "node:module";
import { dirname, resolve } from "node:path";
import { ts } from "ts-morph";
import type { DeclaredUnion, UnionQuery } from "../../scan.js";
import { parseAccess, findDeclaration, unwrapCasts } from "./syntax.js";
import { type UnionInterner, commonTagFields } from "./unions-declared.js";
import { type TypeSource, findTypeSource, collectInnerTypes } from "./type-sources.js";

/** An export of a module that cannot be resolved, with the fields that are read from it. */
interface UnresolvedReference {
  module: string;
  name: string;
  fields: string[];
}

const normalizeName = (name: string) => name.replaceAll(/[_-]/g, "").toLowerCase();

/** Infers the unions of packages that are not installed from their use in the code. */
export class MissingUnions {
  /** The strings that each field is compared with on values annotated with a union. The field "" is the value itself. */
  readonly #uses = new Map<UnionQuery, Map<string, Set<string>>>();
  /** The modules that the code imports each union from. */
  readonly #origins = new Map<UnionQuery, Set<string>>();
  readonly #candidateFiles = new Map<ts.SourceFile, boolean>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly queries: readonly UnionQuery[],
    private readonly intern: UnionInterner,
    sources: readonly ts.SourceFile[],
  ) {
    for (const query of queries) {
      const mentioningFiles = sources.filter((file) => file.text.includes(query.name));
      const visit = (node: ts.Node): void => {
        const isName = ts.isIdentifier(node) && node.text === query.name;
        const imported = isName
          ? this.#findUnresolvedImport(ts.isQualifiedName(node.parent) ? node.parent : node)
          : undefined;
        if (imported?.name === query.name) {
          this.#internUnion(query, imported.module);
          this.#uses.set(query, new Map());
          this.#origins.set(query, (this.#origins.get(query) ?? new Set<string>()).add(imported.module));
        }
        node.forEachChild(visit);
      };
      mentioningFiles.forEach(visit);
      if (this.#uses.has(query)) for (const file of mentioningFiles) this.#recordComparisons(file, query);
    }
  }

  /** Tests whether `file` can contain a site of a missing union. */
  mayHaveSites(file: ts.SourceFile): boolean {
    if (!this.#candidateFiles.has(file)) {
      const hasTag = ({ name }: UnionQuery) => file.text.includes(name[0]!.toLowerCase() + name.slice(1));
      this.#candidateFiles.set(file, this.#uses.size > 0 || this.queries.some(hasTag));
    }
    return this.#candidateFiles.get(file)!;
  }

  /**
   * Returns the unions of which `trail` denotes a value or the tag. `names` are the strings that it is compared with.
   */
  match(trail: TypeSource, names: readonly string[]) {
    return this.#findReferences(trail).flatMap(({ module, name, fields }) =>
      this.queries.flatMap((query) => {
        const tag = this.#inferTagField(query);
        const [container, field] = [fields.at(-2), fields.at(-1)];
        const isAnnotated = name === query.name;
        const createMatch = (kind: "value" | "tag") => ({
          union: this.#internUnion(query, module),
          kind,
          tag: tag || field,
        });
        if (isAnnotated && field === undefined) return createMatch(tag === "" ? "tag" : "value");
        if (field === undefined) return [];
        const isOrigin = isAnnotated || this.#origins.get(query)?.has(module);
        // A field `sessionUpdate` points to `SessionUpdate`, but any package may have a field `event`.
        const isNamedAfterUnion =
          normalizeName(field) === normalizeName(query.name) && (isOrigin || /[a-z][A-Z]/.test(query.name));
        if (isNamedAfterUnion && (tag === undefined || tag === field)) return createMatch("tag");
        if (field !== tag || !isOrigin) return [];
        if (isAnnotated) return fields.length === 1 ? createMatch("tag") : [];
        const known = new Set([...(query.members ?? []), ...(this.#uses.get(query)?.get(tag) ?? [])]);
        const isNamedAlike = container && normalizeName(query.name).endsWith(normalizeName(container));
        return isNamedAlike || names.some((member) => known.has(member)) ? createMatch("tag") : [];
      }),
    );
  }

  #internUnion(query: UnionQuery, origin: string): DeclaredUnion {
    return this.intern({ name: query.name, origin, members: [] });
  }

  #inferTagField(query: UnionQuery): string | undefined {
    const uses = [...(this.#uses.get(query) ?? [])].toSorted(([, a], [, b]) => b.size - a.size).map(([field]) => field);
    const likely =
      uses.find((field) => normalizeName(field) === normalizeName(query.name)) ??
      uses.find((field) => commonTagFields.includes(field));
    return query.tag ?? likely ?? uses[0];
  }

  #recordComparisons(node: ts.Node, query: UnionQuery): void {
    const [subject, value] = ts.isCaseClause(node)
      ? [node.parent.parent.expression, node.expression]
      : ts.isBinaryExpression(node) && /^[!=]==?$/.test(ts.tokenToString(node.operatorToken.kind) ?? "")
        ? [node.left, node.right]
        : [];
    const trail =
      subject && value && ts.isStringLiteralLike(value) && findTypeSource(unwrapCasts(subject), this.checker);
    for (const { name, fields } of trail ? this.#findReferences(trail) : []) {
      if (name !== query.name || fields.length > 1) continue;
      const uses = this.#uses.get(query)!;
      const field = fields[0] ?? "";
      uses.set(field, (uses.get(field) ?? new Set<string>()).add((value as ts.StringLiteralLike).text));
    }
    node.forEachChild((child) => this.#recordComparisons(child, query));
  }

  #findReferences({ source, fields }: TypeSource, depth = 0): UnresolvedReference[] {
    return collectInnerTypes(source, this.checker).flatMap((node) => {
      if (ts.isIndexedAccessTypeNode(node) && depth < 8) {
        const key = ts.isLiteralTypeNode(node.indexType) ? [(node.indexType.literal as ts.StringLiteral).text] : [];
        return this.#findReferences({ source: node.objectType, fields: [...key, ...fields] }, depth + 1);
      }
      const imported = this.#findUnresolvedImport(ts.isTypeReferenceNode(node) ? node.typeName : node);
      return imported ? { ...imported, fields } : [];
    });
  }

  /** A union that is declared here but made with a missing package, as `z.infer<typeof schema>` is. */
  #isUnresolvable(node: ts.Node): node is ts.TypeAliasDeclaration {
    if (!ts.isTypeAliasDeclaration(node) || !this.queries.some(({ name }) => name === node.name.text)) return false;
    const isRenaming =
      ts.isTypeReferenceNode(node.type) &&
      !node.type.typeArguments &&
      node.type.typeName.getText().endsWith(node.name.text);
    return !isRenaming && !!(this.checker.getTypeFromTypeNode(node.type).flags & ts.TypeFlags.Any);
  }

  /** Follows `node` through re-exports to a module that cannot be resolved. */
  #findUnresolvedImport(node: ts.Node): Omit<UnresolvedReference, "fields"> | undefined {
    const alias = ts.isEntityName(node) ? findDeclaration(node, this.checker) : undefined;
    if (alias && this.#isUnresolvable(alias))
      return { module: resolve(alias.getSourceFile().fileName), name: alias.name.text };
    if (ts.isQualifiedName(node)) {
      const namespace = this.#findUnresolvedImport(node.left);
      return namespace && { ...namespace, name: node.right.text };
    }
    if (
      !ts.isIdentifier(node) ||
      (parseAccess(node.parent) && node.parent.end === node.end) ||
      findDeclaration(node, this.checker)
    )
      return undefined;
    let symbol = this.checker.getSymbolAtLocation(node);
    for (let hops = 0; symbol && symbol.flags & ts.SymbolFlags.Alias && hops < 16; hops++) {
      const declaration = symbol.declarations?.[0];
      const statement = ts.findAncestor(declaration, (at) => ts.isImportDeclaration(at) || ts.isExportDeclaration(at));
      const specifier = (statement as ts.ExportDeclaration | undefined)?.moduleSpecifier;
      if (specifier && ts.isStringLiteral(specifier) && !this.checker.getSymbolAtLocation(specifier)) {
        if (isBuiltin(specifier.text)) return undefined;
        const isRelative = specifier.text.startsWith(".");
        const module = isRelative
          ? resolve(dirname(specifier.getSourceFile().fileName), specifier.text)
          : specifier.text;
        return { module, name: (declaration as ts.ImportSpecifier).propertyName?.text ?? symbol.name };
      }
      symbol = this.checker.getImmediateAliasedSymbol(symbol);
    }
    return undefined;
  }
}

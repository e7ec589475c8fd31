import { dirname, join } from "node:path";
import type { DeclaredUnion } from "../../scan.js";
import { parseText } from "../../../source/syntax-tree.js";
import type { Source } from "../../sources.js";
import { type SyntaxNode, createRootNode, splitPath } from "./syntax-node.js";
import type { Crates } from "./crates.js";
import { readImports, readItems, type Items, scopeKinds } from "./items.js";
import { removeIrrelevantCode } from "./blank-bodies.js";

/** The target of a path. */
export type Resolution =
  | { is: "module"; module: string; body?: SyntaxNode | undefined }
  | { is: "union"; union: DeclaredUnion }
  | { is: "variant"; union: DeclaredUnion; member: string }
  | { is: "item"; item: SyntaxNode }
  /** An item outside the scanned files. `crate` is its crate, if known. */
  | { is: "unseen"; crate?: string };

const looksLikeVariant = (name: string): boolean => /^\p{Lu}(?:.*\p{Ll}.*|\d*)$/u.test(name);

/** Resolves paths through imports, aliases, modules and crates. A file is parsed when a path first leads into it. */
export class NameResolver {
  readonly unions: DeclaredUnion[] = [];
  private readonly declared = new Map<string, DeclaredUnion>();
  private readonly items = new Map<number, Items>();
  private readonly resolutions = new Map<string, Resolution | undefined>();
  private readonly misses: string[] = [];

  constructor(
    private readonly crates: Crates,
    private readonly unionNames: ReadonlySet<string>,
    private readonly roots: Map<string, SyntaxNode>,
  ) {}

  declare(union: DeclaredUnion, at: SyntaxNode): void {
    this.unions.push(union);
    this.declared.set(`${at.closest(...scopeKinds)?.id} ${union.name}`, union);
  }

  getRootNode({ file, text }: Source): SyntaxNode {
    if (!this.roots.has(file)) {
      const root = parseText(
        "rust",
        removeIrrelevantCode(text, () => false),
      );
      this.roots.set(file, createRootNode({ file, root }));
    }
    return this.roots.get(file)!;
  }

  resolve(path: readonly string[], at: SyntaxNode): Resolution {
    const [first = "", ...rest] = path;
    let resolution = this.resolveFirstSegment(first, at, rest.length > 0 || at.kind === "use_declaration");
    for (const name of rest)
      resolution = this.resolveMember(resolution, name) ?? this.resolveExternal(name, at, resolution);
    return resolution;
  }

  private resolveFirstSegment(name: string, at: SyntaxNode, mayBeCrate: boolean): Resolution {
    const { file } = at.fragment;
    if (name === "crate") return { is: "module", module: this.crates.getCrateRoot(file) };
    if (name === "self") return this.getEnclosingModule(at);
    if (name === "super") {
      const enclosing = at.closest("mod_item");
      return enclosing
        ? this.getEnclosingModule(enclosing)
        : { is: "module", module: dirname(this.crates.getModule(file)) };
    }
    if (name === "Self") {
      const type = at.closest("impl_item", "trait_item")?.field("type");
      return type && type.text !== "Self" ? this.resolve(splitPath(type.text), type) : { is: "unseen" };
    }
    for (const scope of at.ancestors()) {
      const resolution = scopeKinds.includes(scope.kind) ? this.lookUp(scope, name) : undefined;
      if (resolution) return resolution;
    }
    if (!mayBeCrate || this.unionNames.has(name)) return this.resolveExternal(name, at);
    const crate = this.crates.findCrateByName(name, file);
    if (crate) return { is: "module", module: crate.root };
    const module = join(this.crates.getCrateRoot(file), name);
    return this.crates.getSources(module).length > 0 ? { is: "module", module } : { is: "unseen", crate: name };
  }

  private getEnclosingModule(at: SyntaxNode): Resolution & { is: "module" } {
    const item = at.closest("mod_item");
    if (!item) return { is: "module", module: this.crates.getModule(at.fragment.file) };
    return this.moduleDeclaredBy(item);
  }

  private moduleDeclaredBy(item: SyntaxNode): Resolution & { is: "module" } {
    const module = join(this.getEnclosingModule(item).module, item.field("name")?.text ?? "");
    return { is: "module", module, body: item.field("body") };
  }

  private resolveMember(outer: Resolution, name: string): Resolution | undefined {
    if (outer.is === "union") {
      const { union } = outer;
      const isMember = union.members.some((member) => member.name === name) || looksLikeVariant(name);
      return isMember ? { is: "variant", union, member: name } : undefined;
    }
    if (outer.is !== "module") return undefined;
    if (name === "super") {
      return outer.body ? this.getEnclosingModule(outer.body.parent!) : { is: "module", module: dirname(outer.module) };
    }
    if (outer.body) return this.lookUp(outer.body, name);
    const module = join(outer.module, name);
    if (/^[a-z]/.test(name) && this.crates.getSources(module).length > 0) return { is: "module", module };
    for (const source of this.crates.getSources(outer.module)) {
      const mayHave = source.text.includes(name) || source.text.includes("*;") || source.text.includes("::*");
      const resolution = mayHave ? this.lookUp(this.getRootNode(source), name) : undefined;
      if (resolution) return resolution;
    }
    return undefined;
  }

  private lookUp(scope: SyntaxNode, name: string): Resolution | undefined {
    const key = `${scope.id} ${name}`;
    if (!this.resolutions.has(key)) {
      // Imports can be cyclic, so a name is unresolved while its lookup is in progress.
      this.resolutions.set(key, undefined);
      const union = this.declared.get(key);
      const earlier = this.misses.length;
      const resolution: Resolution | undefined = union ? { is: "union", union } : this.search(scope, name);
      // A scope in the cycle may have missed the name only because this lookup was in progress.
      if (resolution) for (const miss of this.misses.splice(earlier)) this.resolutions.delete(miss);
      else this.misses.push(key);
      this.resolutions.set(key, resolution);
    }
    return this.resolutions.get(key);
  }

  private search(scope: SyntaxNode, name: string): Resolution | undefined {
    if (!this.items.has(scope.id)) this.items.set(scope.id, readItems(scope));
    const { named, uses } = this.items.get(scope.id)!;
    const item = named.get(name);
    if (item?.kind === "mod_item") return this.moduleDeclaredBy(item);
    if (item?.kind === "type_item") return this.resolve(splitPath(item.field("type")?.text ?? ""), item);
    if (item) return { is: "item", item };
    const imports = uses
      .filter(({ text }) => text.includes(name) || text.includes("*"))
      .flatMap(({ use }) => readImports(use));
    const exact = imports.find((candidate) => candidate.name === name);
    if (exact) return this.resolve(exact.path, exact.use);
    for (const { path, use } of imports.filter((candidate) => candidate.name === "*")) {
      const from = this.resolve(path, use);
      if (from.is === "union" && !this.importsName(from.union, name)) continue;
      const resolution =
        from.is === "unseen" && from.crate && this.isOnlyOutside(name)
          ? this.resolveExternal(name, use, from)
          : this.resolveMember(from, name);
      if (resolution) return resolution;
    }
    return undefined;
  }

  /** Tests whether `use Union::*` imports `name`. With unknown members, any name outside the prelude counts. */
  private importsName({ members }: DeclaredUnion, name: string): boolean {
    if (members.length > 0) return members.some((member) => member.name === name);
    return !this.unionNames.has(name) && !/^(?:Some|None|Ok|Err|Box|Vec|String|Option|Result|Default)$/.test(name);
  }

  private isOnlyOutside(name: string): boolean {
    return this.unionNames.has(name) && ![...this.declared.values()].some((union) => union.name === name);
  }

  /**
   * Resolves a name that is not in the scanned files. A union's name resolves to an external crate or to the nearest
   * declaration.
   */
  private resolveExternal(name: string, at: SyntaxNode, outer?: Resolution): Resolution {
    const crate = outer?.is === "unseen" ? outer.crate : undefined;
    if (!this.unionNames.has(name) || (outer && outer.is !== "unseen" && outer.is !== "module")) {
      return crate ? { is: "unseen", crate } : { is: "unseen" };
    }
    const { file } = at.fragment;
    const near = outer?.is === "module" ? outer.module : file;
    const [nearest] = [...this.declared.values()]
      .filter((union) => union.name === name && !(crate && this.crates.getCrate(union.origin).hasManifest))
      .toSorted((a, b) => getCommonPrefixLength(b.origin, near) - getCommonPrefixLength(a.origin, near));
    const origin = crate ?? this.crates.getCrate(file).name;
    let union = nearest ?? this.unions.find((known) => known.name === name && known.origin === origin);
    if (!union) this.unions.push((union = { name, origin, members: [] }));
    return { is: "union", union };
  }
}

function getCommonPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

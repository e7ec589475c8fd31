import type { SgNode } from "@ast-grep/napi";
import { dirname, join, sep } from "node:path";
import { type Binding, readScope, type Scope } from "./bindings.js";
import { isScope, getKind } from "./syntax.js";

/** A parsed Python file. */
export interface Module {
  file: string;
  text: string;
  root: SgNode;
}

/** The target of a name after imports are resolved. Equal targets have equal ids. */
export type Definition = { id: string; name: string } & (
  | (Exclude<Binding, { kind: "import" }> & { module: Module })
  /** A module, or anything in one that is not among the files. The id is its dotted path. */
  | { kind: "external"; importer: Module }
);

/** The definition of a class. */
export type ClassDefinition = Extract<Definition, { kind: "class" }>;

/** Resolves names through scopes, imports and re-exports. */
export class NameResolver {
  private readonly byPath = new Map<string, Module>();
  private readonly byName = new Map<string, string[]>();
  private readonly scopes = new Map<string, Scope>();

  constructor(readonly modules: readonly Module[]) {
    for (const module of modules) this.byPath.set(module.file.replace(/([\\/]__init__)?\.pyi?$/, ""), module);
    for (const path of this.byPath.keys()) {
      const name = path.split(sep).at(-1)!;
      this.byName.set(name, [...(this.byName.get(name) ?? []), path]);
    }
  }

  getScope(module: Module, owner: SgNode = module.root): Scope {
    const key = `${module.file}#${owner.id()}`;
    return this.scopes.getOrInsertComputed(key, () => readScope(owner));
  }

  /** Resolves the name `dotted` in the scope of `node`. */
  resolve(module: Module, node: SgNode, dotted = node.text()): Definition | undefined {
    if (!/^[\p{ID_Continue}.]+$/u.test(dotted)) return undefined;
    const [first, ...rest] = dotted.split(".") as [string, ...string[]];
    // A method does not see the names of its class.
    const owner = node
      .ancestors()
      .filter(isScope)
      .find(
        (scope, depth) =>
          (depth === 0 || getKind(scope) !== "class_definition") && this.getScope(module, scope).names.has(first),
      );
    return rest.reduce((found, name) => found && this.resolveAttribute(found, name), this.lookUp(module, first, owner));
  }

  resolveAttribute(owner: Definition, name: string, seen = new Set<string>()): Definition | undefined {
    if (owner.kind === "class") return this.lookUp(owner.module, name, owner.node, seen);
    if (owner.kind !== "external") return undefined;
    const module = this.findModule(owner.importer, owner.id);
    const id = owner.id.endsWith(".") ? owner.id + name : `${owner.id}.${name}`;
    return (module && this.lookUp(module, name, undefined, seen)) ?? { ...owner, id, name };
  }

  lookUp(module: Module, name: string, owner = module.root, seen = new Set<string>()): Definition | undefined {
    const id = `${module.file}#${owner.id()}#${name}`;
    if (seen.has(id)) return undefined;
    seen.add(id);
    const external = (path: string): Definition => ({ kind: "external", id: path, name: path, importer: module });
    const { names, wildcardImports: stars } = this.getScope(module, owner);
    const binding = names.get(name);
    if (!binding) {
      const starImports = stars.flatMap((star) => {
        const source = this.findModule(module, star);
        return (
          (source ? this.lookUp(source, name, undefined, seen) : this.resolveAttribute(external(star), name)) ?? []
        );
      });
      return starImports.find((starImport) => starImport.kind !== "external") ?? starImports.at(-1);
    }
    if (binding.kind !== "import") return { ...binding, id, name, module };
    return binding.name
      ? this.resolveAttribute(external(binding.module), binding.name, seen)
      : external(binding.module);
  }

  /** Resolves a module path. The import path is unknown, so the matching file nearest to `importer` is used. */
  findModule(importer: Module, dotted: string): Module | undefined {
    const dots = /^\.*/.exec(dotted)![0].length;
    const steps = dotted.slice(dots).split(".");
    const home = dirname(importer.file);
    if (dots > 0) return this.byPath.get(join(home, ...Array<string>(dots - 1).fill(".."), ...steps));
    const ending = sep + steps.join(sep);
    const getCommonPrefixLength = (path: string): number =>
      [...`${path}\0`].findIndex((letter, index) => letter !== importer.file[index]);
    const [nearest] = (this.byName.get(steps.at(-1)!) ?? [])
      .filter((path) => {
        const root = path.slice(0, -ending.length);
        return path.endsWith(ending) && (root === home || !this.byPath.has(root));
      })
      .toSorted((a, b) => getCommonPrefixLength(b) - getCommonPrefixLength(a));
    return nearest === undefined ? undefined : this.byPath.get(nearest);
  }
}

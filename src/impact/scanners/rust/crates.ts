import { existsSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { parse } from "smol-toml";
import { readText } from "../../../source/text.js";
import type { Source } from "../../sources.js";

/** A crate that contains scanned files. */
export interface Crate {
  /** The directory of its root module. */
  root: string;
  /** The identifier by which other crates reference it. */
  name: string;
  /** Without a manifest, `name` is inferred from the directory. */
  hasManifest: boolean;
  /** The package names of renamed dependencies, by their local names. */
  renamed: Map<string, string>;
}

interface Manifest {
  package?: { name?: string };
  lib?: { name?: string; path?: string };
  dependencies?: Record<string, { package?: string }>;
}

const toCrateIdentifier = (name: unknown): string => String(name).replaceAll("-", "_");

function readCrate(directory: string): Crate | undefined {
  const file = join(directory, "Cargo.toml");
  if (!existsSync(file)) return undefined;
  try {
    const { package: { name } = {}, lib, dependencies = {} } = parse(readText(file)) as Manifest;
    if (!name) return undefined;
    const renamed = Object.entries(dependencies).map(
      ([key, it]) => [toCrateIdentifier(key), toCrateIdentifier(it.package ?? key)] as const,
    );
    const root = dirname(join(directory, lib?.path ?? "src/lib.rs"));
    return { root, name: toCrateIdentifier(lib?.name ?? name), hasManifest: true, renamed: new Map(renamed) };
  } catch {
    // The code can still be scanned, with the crate named after its directory.
    return undefined;
  }
}

/** Tests whether `text` contains an attribute such as `#[test]` or `#[cfg(test)]`. */
export const isTestAttribute = (text: string): boolean =>
  /#!?\[\s*(?:(?:\w+::)*(?:\w*test|test_case)\b|cfg\(\s*(?:all\((?:[^()]|\([^()]*\))*?)?(?<!["\w-])test\s*[,)])/.test(
    text,
  );

const attributedModule = /#\[(?:cfg\(|path\b)[^;{]*?\bmod\s+(\w+)\s*;/g;

/**
 * Maps files to modules. A module is identified by its directory path, so `a/b.rs` and `a/b/mod.rs` are both `a/b`, and
 * `super` is the parent directory.
 */
export class Crates {
  private readonly byDirectory = new Map<string, Crate | undefined>();
  private readonly byName = new Map<string, Crate>();
  private readonly files = new Map<string, Source[]>();
  private readonly moved = new Map<string, string>();
  private readonly testModules = new Set<string>();

  constructor(sources: readonly Source[]) {
    for (const { file, text } of sources) {
      for (const [declaration, name] of text.matchAll(attributedModule)) {
        const module = join(this.getModule(file), name!);
        const path = /\bpath\s*=\s*"(.*?)"/.exec(declaration)?.[1];
        if (path) this.moved.set(join(dirname(file), path), module);
        if (isTestAttribute(declaration)) this.testModules.add(module);
      }
    }
    for (const source of sources) {
      const module = this.getModule(source.file);
      this.files.set(module, [...this.getSources(module), source]);
      const crate = this.getCrate(source.file);
      if (crate.hasManifest || !this.byName.has(crate.name)) this.byName.set(crate.name, crate);
    }
  }

  getModule(file: string): string {
    return this.moved.get(file) ?? file.replace(/(?:[\\/](?:mod|lib|main))?\.rs$/, "");
  }

  getSources(module: string): Source[] {
    return this.files.get(module) ?? [];
  }

  getCrate(file: string): Crate {
    const crate = this.findEnclosingCrate(dirname(file));
    if (crate) return crate;
    const [, root = dirname(file), directory = root] = /^((.*)[\\/]src)[\\/]/.exec(file) ?? [];
    return { root, name: toCrateIdentifier(basename(directory)), hasManifest: false, renamed: new Map() };
  }

  /** The module that `crate::` means in a file. Integration tests and examples lie outside the library's. */
  getCrateRoot(file: string): string {
    const { root } = this.getCrate(file);
    const [up, directory] = relative(root, dirname(file)).split(sep);
    return up === ".." && directory ? join(root, up, directory) : root;
  }

  findCrateByName(name: string, from: string): Crate | undefined {
    return this.byName.get(this.getCrate(from).renamed.get(name) ?? name);
  }

  isInTestModule(file: string): boolean {
    for (let module = this.getModule(file); module !== dirname(module); module = dirname(module)) {
      if (this.testModules.has(module)) return true;
    }
    return false;
  }

  private findEnclosingCrate(directory: string): Crate | undefined {
    if (!this.byDirectory.has(directory)) {
      const parent = dirname(directory);
      this.byDirectory.set(
        directory,
        readCrate(directory) ?? (parent === directory ? undefined : this.findEnclosingCrate(parent)),
      );
    }
    return this.byDirectory.get(directory);
  }
}

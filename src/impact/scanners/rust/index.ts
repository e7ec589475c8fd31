import type { Scanner } from "../../scan.js";
import { readSources, type Source } from "../../sources.js";
import { createMentionTest, parseSources, findSyntaxErrors } from "../syntax-trees.js";
import { SyntaxNode, createRootNode, splitPath } from "./syntax-node.js";
import { Crates } from "./crates.js";
import { declareEnums } from "./enums.js";
import { scopeKinds } from "./items.js";
import { parseMacroInput } from "./macros.js";
import { NameResolver } from "./names.js";
import { createSites } from "./sites.js";
import { removeIrrelevantCode } from "./blank-bodies.js";
import { findUntypedSites } from "./untyped-sites.js";

/** Adds the `use … as` and `type` aliases of `names`, and selects the sources that mention any of them. */
function expandAliases(names: ReadonlySet<string>, sources: readonly Source[]): { any: string; relevant: Source[] } {
  const isRelevant = createMentionTest(names);
  const relevant = sources.filter(({ text }) => isRelevant(text));
  const any = `(?:${[...names].join("|")})`;
  const alias = new RegExp(
    `\\b${any}(?:\\s*::\\s*\\{[^}]*?\\bself)?\\s+as\\s+(\\w+)\\s*[,;}]|\\btype\\s+(\\w+)(?:<[^=;]*>)?\\s*=\\s*[\\w:]*\\b${any}\\b`,
    "g",
  );
  const aliases = relevant.flatMap(({ text }) => [...text.matchAll(alias)].map((found) => found[1] ?? found[2]!));
  const all = new Set([...names, ...aliases.filter((name) => name !== "_")]);
  return all.size > names.size ? expandAliases(all, sources) : { any, relevant };
}

/** Creates a fast filter for text that can reference a variant, given the imports and `impl` blocks in `text`. */
function createVariantFilter(text: string, any: string): { pattern: RegExp; hasBareVariants: boolean } {
  const hasBareVariants = new RegExp(`\\buse\\s[^;()=]*\\b${any}\\s*::`).test(text);
  const hasImpl = new RegExp(`\\bimpl\\b[^{;]*\\b${any}\\b`).test(text);
  const pattern = hasBareVariants ? /\b[A-Z]/ : new RegExp(`\\b${any}\\b${hasImpl ? "|\\bSelf\\s*::" : ""}`);
  return { pattern, hasBareVariants };
}

/** Tests whether `path` is a complete path in an expression or a pattern. */
function isValue(path: SyntaxNode): boolean {
  const { kind } = path.parent!;
  if (path.kind.endsWith("type_identifier")) return kind === "struct_pattern" || kind === "struct_expression";
  return !/^(?:scoped_|use_|token_|enum_variant|attribute|generic_type|macro_|ERROR)/.test(kind);
}

/** The paths that may name a variant, in macros too. */
function findVariantPaths(root: SyntaxNode, variantFilter: ReturnType<typeof createVariantFilter>): SyntaxNode[] {
  const { pattern, hasBareVariants } = variantFilter;
  const isRelevant = (text: string): boolean => pattern.test(text);
  const kinds = ["macro_invocation", "macro_rule", "scoped_identifier", "scoped_type_identifier"];
  return root
    .findAll(hasBareVariants ? [...kinds, "identifier", "type_identifier"] : kinds, pattern)
    .flatMap((code) => {
      if (code.kind.startsWith("macro_"))
        return parseMacroInput(code, isRelevant).flatMap((it) => findVariantPaths(createRootNode(it), variantFilter));
      return isValue(code) ? code : [];
    });
}

/** Tests whether the statement or item around `error`, or an adjacent one, can reference a variant. */
function isNearVariant(error: SyntaxNode, pattern: RegExp): boolean {
  const container = [error, ...error.ancestors()].find(({ parent }) => !parent || scopeKinds.includes(parent.kind))!;
  const near = container === error ? [error.node.prev(), error.node, error.node.next()] : [container.node];
  return near.some((node) => node && pattern.test(node.text()));
}

/** Scans Rust files by their syntax. */
export const scanRust: Scanner = async (request) => {
  const { sources, findings } = readSources(request);
  const unionNames = new Set(request.unions.map(({ name }) => name).filter((name) => /^\w+$/.test(name)));
  const { any, relevant } = expandAliases(unionNames, sources);
  const parsing = relevant.map(async ({ file, text }) => {
    const variantFilter = createVariantFilter(text, any);
    const tree = (
      await parseSources("rust", [
        { file, text: removeIrrelevantCode(text, (body) => variantFilter.pattern.test(body)) },
      ])
    )[0]!;
    // The per-file work runs here, while the other files are still being parsed.
    const root = createRootNode(tree);
    const errors = findSyntaxErrors(tree, (error) => isNearVariant(new SyntaxNode(error, tree), variantFilter.pattern));
    return { file, text, root, errors, paths: findVariantPaths(root, variantFilter) };
  });
  const crates = new Crates(sources);
  const parsed = await Promise.all(parsing);

  const names = new NameResolver(crates, unionNames, new Map(parsed.map(({ file, root }) => [file, root])));
  declareEnums(unionNames, relevant, sources, names);
  const isTestFile = (file: string, text: string) => crates.isInTestModule(file) || /^#!\[cfg\(test\)\]/m.test(text);
  const sites = parsed.flatMap(({ file, text, paths }) => {
    const mentions = paths.flatMap((path) => {
      const resolution = names.resolve(splitPath(path.text), path);
      return resolution.is === "variant" ? { path, union: resolution.union, member: resolution.member } : [];
    });
    const isTest = isTestFile(file, text);
    return createSites(mentions).map((site) => (isTest ? { ...site, isTest } : site));
  });
  const productionSources = sources.filter(({ file, text }) => !isTestFile(file, text));
  const untypedSites = await findUntypedSites(productionSources, request.unions, names.unions);
  const parseFindings = parsed.flatMap(({ errors }) => errors);
  return { unions: names.unions, sites: [...sites, ...untypedSites], findings: [...findings, ...parseFindings] };
};

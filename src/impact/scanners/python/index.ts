import type { Scanner, Site } from "../../scan.js";
import { getNodePosition } from "../../../source/syntax-tree.js";
import { readSources } from "../../sources.js";
import { createMentionTest, parseSources, findSyntaxErrors } from "../syntax-trees.js";
import { Membership } from "./membership.js";
import { type Module, NameResolver } from "./names.js";
import { findConstructs } from "./sites.js";
import { getEnclosingScope } from "./syntax.js";
import { findUnions, getPackageName, type Union } from "./unions.js";

/** Scans Python files by their syntax and annotations. */
export const scanPython: Scanner = async (request) => {
  const { sources, findings } = readSources(request);
  const trees = await parseSources("python", sources);
  const names = new NameResolver(trees);
  const unions = request.unions.flatMap((query) => {
    const sameNameUnions = findUnions(names, query);
    return sameNameUnions.map((union) => ({ union, sites: findUnionSites(names, union, sameNameUnions) }));
  });
  return {
    unions: unions
      .filter(({ union, sites }) => union.definition ?? sites.length > 0)
      .map(({ union }) => union.declared),
    sites: unions.flatMap(({ sites }) => sites),
    findings: [...findings, ...trees.flatMap((tree) => findSyntaxErrors(tree))],
  };
};

function findUnionSites(names: NameResolver, union: Union, sameNameUnions: readonly Union[]): Site[] {
  return findCandidateModules(names, union).flatMap((module) =>
    findConstructs({ names, module, membership: new Membership(names, module, union, sameNameUnions) })
      .map(({ first, last = first, ...construct }) => ({
        ...construct,
        ...getNodePosition(first),
        ...getEnclosingScope(first),
        endLine: getNodePosition(last).endLine,
        union: union.declared,
        file: module.file,
      }))
      .toSorted((a, b) => a.line - b.line || a.column - b.column),
  );
}

/**
 * Returns the modules whose text mentions a member, or an alias or constant for one. This avoids walking every tree.
 */
function findCandidateModules(names: NameResolver, { query, members, definition }: Union): Module[] {
  const codeNames = members.flatMap(({ name, values, payloadId }) => [name, ...values, payloadId?.split("#").at(-1)]);
  const imported = definition?.kind === "external" ? getPackageName(definition) || "import" : undefined;
  const generated = names.modules
    .flatMap(({ text }) => text.match(/\b[A-Z]\w*_\p{ID_Continue}+/gu) ?? [])
    .filter((word) => word.startsWith(`${query.name}_`));
  const words = new Set(
    [query.name, imported, ...codeNames, ...generated].flatMap((word) => word?.replaceAll(/^\W+|\W+$/g, "") || []),
  );
  for (;;) {
    const known = words.size;
    const mentions = createMentionTest(words);
    const modules = names.modules.filter(({ text }) => mentions(text));
    for (const [name, binding] of modules.flatMap((module) => [...names.getScope(module).names])) {
      const source =
        binding.kind === "import" ? binding.name : binding.kind === "value" ? binding.value?.text() : undefined;
      if (source && mentions(source)) words.add(name);
    }
    if (words.size === known) return modules;
  }
}

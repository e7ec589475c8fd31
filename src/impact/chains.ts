import { isAbsolute } from "node:path";
import type { Finding } from "../diagnostics/finding.js";
import { getFieldNames } from "../ir/fields.js";
import { removeCaseStyle } from "../projections/pairing.js";
import { isWithin } from "../output/paths.js";
import type { CommentedSite } from "./comments.js";
import type { Consumers } from "./consumers.js";
import type { VariantImpact } from "./impact.js";
import { rankSites } from "./rank.js";
import type { DeclaredUnion, UnionQuery } from "./scan.js";
import { createExplicitSiblings, type SimilarityFeatures, findSiblings } from "./similarity.js";
import { getMemberNames, type LanguageScan, scanConsumers } from "./scan-consumers.js";
import { groupByProjectionChain, type DefinedVariant, getVariantKey, listVariants } from "./variants.js";

/** The files to scan and the options for ranking their sites. */
export interface TraceContext {
  consumers: Consumers;
  /** The absolute path of the directory that `gen` writes to. */
  outputDirectory: string;
  /** The text that `gen` would write, by absolute path, for each file that is missing or stale. */
  pending: ReadonlyMap<string, string>;
  like?: readonly DefinedVariant[];
  /** Every variant that differs from the earlier version. Defaults to the traced variants. */
  changed?: readonly DefinedVariant[];
}

const getUnionMembers = ({ program, union }: DefinedVariant) => listVariants(program).filter((v) => v.union === union);

/** Finds and ranks the consumer sites of `variants`, and of the events or messages in their projection chains. */
export async function traceChains(
  variants: readonly DefinedVariant[],
  { consumers, outputDirectory, pending, like = [], changed = variants }: TraceContext,
): Promise<{ groups: VariantImpact[][]; findings: Finding[] }> {
  const chains = groupByProjectionChain(variants, changed);
  const queries = new Map<string, UnionQuery>();
  for (const variant of chains.flat()) {
    const members = new Set([
      ...(queries.get(variant.union)?.members ?? []),
      ...getUnionMembers(variant).map((v) => v.name),
    ]);
    queries.set(variant.union, { name: variant.union, tag: variant.tag, members: [...members] });
  }
  const { languageScans, findings } = await scanConsumers(consumers, [...queries.values()], pending);
  const sites = new Map(
    [...queries].map(([name, query]) => [
      name,
      languageScans.flatMap((each) => selectUnionSites(query, each, outputDirectory)),
    ]),
  );
  const chosen = groupByProjectionChain(like).flat();
  const added = new Set(changed.filter(({ change }) => change === "added").map(getVariantKey));

  const groups = chains.map((chain) =>
    chain.map((variant) => {
      // No code names a sibling that is also new, and it would displace an older sibling that code does name.
      const others = getUnionMembers(variant).filter((v) => v.name !== variant.name && !added.has(getVariantKey(v)));
      const named = chosen.filter(({ union }) => union === variant.union).map(({ name }) => name);
      const siblings =
        named.length > 0
          ? createExplicitSiblings(named)
          : findSiblings(getSimilarityFeatures(variant), others.map(getSimilarityFeatures));
      const target = { variant, names: chain.map(({ name }) => name), siblings, otherMemberCount: others.length };
      const close = siblings.filter(({ isClose }) => isClose).map(({ name }) => name);
      return { variant, like: close, ...rankSites(target, sites.get(variant.union)!) };
    }),
  );
  return { groups, findings };
}

function getSimilarityFeatures({ name, message, type, tag }: DefinedVariant): SimilarityFeatures {
  const payloadType = message ? message.input : type;
  const fields = payloadType ? getFieldNames(payloadType) : [];
  return { name, tags: message?.tags ?? [], payload: fields.filter((field) => message || field !== tag) };
}

/**
 * Selects the sites on the generated union, and on any union of the same name that has mostly the same members, such as
 * an engine's own enum or a hand-written copy. A union that shares only the name is unrelated.
 */
function selectUnionSites(
  query: UnionQuery,
  { unions, sites }: LanguageScan,
  outputDirectory: string,
): CommentedSite[] {
  const candidateSites = sites.filter(({ union }) => union.name === query.name);
  const definedNames = new Set(query.members?.map(removeCaseStyle));
  const isGenerated = ({ origin }: DeclaredUnion) => isAbsolute(origin) && isWithin(outputDirectory, origin);
  const hasSameMembers = (union: DeclaredUnion) => {
    const wireNames = new Map(union.members.map(({ name, wireName }) => [name, wireName]));
    const names = getMemberNames(union, candidateSites).map((name) => removeCaseStyle(wireNames.get(name) ?? name));
    const sharedCount = names.filter((name) => definedNames.has(name)).length;
    return 2 * sharedCount > Math.min(names.length, definedNames.size);
  };
  const relatedUnions = new Set(unions.filter((union) => isGenerated(union) || hasSameMembers(union)));
  const relatedSites = candidateSites.filter(({ union }) => relatedUnions.has(union));
  // An untyped site matches every copy of the union.
  const sitesByLocation = Map.groupBy(relatedSites, ({ file, line, column, form, named }) =>
    JSON.stringify([file, line, column, form, named]),
  );
  return [...sitesByLocation.values()].map((duplicates) => duplicates[0]!);
}

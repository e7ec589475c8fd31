import { Failure } from "../diagnostics/failure.js";
import { findConsumersInPaths, countScannedFiles } from "./consumers.js";
import type { Impact, VariantImpact } from "./impact.js";
import { rankSites, findCodeNames } from "./rank.js";
import type { DeclaredUnion } from "./scan.js";
import { createExplicitSiblings, findSiblings } from "./similarity.js";
import { getMemberNames, scanConsumers } from "./scan-consumers.js";
import { createUnknownVariantError } from "./variants.js";

/** The options of an analysis that uses no definition. */
export interface CodeImpactOptions {
  variants: readonly string[];
  /** A type's name. Where several share it, `<part of a path>#<name>` picks one. */
  union: string;
  scan: readonly string[];
  like?: readonly string[] | undefined;
}

/** Analyzes the impact of `variants` on code that has no definition. The variants need not exist yet. */
export async function analyzeCodeImpact({
  variants,
  union: query,
  scan,
  like = [],
}: CodeImpactOptions): Promise<Impact> {
  if (variants.length === 0) throw new Failure("Name a variant. With no definition, there is nothing to compare.");
  const [, pathFilter = "", name = query] = /^(.*)#(.+)$/.exec(query) ?? [];
  const consumers = findConsumersInPaths(scan);
  const { languageScans, findings } = await scanConsumers(consumers, [{ name }]);
  const sites = languageScans.flatMap((each) => each.sites);
  const declaredUnions = languageScans
    .flatMap((each) => each.unions)
    .filter(({ origin }) => origin.replaceAll("\\", "/").includes(pathFilter.replace(/^\.\//, "")));
  if (declaredUnions.length === 0) throw new Failure(`Found no union named ${query} in ${scan.join(", ")}.`);

  const findCodeName = (member: string, union: DeclaredUnion) =>
    findCodeNames(member, union, getMemberNames(union, sites))[0];
  const unknown = like.find((member) => !declaredUnions.some((union) => findCodeName(member, union)));
  if (unknown !== undefined)
    throw createUnknownVariantError(
      unknown,
      declaredUnions.flatMap((union) => union.members),
    );
  // A union of the same name on which no scanned code dispatches, such as a copy in another language, is omitted.
  const used = declaredUnions.filter((union) => sites.some((site) => site.union === union));
  const unions = used.length > 0 ? used : declaredUnions.slice(0, 1);

  const analyzeVariant = (variant: string, union: DeclaredUnion): VariantImpact => {
    const payloads = new Map(union.members.map((member) => [member.name, member.payload]));
    const getFeatures = (member: string) => ({ name: member, tags: [], payload: payloads.get(member) ?? [] });
    const codeName = findCodeName(variant, union) ?? variant;
    const others = getMemberNames(union, sites).filter((member) => member !== codeName);
    const chosen = like.flatMap((member) => findCodeName(member, union) ?? []);
    const siblings =
      like.length > 0 ? createExplicitSiblings(chosen) : findSiblings(getFeatures(codeName), others.map(getFeatures));
    const target = {
      variant: { union: name, name: variant },
      names: [variant],
      siblings,
      otherMemberCount: others.length,
    };
    return {
      variant: target.variant,
      ...(unions.length > 1 && { origin: union.origin }),
      like: siblings.filter(({ isClose }) => isClose).map((sibling) => sibling.name),
      ...rankSites(
        target,
        sites.filter((site) => site.union === union),
      ),
    };
  };
  const groups = variants.flatMap((variant) => unions.map((union) => [analyzeVariant(variant, union)]));
  return { groups, scanned: countScannedFiles(consumers), generated: [], stubs: [], findings };
}

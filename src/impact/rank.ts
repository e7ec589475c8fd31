import { findByName, removeCaseStyle } from "../projections/pairing.js";
import type { CommentedSite } from "./comments.js";
import type { RankedSite, Variant } from "./impact.js";
import type { DeclaredUnion } from "./scan.js";
import type { Sibling } from "./similarity.js";

/** A variant with the data by which its sites are ranked. */
export interface RankingTarget {
  variant: Variant;
  /** The names that an ignore comment can use: the variant's own, and those of its projection chain. */
  names: readonly string[];
  siblings: readonly Sibling[];
  /** The number of other members in its union. */
  otherMemberCount: number;
}

/** Returns the names in code of the member of `union` whose wire name or code name is `name`. */
export function findCodeNames(name: string, union: DeclaredUnion, seen: readonly string[]): string[] {
  const codeNames = [
    ...union.members.flatMap((member) => [member.name, member.wireName].map((name) => ({ name, code: member.name }))),
    ...seen.map((code) => ({ name: code, code })),
  ];
  return findByName(name, codeNames).map(({ code }) => code);
}

type ScoredSite = { site: RankedSite; isTest: boolean; order: number[] };

/** Classifies `sites` for one variant and sorts them by priority. Sites in tests are returned separately. */
export function rankSites(
  target: RankingTarget,
  sites: readonly CommentedSite[],
): Record<"sites" | "testSites", RankedSite[]> {
  const scoredSites = [...new Set(sites.map(({ union }) => union))].flatMap((union) => {
    const unionSites = sites.filter((site) => site.union === union);
    const seen = [...new Set(unionSites.flatMap(({ named }) => named))];
    const codeNames = findCodeNames(target.variant.name, union, seen);
    const siblings = target.siblings.flatMap((sibling) =>
      findCodeNames(sibling.name, union, seen).map((name) => ({ ...sibling, name })),
    );
    return unionSites.flatMap((site) => scoreSite(site, { ...target, siblings }, codeNames));
  });
  scoredSites.sort(compareByPriority);
  return {
    sites: scoredSites.filter(({ isTest }) => !isTest).map(({ site }) => site),
    testSites: scoredSites.filter(({ isTest }) => isTest).map(({ site }) => site),
  };
}

/** Compares the `order` keys lexicographically, and then the locations. */
function compareByPriority(a: ScoredSite, b: ScoredSite): number {
  for (const [index, key] of a.order.entries()) {
    const difference = key - b.order[index]!;
    if (difference !== 0) return difference;
  }
  return compareByLocation(a.site, b.site);
}

const compareByLocation = (a: RankedSite, b: RankedSite) =>
  a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1;

function scoreSite(site: CommentedSite, target: RankingTarget, codeNames: readonly string[]): ScoredSite[] {
  const sibling = target.siblings.find(({ name }) => site.named.includes(name));
  const classification = classifySite(site, target, codeNames, sibling);
  if (!classification) return [];
  const { file, line, column, within, form, named } = site;
  // A swallowed variant ranks above a build error, which the compiler reports anyway.
  const tier = classification.why
    ? Number(classification.status !== "swallowed")
    : 2 + ["swallowed", "ignored", "handled", "emits"].indexOf(classification.status);
  const order = [tier, Number(site.role === "test"), -(sibling?.score ?? 0), -named.length];
  return [
    { site: { file, line, column, within, form, named, ...classification }, isTest: site.isTest === true, order },
  ];
}

type Classification = Pick<RankedSite, "status" | "why" | "reason">;

function classifySite(
  site: CommentedSite,
  target: RankingTarget,
  codeNames: readonly string[],
  sibling?: Sibling,
): Classification | undefined {
  const namesVariant = site.named.some((name) => codeNames.includes(name));
  if (target.variant.change === "removed")
    return namesVariant ? { status: "breaks-build", why: "still names it" } : undefined;
  if (site.role === "emit") return namesVariant ? { status: "emits" } : undefined;
  if (namesVariant) return { status: "handled" };
  if (site.role === "exhaustive") return { status: "breaks-build", why: "must name every variant" };

  const known = new Set([...target.names, ...codeNames].map(removeCaseStyle));
  const ignore = site.ignores.find(({ names }) => names.some((name) => known.has(removeCaseStyle(name))));
  if (ignore) return { status: "ignored", reason: ignore.reason };
  if (sibling?.isClose) return { status: "swallowed", why: `names ${sibling.name}, which ${sibling.reason}` };
  // Without a close sibling, a new member is expected at the sites that handle much of the union.
  const isMainDispatch = site.role === "dispatch" && site.named.length >= Math.max(2, target.otherMemberCount / 3);
  const hasNoCloseSibling = !target.siblings.some(({ isClose }) => isClose);
  return isMainDispatch && hasNoCloseSibling
    ? { status: "swallowed", why: "handles much of the union" }
    : { status: "swallowed" };
}

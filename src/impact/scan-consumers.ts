import type { Finding } from "../diagnostics/finding.js";
import { type CommentedSite, attachIgnoreComments } from "./comments.js";
import { type Consumers, scanAll } from "./consumers.js";
import type { DeclaredUnion, UnionQuery } from "./scan.js";

/** The unions and sites that were found in the consumers of one language. */
export interface LanguageScan {
  unions: DeclaredUnion[];
  sites: CommentedSite[];
}

/** Scans `consumers` for the unions in `queries`, marks the sites in tests and attaches ignore comments. */
export async function scanConsumers(
  consumers: Consumers,
  queries: readonly UnionQuery[],
  pending: ReadonlyMap<string, string> = new Map(),
): Promise<{ languageScans: LanguageScan[]; findings: Finding[] }> {
  const scans = await scanAll([...consumers.keys()], queries, pending);
  const findings = scans.flatMap((scan) => scan.findings);
  const languageScans = scans.map(({ unions, sites }) => {
    const marked = sites.map((site) => ({ ...site, isTest: site.isTest || !!consumers.get(site.file)?.isTest }));
    return {
      unions: [...new Set([...unions, ...sites.map(({ union }) => union)])],
      sites: attachIgnoreComments(marked, findings),
    };
  });
  return { languageScans, findings };
}

/**
 * Returns the code names of the members of `union`. If its declaration was not found, returns those that its sites
 * reference.
 */
export const getMemberNames = (union: DeclaredUnion, sites: readonly CommentedSite[]): string[] =>
  union.members.length > 0
    ? union.members.map(({ name }) => name)
    : [...new Set(sites.flatMap((site) => (site.union === union ? site.named : [])))];

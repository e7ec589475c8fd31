import type { ts } from "ts-morph";
import { createFindingAt, getFileStart } from "../../../diagnostics/finding.js";
import { translateComponents } from "../components/index.js";
import type { DeclaredUnion, Scan, Scanner } from "../../scan.js";
import { isChecked } from "./site-roles.js";
import { findConditions } from "./conditions.js";
import { findEmittedObjects, findEmittingCalls } from "./emits.js";
import { findHandlerMaps } from "./handler-maps.js";
import { findLookups } from "./lookups.js";
import { findPatterns } from "./patterns.js";
import { getOriginalPath } from "./positions.js";
import { loadPrograms } from "./program.js";
import { findSubscriptions } from "./subscriptions.js";
import { findSwitches } from "./switches.js";
import { type MemberLookupContext, type MemberLookupFinder, createMemberLookup } from "./member-lookup.js";
import type { UnionInterner } from "./unions-declared.js";
import { UnionIndex } from "./unions.js";
import { findUntypedHandlerMaps } from "./untyped-handler-maps.js";
import { WidenedTags } from "./widened-tags.js";

const finders: MemberLookupFinder[] = [
  findSwitches,
  findConditions,
  findPatterns,
  findHandlerMaps,
  findLookups,
  findSubscriptions,
  findEmittingCalls,
  findEmittedObjects,
];

/** Scans TypeScript, JavaScript, Vue and Svelte files with the type checker. */
export const scanTypescript: Scanner = async (request) => {
  const { modules, findings } = await translateComponents(request);
  const scan: Omit<Scan, "unions"> = { sites: [], findings };
  const unionsByKey = new Map<string, DeclaredUnion>();
  const intern: UnionInterner = (union, position) => {
    const key = JSON.stringify([union.name, union.origin, position]);
    return unionsByKey.getOrInsert(key, union);
  };
  for (const { program, sources } of loadPrograms(request, modules, findings)) {
    const checker = program.getTypeChecker();
    const sourceFiles = sources.filter((source) => !source.isDeclarationFile);
    const findUnionsByMember = createMemberLookup(program, request.unions, intern);
    const programContext = {
      checker,
      options: program.getCompilerOptions(),
      unions: new UnionIndex(program, sources, request.unions, intern),
      findUnionsByMember,
      widenedTags: new WidenedTags(checker, sourceFiles, findUnionsByMember),
      resolvedTables: new Set<ts.Node>(),
    };
    const contexts = sourceFiles.map((file): MemberLookupContext => ({ ...programContext, file, claimed: new Set() }));
    const completedContexts = contexts.filter((context) => scanFile(context, finders, scan));
    for (const context of completedContexts) scanFile(context, [findUntypedHandlerMaps], scan);
  }
  return { unions: [...unionsByKey.values()], ...scan };
};

/** Runs `fileFinders` on every node of `context.file` and adds the sites to `scan`. Returns false if it could not finish. */
function scanFile(
  context: MemberLookupContext,
  fileFinders: readonly MemberLookupFinder[],
  scan: Omit<Scan, "unions">,
): boolean {
  const isTypeChecked = isChecked(context);
  const visit = (node: ts.Node): void => {
    for (const findSites of fileFinders) {
      for (const site of findSites(node, context) ?? []) {
        if (site.isSynthetic) continue;
        // No construct stops the build in a file that the compiler does not check.
        scan.sites.push(site.role === "exhaustive" && !isTypeChecked ? { ...site, role: "dispatch" } : site);
      }
    }
    node.forEachChild(visit);
  };
  try {
    visit(context.file);
    return true;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const message = "The file is nested too deeply to scan, so sites may be missed.";
    scan.findings.push(createFindingAt("unreadable-consumer", getFileStart(getOriginalPath(context.file)), message));
    return false;
  }
}

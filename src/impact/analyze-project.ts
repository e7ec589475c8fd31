import { dirname } from "node:path";
import { diffPrograms } from "../compatibility/diff.js";
import { hasRevision } from "../compatibility/git.js";
import { createEmptyVersion, findVersion, type Version } from "../compatibility/version.js";
import { Failure } from "../diagnostics/failure.js";
import { readText } from "../source/text.js";
import { traceChains } from "./chains.js";
import { countScannedFiles } from "./consumers.js";
import type { Impact, Variant } from "./impact.js";
import { type Project, createTraceContext } from "./project.js";
import {
  findChangedVariants,
  type DefinedVariant,
  getVariantKey,
  createUnknownVariantError,
  findVariantsByName,
  listVariants,
} from "./variants.js";

/** The options of an analysis of a definition. */
export interface ImpactOptions {
  /** The variant names. Defaults to every variant that differs from the earlier version. */
  variants?: readonly string[] | undefined;
  against?: string | undefined;
  like?: readonly string[] | undefined;
  /** Restricts the lookup of variant names to this union. */
  union?: string | undefined;
  /** Replaces the definition's `consumers`. */
  scan?: readonly string[] | undefined;
}

/** Analyzes the impact of the selected variants of `project` on its consumers and generated files. */
export async function analyzeProjectImpact(project: Project, options: ImpactOptions): Promise<Impact> {
  const { program, plan } = project;
  const { variants: names = [], union } = options;
  const earlier = await findEarlierVersion(project.document.file, options);
  const changed = earlier ? findChangedVariants(earlier.program, program) : [];
  const all = [...new Map([...listVariants(program), ...changed].map((v) => [getVariantKey(v), v])).values()];
  const candidates = all.filter((variant) => union === undefined || variant.union === union);
  if (union !== undefined && candidates.length === 0) {
    throw new Failure(`The definition has no union named ${union}. Add --scan to look for it in code.`);
  }
  const findNamedVariants = (name: string): DefinedVariant[] => {
    const found = findVariantsByName(name, candidates);
    if (found.length === 0) throw createUnknownVariantError(name, candidates);
    return found;
  };
  const variants = names.length > 0 ? names.flatMap(findNamedVariants) : candidates.filter(({ change }) => change);

  const context = {
    ...createTraceContext(project, options.scan),
    like: options.like?.flatMap(findNamedVariants) ?? [],
    changed,
  };
  const { groups, findings } = await traceChains(variants, context);
  return {
    groups,
    ...(earlier && { against: earlier.label, changes: diffPrograms(earlier.program, program) }),
    scanned: countScannedFiles(context.consumers),
    generated: findAffectedGeneratedFiles(
      project,
      groups.flat().map(({ variant }) => variant),
    ),
    stubs: plan.output?.manual.findings.filter(({ code }) => code !== "stub-orphaned") ?? [],
    findings: [...plan.findings.filter(({ code }) => code !== "todo"), ...findings],
  };
}

/** Finds the version to compare with. Returns undefined if there is none and the variants are given by name. */
async function findEarlierVersion(
  file: string,
  { against, variants = [] }: ImpactOptions,
): Promise<Version | undefined> {
  if (against === undefined && !hasRevision(dirname(file), "HEAD")) {
    if (variants.length > 0) return undefined;
    throw new Failure("There is no commit to compare with. Name a variant, or an earlier version with --against.");
  }
  const name = against ?? "HEAD";
  try {
    // Before the definition's first commit every variant is new, which is reported only if a comparison was requested.
    const isComparisonRequested = against !== undefined || variants.length === 0;
    return (await findVersion(name, () => file)) ?? (isComparisonRequested ? createEmptyVersion(name) : undefined);
  } catch (error) {
    if (error instanceof Failure && against === undefined && variants.length > 0) return undefined;
    throw error;
  }
}

function findAffectedGeneratedFiles({ plan }: Project, variants: readonly Variant[]): Impact["generated"] {
  const drift = new Map(plan.output?.drift.map((each) => [each.file, each]));
  return [...new Set([...(plan.output?.files ?? []), ...drift.keys()])].flatMap((file) => {
    const { kind, expected = "", actual = "" } = drift.get(file) ?? { kind: "none" as const, actual: readText(file) };
    const quotes = file.endsWith(".md") ? ["`"] : ['"', "'"];
    const containsQuotedName = (name: string) =>
      quotes.some((quote) => (expected + actual).includes(quote + name + quote));
    const mentions = variants.filter(({ name }) => containsQuotedName(name));
    return kind === "none" && mentions.length === 0 ? [] : { file, change: kind, mentions };
  });
}

import { isAbsolute } from "node:path";
import type { Change } from "../../compatibility/change.js";
import type { Finding } from "../../diagnostics/finding.js";
import { formatDisplayPath } from "../../diagnostics/reporters/index.js";
import type { ProtocolPromise } from "../../ir/promises.js";
import type { SampleSize } from "../../samples/create-sample.js";
import type { Impact, RankedSite, Variant, VariantImpact } from "../impact.js";
import { type Answers, createAnswers, findCarrierMessages, getMessageFlow } from "./answers.js";
import { findCoveringPromises } from "./promises.js";
import { type Remark, findRemarks } from "./remarks.js";
import { createFlowSamples, createMemberSamples, type Sample } from "./samples.js";

/** The data on one group of variants, from which every format is rendered. */
export interface VariantReport {
  entries: VariantImpact[];
  /** The entries' variants, each once. */
  variants: Variant[];
  answers: Answers | undefined;
  carriedBy: string[];
  promises: ProtocolPromise[];
  remarks: Remark[];
  /** The changes since the earlier version that affect these variants. */
  changes: Change[];
  /** Creates the samples lazily, since a long report shows few of them. */
  samples: (size: SampleSize) => Sample[];
  generated: { file: string; changes: boolean; isTest: boolean }[];
  stubs: Finding[];
}

const getVariantKey = ({ union, name }: Variant) => JSON.stringify([union, name]);

/** Creates one report for each group of variants in `impact`. */
export function createVariantReports(impact: Impact): VariantReport[] {
  const files = impact.generated.map(({ file, change, mentions }) => ({
    shown: { file: formatDisplayPath(file), changes: change !== "none", isTest: /[\\/]tests[\\/][^\\/]+$/.test(file) },
    holds: new Set(mentions.map(getVariantKey)),
  }));
  // Unions that share a name each have a group for the variant, and are reported under one title.
  const groups = new Map<string, VariantImpact[]>();
  for (const group of impact.groups) {
    const key = group.map(({ variant }) => getVariantKey(variant)).join();
    groups.set(key, [...(groups.get(key) ?? []), ...group]);
  }
  return [...groups.values()].map((entries) => {
    const byKey = new Map(entries.map(({ variant }) => [getVariantKey(variant), variant]));
    const variants = [...byKey.values()];
    const flow = getMessageFlow(variants);
    const answers = flow && createAnswers(flow);
    const manual = answers?.events.flatMap((event) => Object.values(event.manual)) ?? [];
    return {
      entries,
      variants,
      answers,
      carriedBy: [...new Set(variants.flatMap(findCarrierMessages).map(({ name }) => name))],
      promises: findCoveringPromises(variants),
      remarks: findRemarks(entries, flow, impact.scanned),
      changes: impact.changes?.filter((change) => variants.some((variant) => affectsVariant(change, variant))) ?? [],
      samples: (size) =>
        flow ? createFlowSamples(flow, size) : variants.flatMap((each) => createMemberSamples(each, size)),
      generated: files.filter(({ holds }) => [...byKey.keys()].some((key) => holds.has(key))).map(({ shown }) => shown),
      stubs: impact.stubs.filter(({ message }) => message.split(/\P{ID_Continue}+/u).some((w) => manual.includes(w))),
    };
  });
}

/** A change to a member of a named union has a path that starts with it, such as `ThreadItem.agentMessage.text`. */
const affectsVariant = ({ path, messages }: Change, { union, name, message }: Variant): boolean =>
  message ? messages.includes(name) : `${path}.`.startsWith(`${union}.${name}.`);

/** Tests whether a site breaks the build, or is top-ranked and swallows the variant. */
export const needsAttention = ({ status, why }: RankedSite): boolean =>
  status === "breaks-build" || (status === "swallowed" && why !== undefined);

/** Returns the sites of a report that need attention. */
export const getUrgentSites = ({ entries }: VariantReport): RankedSite[] =>
  entries.flatMap(({ sites }) => sites.filter(needsAttention));

/** Formats a position as `file:line`. */
export const formatLocation = ({ file, line }: { file: string; line: number }): string =>
  `${formatDisplayPath(file)}:${line}`;

/** Formats `origin`, which is an absolute path or a module name. */
export const formatOrigin = (origin: string): string => (isAbsolute(origin) ? formatDisplayPath(origin) : origin);

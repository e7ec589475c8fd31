import type { Change } from "../compatibility/change.js";
import type { Finding } from "../diagnostics/finding.js";
import type { Message, Program } from "../ir/program.js";
import type { Site } from "./scan.js";

/** A message, or a member of a named union such as `ThreadItem`. */
export interface Variant {
  /** The type name of its union. */
  union: string;
  name: string;
  /** How it differs from the earlier version, when there is one to compare with. */
  change?: "added" | "removed" | "changed" | undefined;
  /** The definition that has it: the earlier one for a variant that was removed. Absent when there is none. */
  program?: Program | undefined;
  message?: Message | undefined;
}

/** How a site treats one variant. */
export type Status = "swallowed" | "breaks-build" | "handled" | "ignored" | "emits";

/** A site with its status for one variant. */
export interface RankedSite extends Pick<Site, "file" | "line" | "column" | "within" | "form" | "named"> {
  status: Status;
  /** Why it needs attention, such as "names Warning, which has the same tags". Absent when it needs none. */
  why?: string;
  /** The reason given by its `protocol-ignore` comment. */
  reason?: string;
}

/** The ranked sites of one variant. */
export interface VariantImpact {
  variant: Variant;
  /** Where the union is declared. Set only when several unions share its name. */
  origin?: string;
  /** The names of the closest siblings, by which the sites were ranked. */
  like: string[];
  /** Ordered by how much they need attention. */
  sites: RankedSite[];
  testSites: RankedSite[];
}

/** The result of an impact analysis, from which every report format is rendered. */
export interface Impact {
  /** An event and the messages it is projected to are in one group. Any other variant is alone in its own. */
  groups: VariantImpact[][];
  /** The earlier version, as the user would name it, when there is one. */
  against?: string;
  /** How the protocol differs from that version. */
  changes?: Change[];
  /** The number of scanned consumer files. If it is 0, the report has no information on sites. */
  scanned: number;
  /** The generated files that `gen` would change or that mention one of the variants. Paths are absolute. */
  generated: { file: string; change: "missing" | "changed" | "orphaned" | "none"; mentions: Variant[] }[];
  /** The findings for manual functions that are not implemented yet. */
  stubs: Finding[];
  /** The findings of the definition and of the scan. */
  findings: Finding[];
}

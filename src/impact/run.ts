import type { Report } from "../diagnostics/report.js";
import { createImpactReport } from "./reporters/index.js";

/** The options of the `impact` command. */
export interface ImpactOptions {
  /** By default, each variant that changed since `against`. */
  variants?: string[];
  /** An earlier definition, schema or git revision. By default, HEAD. */
  against?: string;
  /** The variants' union. With `scan`, no definition is needed. */
  union?: string;
  /** Siblings to rank the sites by. */
  like?: string[];
  /** Directories to scan instead of the definition's consumers. */
  scan?: string[];
  /** Lists the sites that are otherwise folded into a count. */
  all?: boolean;
  cache?: boolean;
}

/** Runs the `impact` command. Calls `definition` for the definition's path only if the options require one. */
export async function reportImpact(options: ImpactOptions, definition: () => string): Promise<Report> {
  const { variants = [], against, union, like, scan, all = false, cache = true } = options;
  if (union !== undefined && scan !== undefined) {
    const { analyzeCodeImpact: impactOnCode } = await import("./analyze-code.js");
    return createImpactReport(await impactOnCode({ variants, union, scan, like }), { all });
  }
  const { openProject } = await import("./project.js");
  const project = await openProject({ file: definition(), cache });
  if ("findings" in project) return { ...project, summary: "The definition has errors.", data: { variants: [] } };
  const { analyzeProjectImpact: impactOnProject } = await import("./analyze-project.js");
  return createImpactReport(await impactOnProject(project, { variants, against, union, like, scan }), { all });
}

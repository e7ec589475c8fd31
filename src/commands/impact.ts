import type { Report } from "../diagnostics/report.js";
import { type ImpactOptions, reportImpact } from "../impact/run.js";
import type { GetDefinitionFile } from "./definition-option.js";

/** Reports the generated files and the consumer code that each variant affects. */
export const runImpact = (options: ImpactOptions, getDefinitionFile: GetDefinitionFile): Promise<Report> =>
  reportImpact(options, getDefinitionFile);

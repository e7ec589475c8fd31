import type { Report } from "../diagnostics/report.js";
import { verify, type VerifyOptions } from "../traffic/verify.js";

/** Checks recorded traffic and stored events against the promises of the definition. */
export const runVerify = (options: VerifyOptions): Promise<Report> => verify(options);

import type { Report } from "../diagnostics/report.js";
import { importFiles, type ImportFilesOptions } from "../importers/import-files.js";

/** Converts `options.schemas` to a definition, and writes or updates `options.output`. */
export const runImport = (options: ImportFilesOptions): Promise<Report> => importFiles(options);

import { updateEditorSchema } from "../compiler/editor-schema.js";
import type { Report } from "../diagnostics/report.js";
import { generate } from "../output/generate.js";
import type { RunOptions } from "../output/run-options.js";

/** Updates the generated files and the editor schema that the definition links, and appends missing stubs. */
export function runGen(options: RunOptions): Promise<Report> {
  updateEditorSchema(options.file);
  return generate(options);
}

/** Does the same now and after each save, and yields the report or the error of each run. */
export async function* runGenWatch(options: RunOptions): AsyncGenerator<Report | Error> {
  updateEditorSchema(options.file);
  const { watchDefinition } = await import("../output/watch.js");
  for await (const result of watchDefinition(options)) {
    yield result instanceof Error ? result : { ...result, summary: `${result.summary} Watching for changes.` };
  }
}

import type { GenerateSettings } from "../../ir/program.js";
import type { GeneratedFile } from "../generator.js";
import { createUnformattedDirectory } from "../unformatted.js";
import runtimeSources from "./runtime-sources.generated.cjs";

/** The files that only the other kind of validators needs. */
const unusedFiles = {
  lazy: ["standalone.ts"],
  standalone: ["compile.ts", "corrections.ts", "keywords.ts"],
};

/** Copies src/runtime. It is not formatted, because that would take longer than the rest of `gen`. */
export function createRuntimeFiles({ validators }: GenerateSettings): GeneratedFile[] {
  const sources = Object.entries(runtimeSources).filter(([name]) => !unusedFiles[validators].includes(name));
  return createUnformattedDirectory("runtime", Object.fromEntries(sources.map(([name, text]) => [name, () => text])));
}

import { existsSync } from "node:fs";
import { extname } from "node:path";
import type { Finding } from "../../../diagnostics/finding.js";
import type { ScanRequest } from "../../scan.js";
import { readSources } from "../../sources.js";
import { type ComponentModule, ModuleWriter } from "./module-writer.js";

const translatorLoaders = new Map([
  [".vue", async () => (await import("./vue.js")).translateVue],
  [".svelte", async () => (await import("./svelte.js")).translateSvelte],
]);

/** Tests whether `file` is a Vue or Svelte component. */
export const isComponentFile = (file: string): boolean => translatorLoaders.has(extname(file));

/** Translates the components among `request.files`. The modules are keyed by the path that the compiler reads them from. */
export async function translateComponents(
  request: ScanRequest,
): Promise<{ modules: Map<string, ComponentModule>; findings: Finding[] }> {
  const { sources, findings } = readSources({ ...request, files: request.files.filter(isComponentFile) });
  const modules = new Map<string, ComponentModule>();
  for (const { file, text } of sources) {
    const translate = await translatorLoaders.get(extname(file))!();
    const writer = new ModuleWriter(file, text);
    try {
      translate(writer);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      writer.reportUnscanned("it is nested too deeply.", 0);
    }
    const module = writer.build();
    modules.set(getModulePath(module), module);
    findings.push(...module.findings);
  }
  return { modules, findings };
}

/** The compiler resolves an import of `./App.vue` to `App.vue.ts`. A Svelte project may have a real file of that name. */
function getModulePath({ file, language }: ComponentModule): string {
  const hasRealModule = ["ts", "js"].some((extension) => existsSync(`${file}.${extension}`));
  return hasRealModule ? `${file}.component.${language}` : `${file}.${language}`;
}

import { dirname, resolve } from "node:path";
import { ts } from "ts-morph";
import { type Finding, createFindingAt, getFileStart } from "../../../diagnostics/finding.js";
import type { FileSystem } from "./program.js";

const defaultOptions: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
};

/** Lets the `include` patterns of a configuration match components. */
const componentExtensions = ["vue", "svelte"].map((extension) => ({
  extension,
  isMixedContent: true,
  scriptKind: ts.ScriptKind.Deferred,
}));

/**
 * Returns a function that finds the tsconfig of a file: the nearest one, or the one among its references that includes
 * the file.
 */
export function createConfigFinder(
  fileSystem: FileSystem,
  findings: Finding[],
): (file: string) => ts.ParsedCommandLine {
  const unconfigured = { options: defaultOptions, fileNames: [], errors: [] };
  const host = { ...ts.sys, ...fileSystem, onUnRecoverableConfigFileDiagnostic: () => {} };
  const configs = new Map<string, { config: ts.ParsedCommandLine; files: Set<string> }>();

  function load(path: string) {
    if (!configs.has(path)) {
      const config =
        ts.getParsedCommandLineOfConfigFile(path, undefined, host, undefined, undefined, componentExtensions) ??
        unconfigured;
      findings.push(...reportMissingBaseConfigs(path, config));
      config.options.strict ??= isStrictByDefault(path, fileSystem);
      configs.set(path, { config, files: new Set(config.fileNames.map((file) => resolve(file))) });
    }
    return configs.get(path)!;
  }

  return (file) => {
    const nearest = ts.findConfigFile(dirname(file).replaceAll("\\", "/"), fileSystem.fileExists);
    if (!nearest) return unconfigured;
    const candidates = new Set([nearest]);
    for (const path of candidates) {
      const { config, files } = load(path);
      if (files.has(file)) return config;
      for (const reference of config.projectReferences ?? []) candidates.add(ts.resolveProjectReferencePath(reference));
    }
    return load(nearest).config;
  };
}

/** The codes of the compiler's errors "Cannot read file" and "File not found". */
const missingFileCodes = new Set([5083, 6053]);

/** Without the file that it extends, a configuration may lack the `paths` by which imports are resolved. */
function reportMissingBaseConfigs(path: string, config: ts.ParsedCommandLine): Finding[] {
  return config.errors
    .filter(({ code }) => missingFileCodes.has(code))
    .map(({ messageText }) => {
      const cause = ts.flattenDiagnosticMessageText(messageText, " ");
      const message = `This configuration is incomplete, so some code may be scanned without its types: ${cause}`;
      const fix = 'Install or generate the file in "extends" before the scan. In SvelteKit, run svelte-kit sync.';
      return createFindingAt("unreadable-consumer", getFileStart(resolve(path)), message, { fix });
    });
}

/** TypeScript is strict by default from version 6. An unknown version counts as not strict. */
function isStrictByDefault(config: string, fileSystem: FileSystem): boolean {
  const manifest = ts.findConfigFile(dirname(config), fileSystem.fileExists, "node_modules/typescript/package.json");
  return Number(/"version":\s*"(\d+)/.exec((manifest && fileSystem.readFile(manifest)) ?? "")?.[1]) >= 6;
}

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Options } from "prettier";
import type { GeneratedFile } from "../generators/generator.js";
import { isRecord } from "../json-schema/json.js";
import type { Cache } from "./cache.js";
import { getDirectoryChain } from "./paths.js";
import { resolveStyles } from "./prettier.js";

const configName = /^(\.prettierrc|prettier\.config\.|\.editorconfig$|package\.(json|yaml)$)/;
/** Prettier stops searching for an .editorconfig at the root of a repository. */
const repositoryName = /^\.(git|hg)$/;

/** A file that can affect Prettier's options. */
interface ConfigFile {
  file: string;
  text: string;
}

/**
 * Returns the Prettier options of each formatted file of `files`, by its path in `directory`. Loading Prettier takes
 * longer than the rest of a warm run, so the result is cached by the text of every configuration file.
 */
export async function getStyles(
  directory: string,
  files: readonly Pick<GeneratedFile, "path" | "format">[],
  cache: Cache,
): Promise<Map<string, Options>> {
  const paths = files.filter(({ format }) => format).map(({ path }) => path);
  if (paths.length === 0) return new Map();
  const absolutePaths = paths.map((path) => join(directory, path));
  const configFiles = findConfigFiles(absolutePaths);
  const cacheKey = ["styles", absolutePaths, configFiles];
  let styles = cache.get<Options[]>(cacheKey);
  if (!styles) {
    styles = await resolveStyles(absolutePaths);
    const isCacheable = (await Promise.all(configFiles.map(isSelfContained))).every(Boolean);
    if (isCacheable) cache.set(cacheKey, styles);
  }
  return new Map(paths.map((path, index) => [path, styles[index]!]));
}

function findConfigFiles(files: readonly string[]): ConfigFile[] {
  const parents = new Set(files.map((file) => dirname(file)));
  const directories = new Set([...parents].flatMap(getDirectoryChain));
  return [...directories].flatMap((directory) =>
    tryRead(() => readdirSync(directory), []).flatMap((name) => {
      const file = join(directory, name);
      if (repositoryName.test(name)) return [{ file, text: "" }];
      return configName.test(name) ? [{ file, text: tryRead(() => readFileSync(file, "utf8"), "") }] : [];
    }),
  );
}

/** A script or the name of a shared configuration is not self-contained: it takes options from unknown files. */
async function isSelfContained({ file, text }: ConfigFile): Promise<boolean> {
  const name = basename(file);
  if (text === "" || name === ".editorconfig") return true;
  if (/\.[cm]?[jt]s$/.test(name)) return false;
  const parsed = (await import("../source/parse.js")).parseYaml(text);
  if (!("value" in parsed) || !isRecord(parsed.value)) return false;
  return !name.startsWith("package.") || typeof parsed.value.prettier !== "string";
}

/** Ignores errors, since Prettier cannot read such a file either. */
function tryRead<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

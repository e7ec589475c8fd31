import type { GeneratedFile } from "./generator.js";

const prettierSettings = `# Prettier skips this directory. Its JSON parser ignores requirePragma, so another parser is set.
requirePragma = true
parser = "yaml"
`;

const biomeSettings = `// prettier-ignore
{
  "root": false,
  "assist": { "enabled": false },
  "formatter": { "enabled": false },
  "linter": { "enabled": false }
}
`;

/** Disables Biome in a directory, since any file that it rewrote there would be reported as drift. */
export const biomeOptOut: GeneratedFile = { path: "biome.jsonc", format: false, render: () => biomeSettings };

/** Returns the files of a directory that Prettier and Biome skip. Prettier is too slow for files of their size. */
export function createUnformattedDirectory(
  directory: string,
  renderers: Record<string, () => string>,
): GeneratedFile[] {
  const settings = { ".prettierrc.toml": () => prettierSettings, [biomeOptOut.path]: biomeOptOut.render };
  const entries = Object.entries({ ...renderers, ...settings });
  return entries.map(([name, render]) => ({ path: `${directory}/${name}`, format: false, render }));
}

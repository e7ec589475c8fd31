// The oxlint configuration of `npm run layers`.

/** The directories of src/, lowest first. Each may import only itself and those before it. */
const layers = [
  "runtime",
  "diagnostics",
  "json-schema",
  "source",
  "ir",
  "wire",
  "validation",
  "samples",
  "projections",
  "experimental",
  "catalogs",
  "generators",
  "compiler",
  "importers",
  "test-files",
  "output",
  "compatibility",
  "impact",
  "traffic",
  "commands",
  "cli",
];

/** These layers map data to data. They access no file, process or network. */
const pureLayers = layers
  .slice(layers.indexOf("json-schema"), layers.indexOf("generators") + 1)
  .filter((layer) => layer !== "source");

/** Returns the globs that match a relative import of one of `paths` from any depth of src/. */
const matchPaths = (paths: string[]) =>
  [1, 2, 3, 4, 5].flatMap((depth) => paths.map((path) => "../".repeat(depth) + path));

const matchDirectories = (directories: string[]) => matchPaths(directories.map((directory) => `${directory}/**`));

const outsideSource = [
  {
    group: ["../**/templates/**", "!../**/templates/**/*\\?raw"],
    message: "Files in templates/ are only copied. Import their text with ?raw, or move the code to src/runtime.",
  },
  {
    group: matchDirectories(["generated", "examples", "test", "bench", "scripts"]),
    message: "This file is not part of src/.",
  },
];

const inputOutput = [
  {
    group: [
      "node:*",
      "node:*/*",
      "!node:path",
      "!node:path/posix",
      "!node:util",
      "!node:crypto",
      "!node:module",
      "!node:vm",
    ],
    message: "This layer must do no I/O.",
  },
  { group: ["chokidar", "tinyglobby", "ts-morph", "write-file-atomic"], message: "This layer must do no I/O." },
  { group: matchDirectories(["source"]), message: "This layer must do no I/O, and src/source reads files." },
];

function createLayerOverride(layer: string, index: number) {
  const isPure = pureLayers.includes(layer);
  const higherLayers = {
    group: matchDirectories(layers.slice(index + 1)),
    message: `src/${layer} may import only lower layers. See scripts/layers.oxlint.ts.`,
  };
  const patterns = [higherLayers, ...outsideSource, ...(isPure ? inputOutput : [])];
  return {
    files: [`**/src/${layer}/**`],
    rules: {
      "no-restricted-imports": ["error", { patterns }],
      "no-restricted-globals": isPure ? ["error", "fetch", "console", "require"] : "off",
      "no-restricted-properties": isPure ? ["error", { object: "process", allowProperties: ["env"] }] : "off",
    },
  };
}

export default {
  plugins: ["import"],
  categories: { correctness: "off" },
  rules: { "import/no-cycle": ["error", { ignoreTypes: true }] },
  overrides: [
    // A directory that `layers` does not list may import nothing, so that it cannot escape the order.
    {
      files: ["**/src/*/**"],
      rules: {
        "no-restricted-imports": [
          "error",
          { patterns: [{ group: ["../**"], message: "Add this file's directory to scripts/layers.oxlint.ts." }] },
        ],
      },
    },
    ...layers.map(createLayerOverride),
    {
      files: ["**/templates/**"],
      rules: {
        "no-restricted-imports": [
          "error",
          {
            patterns: [
              { group: matchDirectories(["src"]), message: "A template is copied out and must be self-contained." },
            ],
          },
        ],
      },
    },
  ],
};

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import * as esbuild from "esbuild";
import * as prettier from "prettier";
import { globSync } from "tinyglobby";
import { tsImport } from "tsx/esm/api";
import writeFileAtomic from "write-file-atomic";

const root = resolve(import.meta.dirname, "..");
const distDirectory = join(root, "dist");
const readText = (...segments) => readFileSync(join(root, ...segments), "utf8");

/** The packages that the CLI bundle omits, because they are native, very large or rarely loaded. */
const externalCliPackages = [
  "@ast-grep/*",
  "@babel/*",
  "@vue/*",
  "chokidar",
  "prettier",
  "recheck",
  "svelte",
  "ts-morph",
];

/** Makes `import text from "./file?raw"` give the text of the file, as it does in Vitest. */
const rawImportPlugin = {
  name: "raw",
  setup(bundler) {
    bundler.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: relative(root, resolve(resolveDir, path.slice(0, -"?raw".length))),
      namespace: "raw",
    }));
    bundler.onLoad({ filter: /./, namespace: "raw" }, ({ path }) => ({
      contents: readText(path).replaceAll("\r\n", "\n"),
      loader: "text",
    }));
  },
};

const sharedOptions = {
  absWorkingDir: root,
  outdir: distDirectory,
  bundle: true,
  platform: "node",
  target: "node26",
  plugins: [rawImportPlugin],
  write: false,
  logLevel: "silent",
};

const libraryOptions = {
  entryPoints: { index: "src/index.ts" },
  format: "esm",
  splitting: true,
  packages: "external",
  // The precompiled validators load Ajv's helpers with `require`.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
};

const cliOptions = {
  entryPoints: { cli: "src/cli/main.ts" },
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  minifySyntax: true,
  supported: { "dynamic-import": false },
  external: externalCliPackages,
  define: { "import.meta.url": "__filename" },
  metafile: true,
};

/** Returns the source of the module that identifies this build and the Prettier release that it was tested with. */
async function emitBuildInfo() {
  const hash = createHash("sha256");
  const paths = globSync(["src", "templates", "scripts", "package*.json"], { cwd: root, ignore: "**/*.generated.cjs" });
  for (const path of paths.toSorted()) hash.update(`${path}\0`).update(readText(path));
  const { options } = await prettier.getSupportInfo();
  const buildInfo = {
    buildId: hash.digest("hex"),
    prettierVersion: prettier.version,
    prettierDefaults: Object.fromEntries(options.map((option) => [option.name, option.default])),
  };
  return `module.exports = ${JSON.stringify(buildInfo, undefined, 2)};\n`;
}

/** Returns the source of the module that maps the name of each file in src/runtime to its text, which `gen` copies. */
function emitRuntimeSources() {
  const names = globSync("*.ts", { cwd: join(root, "src/runtime") }).toSorted();
  const entries = names.map((name) => [name, readText("src/runtime", name).replaceAll("\r\n", "\n")]);
  return `module.exports = ${JSON.stringify(Object.fromEntries(entries), undefined, 2)};\n`;
}

/** Returns the licenses of the packages that `metafile` lists as bundled. */
function emitNotices(metafile) {
  const packageDirectory = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
  const directories = new Set(Object.keys(metafile.inputs).flatMap((path) => packageDirectory.exec(path) ?? []));
  const notices = [...directories].toSorted().map((directory) => {
    const { name, license } = JSON.parse(readText(directory, "package.json"));
    const licenseFile = readdirSync(join(root, directory)).find((file) => /^licen[cs]e/i.test(file));
    return `${name}\n\n${licenseFile ? readText(directory, licenseFile) : `${license}\n`}`;
  });
  return notices.join("\n");
}

/** Replaces the file atomically, so that a command can start during a build. */
const writeFile = (path, contents) => writeFileAtomic.sync(path, contents, { fsync: false });

/** Writes the generated modules in src/, then the library and the CLI. Returns the names of the files in dist/. */
export async function build() {
  const fromSource = await tsImport("./precompile.ts", import.meta.url);
  writeFile(join(root, "src/compiler/structure-validators.generated.cjs"), fromSource.emitStructureValidators());
  writeFile(join(root, "src/validation/keyword-validators.generated.cjs"), fromSource.emitKeywordValidators());
  writeFile(join(root, "src/generators/typescript/runtime-sources.generated.cjs"), emitRuntimeSources());
  writeFile(join(root, "src/output/build-info.generated.cjs"), await emitBuildInfo());

  const [library, cli] = await Promise.all([
    esbuild.build({ ...sharedOptions, ...libraryOptions }),
    esbuild.build({ ...sharedOptions, ...cliOptions }),
  ]);
  const files = [
    // The entry point is written after the chunks that it imports.
    ...library.outputFiles.toReversed(),
    ...cli.outputFiles,
    { path: join(distDirectory, "NOTICES.txt"), contents: emitNotices(cli.metafile) },
    { path: join(distDirectory, "definition.schema.json"), contents: fromSource.emitDefinitionSchema() },
  ];
  mkdirSync(distDirectory, { recursive: true });
  for (const { path, contents } of files) writeFile(path, contents);
  return files.map(({ path }) => basename(path));
}

/** Writes the library's type declarations to dist/types. */
export function buildDeclarations() {
  rmSync(join(distDirectory, "types"), { recursive: true, force: true });
  const args = [join(root, "node_modules/typescript/bin/tsc"), "--project", join(root, "tsconfig.library.json")];
  execFileSync(process.execPath, args, { stdio: "inherit" });
}

if (import.meta.main) {
  const builtNames = await build();
  const staleNames = readdirSync(distDirectory).filter((name) => !builtNames.includes(name));
  for (const name of staleNames) rmSync(join(distDirectory, name), { recursive: true });
  buildDeclarations();
}

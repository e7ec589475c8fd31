import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { runNode } from "./benchmark.js";

export const root = fileURLToPath(new URL("..", import.meta.url));

export function getCorpusPath(...parts) {
  const path = resolve(process.env.PROTOCOL_CORPUS ?? "", ...parts);
  if (!existsSync(path)) throw new Error(`${path} does not exist. Set PROTOCOL_CORPUS to the corpus directory.`);
  return path;
}

const tempDirectories = [];
process.on("exit", () => tempDirectories.forEach((path) => rmSync(path, { recursive: true, force: true })));

/** Creates a directory inside the repository, so that its packages resolve. It is removed at exit. */
export function createTempDirectory() {
  mkdirSync(join(root, ".scratch"), { recursive: true });
  const path = mkdtempSync(join(root, ".scratch/bench-"));
  tempDirectories.push(path);
  // Prettier's defaults, not this repository's settings.
  writeFileSync(join(path, ".prettierrc"), "{}");
  writeFileSync(join(path, ".editorconfig"), "root = true\n");
  return path;
}

export const removePaths = (cwd, ...paths) =>
  paths.forEach((path) => rmSync(join(cwd, path), { recursive: true, force: true }));

export const launcher = join(root, "bin/protocol.js");
export const getCacheEnvironment = (cwd) => ({ PROTOCOL_CACHE_DIR: join(cwd, "cache") });

export const runCli = (cwd, args, statuses) =>
  runNode([launcher, ...args], { cwd, statuses, env: getCacheEnvironment(cwd) });

export const getCodexSchemaPath = () => getCorpusPath("codex/0.154.0/schema.json");

export function createImportedProject(schema = getCodexSchemaPath()) {
  const cwd = createTempDirectory();
  runCli(cwd, ["import", schema]);
  return cwd;
}

/** Bundles the generated TypeScript in `cwd`, and returns the URL of the module. */
export async function compileModule(cwd) {
  const outfile = join(cwd, "compiled.mjs");
  const entryPoints = [join(cwd, "generated/typescript/index.ts")];
  await build({ entryPoints, outfile, bundle: true, format: "esm", packages: "external" });
  return pathToFileURL(outfile).href;
}

/** Returns every entry of Codex's recorded traces. */
export function readCodexTraffic() {
  const traces = getCorpusPath("codex/0.154.0/traces");
  return readdirSync(traces)
    .filter((name) => name.endsWith(".jsonl") && !name.includes("rollout"))
    .flatMap((name) => readFileSync(join(traces, name), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));
}

/** Writes `schema` with a root that refers to every type. Without one, json2ts would generate nothing. */
export function writeRootedSchema(schema = getCodexSchemaPath()) {
  const bundle = JSON.parse(readFileSync(schema, "utf8").replace(/#\/(definitions\/v2|\$defs)\//g, "#/definitions/"));
  const { v2, ...others } = bundle.definitions ?? bundle.$defs;
  const definitions = { ...others, ...v2 };
  const properties = Object.keys(definitions).map((name) => [name, { $ref: `#/definitions/${name}` }]);
  const file = join(createTempDirectory(), "schema.json");
  writeFileSync(file, JSON.stringify({ type: "object", properties: Object.fromEntries(properties), definitions }));
  return file;
}

/** Returns cases for two releases of json-schema-to-typescript. The targets were set against 16, the baseline. */
export function createJson2tsCases(schema) {
  const input = writeRootedSchema(schema);
  return ["bench/node_modules/json2ts-16", "node_modules/json-schema-to-typescript"].map((packageDirectory) => {
    const { version } = JSON.parse(readFileSync(join(root, packageDirectory, "package.json"), "utf8"));
    const cli = join(root, packageDirectory, "dist/src/cli.js");
    return { name: `json2ts ${version}, types only`, run: () => runNode([cli, "-i", input, "-o", `${input}.ts`]) };
  });
}

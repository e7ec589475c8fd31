import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { ts } from "ts-morph";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { root } from "../support/cli.js";

const lateRequire = /createRequire\(import\.meta\.url\)(?:\.resolve)?\("([^"]+)"/g;

/** @types/node types Node itself. The samples that impact scans import ts-pattern. */
const usedOtherwise = ["node", "ts-pattern"];

function findImportedPackages(...patterns: string[]): string[] {
  const specifiers = globSync(patterns, { cwd: root, ignore: ["**/node_modules"] }).flatMap((file) => {
    const text = readFileSync(join(root, file), "utf8");
    const imports = ts.preProcessFile(text, true, true).importedFiles.map(({ fileName }) => fileName);
    return [...imports, ...[...text.matchAll(lateRequire)].map(([, name]) => name)];
  });
  const names = specifiers
    .filter((name) => !isBuiltin(name))
    .flatMap((name) => /^(@[^/]+\/)?\w[^/]*/.exec(name)?.[0] ?? []);
  return [...new Set(names)].toSorted();
}

test("the dependencies are exactly what the source loads", () => {
  expect(findImportedPackages("{src,bin}/**/*.{ts,js,cjs}")).toEqual(Object.keys(manifest.dependencies));
});

test("every development dependency is used", () => {
  const loaded = findImportedPackages("{src,scripts,test,examples,templates}/**/*.{ts,js}");
  const programs = Object.values(manifest.scripts).map((line) => line.split(" ")[0]);
  const used = [...loaded, ...programs.map((name) => (name === "tsc" ? "typescript" : name)), ...usedOtherwise];
  const getTypedPackage = (name) => name.replace(/^@types\/(.*)__/, "@$1/").replace("@types/", "");
  expect(Object.keys(manifest.devDependencies).filter((name) => !used.includes(getTypedPackage(name)))).toEqual([]);
});

import { createRequire } from "node:module";
import { join, sep } from "node:path";
import { buildSync } from "esbuild";
import { emitLiteral, quote } from "../../src/generators/typescript/syntax.js";
import { generate } from "../../src/output/generate.js";
import { createTempDirectory, writeFiles } from "./cli.js";
import { createDocument } from "./definition.js";
import { runTypeChecker, runVitest } from "./project.js";

/** A definition, as YAML or JSON, and what else its project contains. */
export interface ProjectInput {
  definition: string;
  files?: Record<string, string>;
  /** Values as JSON text, each with the name of the declared type to check it against. */
  values?: { type: string; json: string }[];
}

/** Line 1 declares `Types`, so the value at `index` is on line `index + 2`. */
const emitValuesModule = (values) =>
  [
    'export type Types = import("./generated/typescript/index.js").Types;',
    ...values.map(({ type, json }) => `void ((): Types[${quote(type)}] => (${emitLiteral(JSON.parse(json))}));`),
  ].join("\n");

/** Runs the tests under `directory`. A file that cannot be loaded counts as one failed test. */
export function runGeneratedTests(directory: string) {
  const { status, report } = runVitest(directory);
  const results = report.testResults.flatMap(({ name: file, message, assertionResults }) => {
    if (assertionResults.length === 0) return [{ file, status: "failed", fullName: message, isLoadError: true }];
    return assertionResults.map((result) => ({ file, ...result }));
  });
  if (status !== 0 && results.every((result) => result.status === "passed")) {
    throw new Error(`Vitest exited with status ${status} in ${directory}, although no test failed.`);
  }
  return results;
}

/** Bundles the generated TypeScript and loads it, which is faster than letting Vitest transform each file. */
function loadModule(directory: string) {
  const outfile = join(directory, "bundle.cjs");
  const entryPoints = [join(directory, "generated/typescript/index.ts")];
  buildSync({ entryPoints, outfile, bundle: true, platform: "node", packages: "external" });
  return createRequire(import.meta.url)(outfile);
}

/** Generates one project for each of `inputs`. They share one run of `tsc` and one of Vitest, which start on first use. */
export async function generateProjects(inputs: Record<string, ProjectInput>) {
  const root = createTempDirectory({
    "package.json": '{ "type": "module" }',
    "vitest.config.js": "export default {};",
  });
  let compilerOutput, testResults;

  async function generateOne(name, { definition, files = {}, values = [] }: ProjectInput) {
    const directory = join(root, name);
    const text = definition.startsWith("{") ? definition : createDocument(definition).text;
    writeFiles(directory, { "protocol/protocol.yaml": text, "values.ts": emitValuesModule(values), ...files });
    const report = await generate({ file: join(directory, "protocol/protocol.yaml"), cache: false });
    const findings = report.findings.map(({ code, message }) => `${code}: ${message}`);
    if (report.findings.some(({ severity }) => severity === "error")) throw new Error(findings.join("\n"));
    let module;

    /** Returns every compiler error, except those in the files of another project. */
    function getCompilerLines() {
      compilerOutput ??= runTypeChecker(root).match(/^\S.*/gm) ?? [];
      const otherNames = Object.keys(inputs).filter((otherName) => otherName !== name);
      return compilerOutput.filter((line) => !otherNames.some((otherName) => line.startsWith(`${otherName}/`)));
    }

    return {
      directory,
      findings,
      /** The exports of the generated `index.ts`. */
      get module() {
        return (module ??= loadModule(directory));
      },
      /** Returns the compiler's errors, except those about `values`. */
      getTypeErrors: () => getCompilerLines().filter((line) => !line.startsWith(`${name}/values.ts(`)),
      /** Returns whether each of `values` is assignable to its type. */
      typecheckValues() {
        const lines = getCompilerLines();
        return values.map((_, index) => !lines.some((line) => line.startsWith(`${name}/values.ts(${index + 2},`)));
      },
      /** Returns whether `validate` accepts each of `values`. */
      validateValues() {
        return values.map(({ type, json }) => this.module.validate(type, JSON.parse(json)).length === 0);
      },
      /** Returns the titles of the generated tests that pass, and the title and error of each that fails. */
      runTests() {
        testResults ??= runGeneratedTests(root);
        const results = testResults.filter(({ file }) => join(file).startsWith(directory + sep));
        if (results.length === 0) throw new Error(`Vitest ran no test in ${directory}.`);
        const { passed = [], failed = [] } = Object.groupBy(results, ({ status }) =>
          status === "passed" ? status : "failed",
        );
        return {
          passed: passed.map(({ fullName }) => fullName),
          failed: failed.map(
            ({ fullName, failureMessages }) => `${fullName}: ${failureMessages?.[0]?.split("\n    at ")[0]}`,
          ),
        };
      },
    };
  }

  const projects = {};
  for (const [name, input] of Object.entries(inputs)) projects[name] = await generateOne(name, input);
  return projects;
}

// The commands as benchmark cases, for the suites that run them on protocols of several sizes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createEnvironment } from "./benchmark.js";
import { getCacheEnvironment, createTempDirectory, launcher, runCli, removePaths } from "./workspace.js";

const getDefinitionPath = (cwd) => join(cwd, "protocol/protocol.yaml");
let editCount = 0;

/** Returns a function that adds a new field to `type` on each call. */
function createEditor(cwd, type) {
  const text = readFileSync(getDefinitionPath(cwd), "utf8");
  const fields = new RegExp(`^  ${type}:\\n(?:    .*\\n)*?    fields:( \\{)?`, "m");
  if (!fields.test(text)) throw new Error(`The definition has no object type ${type}.`);
  const added = (start, brace) => `${start}${brace ? " " : "\n      "}field${editCount++}?: string${brace ? "," : ""}`;
  return () => writeFileSync(getDefinitionPath(cwd), text.replace(fields, added));
}

function assertFilesWritten(run) {
  if (!run.stdout.includes("Wrote ")) throw new Error(`Nothing was written:\n${run.stdout}`);
  return run;
}

/** Timed from the save to the report that follows the last write. */
function createWatchCase(cwd, type) {
  const edit = createEditor(cwd, type);
  let child, reports;
  async function readNextReport() {
    for (;;) {
      const { value, done } = await reports.next();
      if (done) throw new Error("gen --watch ended.");
      if (value.includes("Watching for changes")) return { stdout: value };
    }
  }
  return {
    async before() {
      if (child) return;
      const options = { cwd, env: createEnvironment(getCacheEnvironment(cwd)), stdio: ["ignore", "pipe", "inherit"] };
      child = spawn(process.execPath, [launcher, "gen", "--watch"], options);
      process.on("exit", () => child.kill());
      reports = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
      await readNextReport();
    },
    async run() {
      edit();
      return assertFilesWritten(await readNextReport());
    },
    after: () => Promise.all([once(child, "exit"), child.kill()]),
  };
}

/**
 * Returns the cases by name. `project` is a directory with a definition, of which each case gets a copy. `payload` is the type
 * of one message, and `shared` a type that many messages refer to. `message` is for impact, and `schema` is what was imported.
 */
export function createCommandCases({ project, schema, earlier, payload, shared, message }) {
  function createCaseInCopy(make, files = {}) {
    let benchmarkCase;
    return {
      before() {
        if (!benchmarkCase) {
          const cwd = createTempDirectory();
          cpSync(project, cwd, { recursive: true });
          for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
          runCli(cwd, ["gen"]);
          benchmarkCase = make(cwd);
        }
        return benchmarkCase.before?.();
      },
      run: () => benchmarkCase.run(),
      after: () => benchmarkCase.after?.(),
    };
  }
  const gen = (cwd, before) => ({ before, run: () => assertFilesWritten(runCli(cwd, ["gen"])) });
  const cold = (cwd) => gen(cwd, () => removePaths(cwd, "generated", "cache"));
  const command = (args, statuses) => createCaseInCopy((cwd) => ({ run: () => runCli(cwd, args, statuses) }));
  const empty = createTempDirectory();
  return {
    ...(schema && {
      import: { before: () => removePaths(empty, "protocol"), run: () => runCli(empty, ["import", schema]) },
    }),
    "gen, no cache": createCaseInCopy(cold),
    "gen, no cache, own Prettier settings": createCaseInCopy(cold, {
      ".prettierrc": "{ singleQuote: true, printWidth: 100 }",
    }),
    "check, no cache": command(["check", "--no-cache"]),
    "gen, one message edited": createCaseInCopy((cwd) => gen(cwd, createEditor(cwd, payload))),
    "gen, a shared type edited": createCaseInCopy((cwd) => gen(cwd, createEditor(cwd, shared))),
    "gen --watch, save to written": createCaseInCopy((cwd) => createWatchCase(cwd, payload)),
    "check, nothing changed": command(["check"]),
    // Status 1: the later release breaks clients of the earlier one.
    ...(earlier && { diff: { run: () => runCli(empty, ["diff", earlier, schema, "--format", "json"], [1]) } }),
    impact: command(["impact", message, "--format", "json"]),
  };
}

/** Converts the result of `createCommandCases` to a list, with the ratio in `targets` for each name. */
export const toCaseList = (commands, targets = {}) =>
  Object.entries(commands).map(([name, benchmarkCase]) => ({ name, target: targets[name], ...benchmarkCase }));

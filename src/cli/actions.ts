// Each action converts its command's arguments and options to a call of src/commands, which it loads on demand.
import { isatty } from "node:tty";
import { Failure } from "../diagnostics/failure.js";
import type { Report } from "../diagnostics/report.js";
import { defaultDefinitionPath, expandWildcards, findDefinition, formatGenCommand } from "./options.js";
import { type GlobalOptions, requireDefinition } from "./options.js";

/** Runs a command. One that prints its own output returns no report. */
export type Action = (args: never, options: GlobalOptions & Record<string, unknown>) => Promise<Report | void>;

/** The action of each command, by name. */
export const actions = {
  async init(_args: [], options) {
    const { runInit } = await import("../commands/init.js");
    return runInit(options.file ?? defaultDefinitionPath, formatGenCommand(options));
  },

  async import([patterns]: [string[]], options: GlobalOptions & { output?: string }) {
    const { runImport } = await import("../commands/import.js");
    const output = options.output ?? options.file ?? defaultDefinitionPath;
    return runImport({ ...options, schemas: await expandWildcards(patterns), output });
  },

  async gen(_args: [], options): Promise<Report | void> {
    const { runGen, runGenWatch } = await import("../commands/gen.js");
    const runOptions = { file: requireDefinition(options), cache: options.cache };
    if (!options.watch) return runGen(runOptions);
    const { printFailure, printReport } = await import("./print.js");
    for await (const result of runGenWatch(runOptions)) {
      if (result instanceof Error) printFailure(result, options.format);
      else await printReport(result, options.format);
    }
  },

  async check(_args: [], options) {
    const { runCheck } = await import("../commands/check.js");
    return runCheck({ ...options, file: requireDefinition(options), genCommand: formatGenCommand(options) });
  },

  async diff([oldVersion, newVersion]: [string, string?], options) {
    const { runDiff } = await import("../commands/diff.js");
    return runDiff({ ...options, old: oldVersion, new: newVersion }, () => requireDefinition(options));
  },

  async impact([variants]: [string[]], options) {
    const { runImpact } = await import("../commands/impact.js");
    return runImpact({ ...options, variants }, () => requireDefinition(options));
  },

  async verify([patterns]: [string[]], options: GlobalOptions & { history?: string[]; baseline?: string }) {
    const { runVerify } = await import("../commands/verify.js");
    const { history = [], baseline } = options;
    const readsPipe = patterns.length + history.length === 0 && !isatty(0);
    const traces = readsPipe ? ["-"] : await expandWildcards(patterns);
    if ([...traces, ...history, baseline].filter((name) => name === "-").length > 1) {
      throw new Failure("Standard input can be read only once. Pass - for at most one file.");
    }
    const toInput = (name: string) => (name === "-" ? { name: "<stdin>", bytes: process.stdin } : name);
    return runVerify({
      ...options,
      file: requireDefinition(options),
      traces: traces.map(toInput),
      history: history.map(toInput),
      baseline: baseline === undefined ? undefined : toInput(baseline),
      progress: process.stderr,
    });
  },

  async record([command]: [string[]], options) {
    const { runRecord } = await import("../commands/record.js");
    return runRecord(command, options as object, () => findDefinition(options));
  },
} satisfies Record<string, Action>;

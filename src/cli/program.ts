import { Command, CommanderError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { Failure } from "../diagnostics/failure.js";
import { hasErrors } from "../diagnostics/finding.js";
import { formats } from "../diagnostics/report.js";
import { type CommandSpec, commands } from "./commands.js";
import { type GlobalOptions, defaultDefinitionPath } from "./options.js";

/** The exit statuses of every command. */
export const exitStatus = { success: 0, errorsFound: 1, cannotRun: 2 };

const formatExamples = (examples: string[]) =>
  `\nExamples:\n${examples.map((line) => `  protocol ${line}`).join("\n")}`;

const createRootCommand = () =>
  new Command("protocol")
    .description("Compile one protocol definition into types, validators, projections, tests and checks.")
    .version(manifest.version)
    .option("-f, --file <path>", `the definition (default: the nearest ${defaultDefinitionPath})`)
    .addOption(new Option("--format <format>", "how to print the report").choices(formats).default("text"))
    .option("--no-cache", "neither read nor write the cache")
    .addHelpText("after", formatExamples(["init", "gen", "check"]))
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();

function registerCommand(rootCommand: Command, spec: CommandSpec): void {
  const { usage, description, options = {}, repeatableOptions = {}, examples } = spec;
  const command = rootCommand.command(usage).description(description).addHelpText("after", formatExamples(examples));
  for (const [flags, help] of Object.entries(options)) command.option(flags, help);
  const collect = (value: string, previous: string[] = []) => [...previous, value];
  for (const [flags, help] of Object.entries(repeatableOptions))
    command.option(flags, `${help} (may be repeated)`, collect);
  command.action(async () => {
    const parsedOptions = command.optsWithGlobals<GlobalOptions>();
    const report = await spec.action(command.processedArgs as never, parsedOptions);
    if (!report) return;
    process.exitCode = hasErrors(report.findings) ? exitStatus.errorsFound : exitStatus.success;
    await (await import("./print.js")).printReport(report, parsedOptions.format);
  });
}

/** The command that the watchdog of `record` runs. It is not for users, so the help omits it. */
function registerWatchdogCommand(rootCommand: Command): void {
  rootCommand.command("kill-recorded-server <pid> <marker>", { hidden: true }).action(async (pid, marker) => {
    const { ProcessTree } = await import("../runtime/process-tree.js");
    if (!/^[1-9]\d*$/.test(pid)) throw new Failure(`<pid> must be a positive integer, not "${pid}".`);
    if (!marker.startsWith("PROTOCOL_SPAWN_"))
      throw new Failure(`<marker> "${marker}" lacks the prefix PROTOCOL_SPAWN_.`);
    new ProcessTree(Number(pid), marker).sendSignal("SIGKILL");
  });
}

function createUsageFailure({ code, message }: CommanderError): Failure {
  const cause = code === "commander.help" ? "missing command" : message.replace(/^error: /, "");
  return new Failure(`${cause}\nRun protocol --help for usage.`);
}

/** Runs one command line, and sets `process.exitCode`. */
export async function runCommandLine(args: string[]): Promise<void> {
  const rootCommand = createRootCommand();
  try {
    for (const spec of commands) registerCommand(rootCommand, spec);
    registerWatchdogCommand(rootCommand);
    await rootCommand.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError && error.exitCode === exitStatus.success)) {
      process.exitCode = exitStatus.cannotRun;
      const { printFailure } = await import("./print.js");
      const selectedCommand = commands.find(({ usage }) => usage.split(" ")[0] === rootCommand.args[0]);
      const format = selectedCommand?.forwardsStdout ? "text" : rootCommand.opts<GlobalOptions>().format;
      printFailure(error instanceof CommanderError ? createUsageFailure(error) : error, format);
    }
  }
}

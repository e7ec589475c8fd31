import { exitStatus, runCommandLine } from "./program.js";

// A reader such as `head` may close the pipe early. The exit status is still that of the command.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit();
  process.stderr.write(`protocol: Cannot write the report: ${error.message}.\n`);
  process.exit(exitStatus.cannotRun);
});
process.stderr.on("error", () => {});

void runCommandLine(process.argv.slice(2));

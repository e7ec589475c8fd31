import { vi } from "vitest";
import { runCommandLine } from "../../src/cli/program.js";
import { getCacheDirectory } from "./cli.js";

/** Like `runCli`, but much faster. It changes the working directory of this process, so calls must not overlap. */
export async function runCliInProcess(args: string[], { cwd }: { cwd: string }) {
  const output = { stdout: "", stderr: "" };
  const spies = (["stdout", "stderr"] as const).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      output[name] += text;
      return true;
    }),
  );
  const previousDirectory = process.cwd();
  process.chdir(cwd);
  vi.stubEnv("NO_COLOR", "1");
  vi.stubEnv("PROTOCOL_CACHE_DIR", getCacheDirectory(cwd));
  try {
    await runCommandLine(args);
    return { status: Number(process.exitCode ?? 0), ...output };
  } finally {
    process.exitCode = undefined;
    process.chdir(previousDirectory);
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}

import { execFileSync } from "node:child_process";

const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];

/** Runs git in `cwd` with a fixed identity, and returns its stdout. */
export const runGit = (cwd: string, ...args: string[]): string =>
  execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", stdio: "pipe" });

/** Commits every file in `cwd`, which becomes a repository if it is not one. */
export function commitAll(cwd: string): void {
  runGit(cwd, "init", "--initial-branch=main");
  runGit(cwd, "add", "--all");
  runGit(cwd, "commit", "--allow-empty", "--message", "Change");
}

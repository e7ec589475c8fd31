import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, launcher, runCli, writeFiles } from "../support/cli.js";
import { commitAll, runGit } from "../support/git.js";
import { clientBreakYaml, file, originalYaml } from "./definitions.js";
import { createFiles, createRepository, definitionPath } from "./repository.js";

test("check and impact read a...b as the merge base", async () => {
  const { root, cwd } = createRepository();
  writeFiles(root, createFiles("first"));
  for (const command of ["check", "impact"]) {
    const { stdout } = await runCli([command, "--against", "main...HEAD", "--format", "json"], { cwd });
    expect(stdout).toContain("second");
    expect(stdout).not.toContain("addedOnMain");
  }
});

test("the pre-commit hook of a linked worktree compares with that worktree's HEAD", () => {
  const { root } = createRepository();
  const worktree = join(createTempDirectory(), "linked");
  runGit(root, "worktree", "add", worktree, "main");
  const hook = `#!/bin/sh\ncd api && exec "${process.execPath}" "${launcher}" diff HEAD --fail-on old-client\n`;
  writeFiles(root, { ".git/hooks/pre-commit": hook });
  chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
  writeFiles(worktree, createFiles("first", "second"));
  expect(() => runGit(worktree, "commit", "--all", "--message", "Remove")).toThrow(/addedOnMain/);
  writeFiles(worktree, createFiles("first", "second", "addedOnMain", "third"));
  expect(runGit(worktree, "commit", "--all", "--message", "Add")).toContain("1 file changed");
});

test.each([[["diff", "main"]], [["check", "--against", "main"]], [["impact"]]])(
  "%j prints git's error",
  async (args) => {
    const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1", GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
    const result = await runCli(args, { cwd: createRepository().cwd, env });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(/dubious ownership[^]*safe\.directory/) });
  },
);

test("an unreadable object is an error, not an absent definition", async () => {
  const { root, cwd } = createRepository();
  const id = runGit(root, "rev-parse", `main:${definitionPath}`).trim();
  rmSync(join(root, ".git/objects", id.slice(0, 2), id.slice(2)));
  const result = await runCli(["impact", "--against", "main"], { cwd });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("git cat-file failed") });
});

test("diff exits with status 2 for an invalid revision", async () => {
  const result = await runCli(["diff", "main..HEAD"], { cwd: createRepository().cwd });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("main...HEAD") });
});

test("check prints a row for each release, and impact says who a variant breaks", async () => {
  const cwd = createTempDirectory({ [file]: originalYaml });
  commitAll(cwd);
  runGit(cwd, "tag", "v1");
  writeFiles(cwd, { [file]: clientBreakYaml });
  commitAll(cwd);
  runGit(cwd, "tag", "v2");
  await runCli(["gen"], { cwd });

  expect(await runCli(["check", "--against", "v2"], { cwd })).toMatchObject({ status: 0 });
  const { status, stdout } = await runCli(["check", "--against", "v1", "--against", "v2"], { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^v1 +1 break +ok +ok\nv2 +ok +ok +ok$/m);
  expect(stdout).toContain(`${file}:9:7 error read.result.text`);
  const impact = await runCli(["impact", "--against", "v1"], { cwd });
  expect(impact.stdout).toMatch(/Versions +breaks old clients: read.result.text/);
});

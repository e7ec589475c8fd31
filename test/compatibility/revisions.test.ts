import { renameSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import { diffVersions } from "../../src/compatibility/diff-versions.js";
import { Failure } from "../../src/diagnostics/failure.js";
import { createTempDirectory, writeFiles } from "../support/cli.js";
import { runGit } from "../support/git.js";
import { createFiles, createRepository, definitionPath } from "./repository.js";

const originalDirectory = process.cwd();

afterEach(() => {
  process.chdir(originalDirectory);
  vi.unstubAllEnvs();
});

/** Runs `diff <revision>` in this process, in the directory `cwd`. */
async function getChangedPaths(cwd, revision, env: Record<string, string> = {}) {
  process.chdir(cwd);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const { data } = await diffVersions({ old: revision }, () => join(cwd, "protocol/protocol.yaml"));
  return data.changes.map(({ path }) => path);
}

test("a...b is the merge base", async () => {
  const { root, cwd } = createRepository();
  expect(await getChangedPaths(cwd, "main")).toEqual(["addedOnMain"]);
  writeFiles(root, createFiles("first"));
  for (const revision of ["main...HEAD", "main...", "...main", `main...HEAD:${definitionPath}`]) {
    expect(await getChangedPaths(cwd, revision)).toEqual(["second"]);
  }
});

test("a directory or a file does not hide the revision of the same name", async () => {
  const { cwd } = createRepository();
  writeFiles(cwd, { "main/index.ts": "", feature: createFiles("first", "second", "inFile")[definitionPath] });
  expect(await getChangedPaths(cwd, "main")).toEqual(["addedOnMain"]);
  expect(await getChangedPaths(cwd, "feature")).toEqual([]);
  expect(await getChangedPaths(cwd, "./feature")).toEqual(["inFile"]);
});

test("GIT_DIR is used for a working tree that has no .git", async () => {
  const { root, cwd } = createRepository();
  renameSync(join(root, ".git"), join(root, "store"));
  expect(await getChangedPaths(cwd, "main", { GIT_DIR: "../store", GIT_WORK_TREE: root })).toEqual(["addedOnMain"]);
});

test.each([
  ["origin/main..HEAD", "the merge base as origin/main...HEAD"],
  ["origin/absent...HEAD", "git fetch --depth=1 origin absent:refs/remotes/origin/absent"],
  ["origin/main...HEAD", "has no merge base. The clone is shallow."],
])("in a shallow clone, the error for %s names the fix", async (revision, expected) => {
  const clone = createTempDirectory();
  runGit(clone, "clone", "--depth=1", "--no-single-branch", pathToFileURL(createRepository().root).href, ".");
  const error = await getChangedPaths(join(clone, "api"), revision).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Failure);
  expect(error.message).toContain(expected);
});
